/* The reference gateway on Debian's Linux. Each run boots it, so this is a suite of its own. */
#include "tests/boards/bench.h"

#define SCENARIOS "source/images/gateway/scenarios/"

/* Its scenarios as a user has them, but with this initial RAM disk, from this build. */
static void copy_scenarios(Desk *desk, const char *initrd)
{
    assert_int_equal(desk_run(desk, "sh -c 'cp " SCENARIOS "* .'"), 0);
    assert_int_equal(
        desk_run(desk, desk_format(desk,
                                   "sed -i 's,[./]*build/,build/,; s/gateway.cpio/%s.cpio/' "
                                   "device.yaml",
                                   initrd)),
        0);
}

static void assert_one_digest(Desk *desk, const char *scenario)
{
    copy_scenarios(desk, "gateway");
    assert_int_equal(desk_run(desk, desk_format(desk, "cp %s s.yaml", scenario)), 0);
    /* All at once, so that each is the load of the others. */
    assert_int_equal(desk_run(desk, "sh -c 'printf \"%s\\n\" manikin-out 2 3 4 5 | "
                                    "xargs -P 5 -n 1 build/manikin run s.yaml --json --out'"),
                     0);

    const char *digest = field(desk, desk_read_json(desk, "manikin-out/s/result.json"), "digest");
    g_autofree char *five = g_strjoin(" ", digest, digest, digest, digest, digest, "", NULL);
    assert_string_equal(column(desk, "digest"), five);
    assert_replays_from(desk, (const char *[]){"booted", NULL});
}

static void an_unplugged_sensor_passes_with_one_digest(void **state)
{
    assert_one_digest(*state, "unplug.yaml");
}

static void an_outage_passes_with_one_digest(void **state)
{
    assert_one_digest(*state, "outage.yaml");
}

static void each_seeded_defect_fails_its_scenario(void **state)
{
    Desk *desk = *state;

    copy_scenarios(desk, "gateway-stale-value");
    desk_manikin(desk, FAIL, "run unplug.yaml");
    assert_contains(desk->out, "expected alarm and missing(shown_skin)");
    copy_scenarios(desk, "gateway-outage");
    desk_manikin(desk, FAIL, "run outage.yaml");
    assert_contains(desk->out, "emr.longest_gap == 1s");
}

static void the_kernels_drivers_read_the_parts_in_a_sweep_that_boots_once(void **state)
{
    Desk *desk = *state;

    copy_scenarios(desk, "gateway");
    desk_manikin(desk, PASS, "run drivers.yaml");
    desk_run(desk, "sh -c 'cat manikin-out/*/result.json | grep -c \"shared_seconds. : [1-9]\"'");
    assert_string_equal(desk->out, "2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(the_kernels_drivers_read_the_parts_in_a_sweep_that_boots_once),
        desk_test(an_unplugged_sensor_passes_with_one_digest),
        desk_test(an_outage_passes_with_one_digest),
        desk_test(each_seeded_defect_fails_its_scenario),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
