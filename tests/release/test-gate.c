/* What `gate` approves, and what it must not. */
#include "tests/release/office.h"

static void assert_gate(Desk *desk, int code, const char *keys, const char *line)
{
    gate(desk, code, keys);
    assert_contains(code == MISTAKE ? desk->err : desk->out, line);
}

static void only_what_a_passing_run_checked_is_covered(void **state)
{
    Desk *desk = *state;

    write_scenario(desk, "suite/idle.yaml",
                   "covers: [REQ-3]\ntags: [class-08]\nsteps: [wait: 1ms]");
    run_suite(desk, PASS);
    assert_gate(desk, PASS, "name: One\nrequirements: [REQ-1, REQ-2]\nfault_classes: [7, Class-7]",
                "APPROVED  One, until 20");
    assert_gate(desk, FAIL, "requirements: [REQ-1, REQ-3, REQ-9]\nfault_classes: [8, unplug]",
                "REFUSED");
    assert_contains(desk->out, "ok    requirement  REQ-1 is covered by 1 passing run\n"
                               "FAIL  requirement  REQ-3 is covered by no run that passed a check\n"
                               "FAIL  requirement  REQ-9 is covered by no");
    assert_contains(desk->out, "FAIL  fault class  class-08 ");
    assert_contains(desk->out, "FAIL  fault class  unplug ");
}

static void a_failure_or_a_doubt_refuses_unless_someone_answers_for_it(void **state)
{
    Desk *desk = *state;

    write_scenario(desk, "suite/fails.yaml", "name: It fails\ncovers: [REQ-4]\n" FAILING);
    write_scenario(desk, "suite/doubt.yaml", "covers: [REQ-5]\n" DOUBTFUL);
    run_suite(desk, FAIL);
#define ACCEPT(run, more) "\n- {run: " run ", owner: QA, reason: Harmless" more "}"
    assert_gate(desk, FAIL, "anomalies:" ACCEPT("doubt", ""), "FAIL  verdict      fails: fail: ");
    assert_gate(desk, FAIL, "anomalies:" ACCEPT("It fails", ""),
                "FAIL  verdict      doubt: inconclusive: ");
    assert_gate(desk, PASS,
                "anomalies:" ACCEPT("fails", ", finding: expected led") ACCEPT("doubt", ""),
                "fails: fail, accepted by QA: Harmless");
    assert_gate(desk, FAIL,
                "anomalies:" ACCEPT("fails", ", finding: expected lamp") ACCEPT("doubt", ""),
                "\"fails\" fits no run");
    assert_gate(desk, FAIL,
                "requirements: [REQ-4, REQ-5]\nanomalies:" ACCEPT("fails", "") ACCEPT("doubt", ""),
                "FAIL  requirement  REQ-4 ");
    assert_contains(desk->out, "FAIL  requirement  REQ-5 ");
}

static void a_threshold_counts_only_passes_and_excuses_only_its_own_runs(void **state)
{
    Desk *desk = *state;

    write_scenario(desk, "suite/doubt.yaml", "tags: [sweep, other]\n" DOUBTFUL);
    run_suite(desk, INCONCLUSIVE);
    assert_gate(desk, PASS, "thresholds: [{tag: sweep, pass: 66.6%}]",
                "tag sweep: 2 of 3 runs passed");
    assert_gate(desk, FAIL, "thresholds: [{tag: sweep, pass: 66.7%}]", "FAIL  threshold ");
    assert_gate(desk, FAIL, "thresholds: [{tag: sweep, pass: 50%, runs: 4}]", "FAIL  threshold ");
    assert_gate(desk, FAIL, "thresholds: [{tag: class-07, pass: 50%}]", "FAIL  verdict      doubt");
    assert_gate(desk, FAIL, "thresholds: [{tag: sweep, pass: 50%}, {tag: other, pass: 1%}]",
                "FAIL  threshold    tag other: 0 of 1");
    assert_gate(desk, FAIL, "thresholds: [{tag: sweep, pass: 50%}, {group: neonate, pass: 0%}]",
                "FAIL  threshold    group neonate: 0 of 0");
}

static void groups_faults_and_egress_come_from_the_reference_firmwares_runs(void **state)
{
    Desk *desk = *state;

    desk_write(desk, "s.yaml",
               "manikin: 1\ndevice: source/scenarios/ecg-monitor/connected.yaml\nallow: [egress]\n"
               "steps: [set: {ecg.patient: neonate}, wait: 1s, {inject: unplug, into: ecg},\n"
               "  {expect: alarm_led, within: 5s}, wait: 5s]");
    shell(desk, "ssh-keygen -q -t ed25519 -N '' -f key");
    desk_manikin(
        desk, PASS,
        "run s.yaml --out out --firmware build/images/ecg-monitor/ecg-monitor-calls-home.elf");
    assert_gate(desk, FAIL, "", "FAIL  egress       s: attempts");
    assert_gate(desk, PASS,
                "egress: allowed\nfault_classes: unplug\nthresholds: {group: Neonate, pass: 100%}",
                "note  egress       s: attempts");
}

/* The expected shares come from the totals in the file, which the gate does not read. */
static void coverage_must_reach_its_share_and_be_of_the_latest_run(void **state)
{
    static const struct {
        const char *key, *totals;
    } measures[] = {{"lines", "L"}, {"functions", "FN"}};
    Desk *desk = *state;

    run_suite(desk, PASS);
    desk_manikin(desk, PASS, "run suite --out out --coverage");
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        shell(desk,
              desk_format(
                  desk,
                  "awk -F: -v of=%s '$1 == of \"F\" { all += $2 } $1 == of \"H\" { hit += $2 }"
                  " END { print int(100 * hit / all) }' out/coverage.info",
                  measures[i].totals));

        long share = strtol(desk->out, NULL, 10);
        assert_in_range(share, 1, 99);
        assert_gate(desk, PASS, desk_format(desk, "coverage: {%s: %ld%%}", measures[i].key, share),
                    "ok    coverage ");
        assert_gate(desk, FAIL,
                    desk_format(desk, "coverage: {%s: %ld%%}", measures[i].key, share + 1),
                    "FAIL  coverage ");
    }
    shell(desk, "unzip -l p.zip results/index.html; unzip -l p.zip results/a/index.html");
    desk_manikin(desk, PASS, "run suite --out out");
    assert_gate(desk, FAIL, "coverage: {lines: 1%}", "lines were not measured");
}

static void firmware_that_coverage_leaves_out_is_noted_in_the_decision(void **state)
{
    Desk *desk = *state;

    shell(desk, "arm-none-eabi-objcopy -g " PROGRAM("day") " bare.elf");
    desk_write(desk, "s.yaml",
               "manikin: 1\ndevice: {chip: stm32f407, firmware: bare.elf}\nsteps: [wait: 1ms]");
    shell(desk, "ssh-keygen -q -t ed25519 -N '' -f key");
    desk_manikin(desk, PASS, "run s.yaml --out out --coverage");
    assert_gate(desk, FAIL, "coverage: {lines: 1%}", "note  coverage     Coverage leaves out ");
}

static void results_that_were_tampered_with_are_refused_by_name(void **state)
{
    static const struct {
        const char *script, *line;
    } forgeries[] = {
        {"echo >>out/a/console.log", "a/console.log was changed after the run"},
        {"echo >>out/junit.xml", "junit.xml was changed after the run"},
        {"rm out/a/replay.zip", "a/replay.zip is missing"},
        {"rm -r out/a", "a: it has no result.json"},
        {"cp -r out/a out/copy", "copy/result.json is stale or was copied in"},
        {"mkdir out/deep; cp -r out/a out/deep", "deep/a/result.json is stale"},
        {"sed -i 's/^    \"a\",$/&&/' out/suite.json", "a is a duplicate of a"},
        {"sed -i '/^    \"a\",$/d' out/suite.json", "a/result.json is of no run"},
        {"sed -i s/REQ-1/REQ-9/ out/a/result.json; relist a/result.json",
         "a: its result.json is not the one in its replay.zip"},
        {"cp out/b-gap=1ms/* out/b-gap=2ms; relist b-gap=2ms/result.json; relist "
         "b-gap=2ms/replay.zip",
         "b-gap=2ms is a duplicate of b-gap=1ms"},
        {"build/manikin run suite/a.yaml --out out", "b-gap=1ms/result.json is stale"},
        {"rm -r out; build/manikin run kept/b-gap=1ms/replay.zip --out out",
         "suite/b.yaml has results for only 1 of its 2 runs"},
        {"echo '# later' >>suite/a.yaml", "they are stale: suite/a.yaml has changed since"},
    };
    Desk *desk = *state;

    run_suite(desk, PASS);
    shell(desk, "cp -a out kept; echo mine >out/notes.txt");
    assert_gate(desk, PASS, "", "notes.txt is left out");
    for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++) {
        shell(desk, desk_format(desk, "rm -r out; cp -a kept out; %s", forgeries[i].script));
        assert_gate(desk, FAIL, "", forgeries[i].line);
    }
}

static void a_failure_made_a_pass_with_every_hash_mended_is_refused(void **state)
{
    Desk *desk = *state;

    write_scenario(desk, "suite/f.yaml", FAILING);
    run_suite(desk, FAIL);
    shell(desk, "unzip -q out/f/replay.zip -d f; old=$(hash f/result.json)\n"
                "sed -i 's/\"fail\"/\"pass\"/' f/result.json\n"
                "sed -i s/$old/$(hash f/result.json)/ f/manifest.json\n"
                "cp f/result.json out/f; (cd f; zip -qr ../out/f/replay.zip .)\n"
                "relist f/result.json; relist f/replay.zip");
    assert_gate(desk, FAIL, "", "scenario or result was altered");
    assert_null(strstr(desk->out, "changed after"));
}

static void a_decision_is_about_one_build_that_is_still_the_latest(void **state)
{
    Desk *desk = *state;

    desk_write(desk, "suite/other.yaml",
               "manikin: 1\ndevice: {chip: stm32f407, firmware: ../" PROGRAM(
                   "bit_band") "}\n"
                               "steps: [wait: 1ms]");
    run_suite(desk, PASS);
    assert_gate(desk, FAIL, "", "other tested other firmware than a");

    shell(desk, "rm -r out; cp " PROGRAM("puppet") " fw.elf; cp fw.elf tested.elf");
    desk_manikin(desk, PASS, "run suite/a.yaml --firmware fw.elf --withhold --out out");
    assert_gate(desk, FAIL, "", "is withheld; give --with");
    desk_manikin(desk, PASS, "gate policy.yaml out --with fw.elf");
    shell(desk, "echo >>fw.elf");
    desk_manikin(desk, FAIL, "gate policy.yaml out --with tested.elf");
    assert_contains(desk->out, "they are stale: fw.elf has changed since");
    desk_manikin(desk, FAIL, "gate policy.yaml out --with tested.elf --firmware fw.elf");
    assert_contains(desk->out, "fw.elf is NOT what was tested");
    desk_manikin(desk, PASS, "gate policy.yaml out --with tested.elf --firmware tested.elf --json");
    assert_fields(desk, desk_parse_json(desk, desk->out), "approved", "true", "firmware.0.path",
                  "fw.elf", NULL);
}

static void mistakes_are_named_and_leave_the_earlier_package(void **state)
{
    static const struct {
        const char *keys, *line;
    } mistakes[] = {
        {"requirments: [REQ-1]",
         "policy.yaml:3:1: a policy has no key \"requirments\"; did you mean"},
        {"thresholds: [{tag: a, pass: 0.95}]", "0.95 has no unit"},
        {"thresholds: [{tag: a, pass: 101%}]", "out of range"},
        {"thresholds: [{pass: 90%}]", "needs either \"tag\" or \"group\""},
        {"thresholds: [{group: neonat, pass: 90%}]", "did you mean \"neonate\""},
        {"anomalies: [{run: a, reason: b}]", "an anomaly needs \"owner\""},
        {"anomalies: [{run: a, owner: b, reason: ' '}]", "policy.yaml:3:"},
        {"egress: 3", "no rule for egress \"3\""},
    };
    Desk *desk = *state;

    run_suite(desk, PASS);
    gate(desk, PASS, "");
    shell(desk, "cp p.zip before.zip");
    desk_manikin(desk, MISTAKE, "gate policy.yaml suite --out p.zip");
    assert_contains(desk->err, "suite.json is missing; name the --out folder");
    desk_manikin(desk, MISTAKE, "gate policy.yaml out --out p.zip --key policy.yaml");
    assert_contains(desk->err, "cannot sign with \"policy.yaml\"");
    shell(desk, "mkdir alone; cp build/manikin alone");
    assert_int_equal(desk_run(desk, "alone/manikin gate policy.yaml out --out p.zip"), BROKEN);
    shell(desk, "sed -i '/finished/s/true/false/' out/suite.json");
    assert_gate(desk, MISTAKE, "", "did not finish");
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        assert_gate(desk, MISTAKE, mistakes[i].keys, mistakes[i].line);
    }
    shell(desk, "cmp p.zip before.zip");
}

static void the_manuals_policy_is_read(void **state)
{
    Desk *desk = *state;

    run_suite(desk, PASS);
    shell(desk, "sed -n '/^# policy.yaml/,/^```/p' source/docs/release.md | sed '$d' >policy.yaml");
    desk_manikin(desk, FAIL, "gate policy.yaml out");
    assert_contains(desk->out, "lines were not measured; run with --coverage");
    assert_contains(desk->out, "REFUSED  Oximeter 1.4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(only_what_a_passing_run_checked_is_covered),
        desk_test(a_failure_or_a_doubt_refuses_unless_someone_answers_for_it),
        desk_test(a_threshold_counts_only_passes_and_excuses_only_its_own_runs),
        desk_test(groups_faults_and_egress_come_from_the_reference_firmwares_runs),
        desk_test(coverage_must_reach_its_share_and_be_of_the_latest_run),
        desk_test(firmware_that_coverage_leaves_out_is_noted_in_the_decision),
        desk_test(results_that_were_tampered_with_are_refused_by_name),
        desk_test(a_failure_made_a_pass_with_every_hash_mended_is_refused),
        desk_test(a_decision_is_about_one_build_that_is_still_the_latest),
        desk_test(mistakes_are_named_and_leave_the_earlier_package),
        desk_test(the_manuals_policy_is_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
