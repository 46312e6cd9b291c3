/* Launches through the real libvirt: embedded, and as daemons that `host` starts for each test. */
#include "tests/cli/puppet.h"

/* `endless` starts a run that does not end, and returns once its firmware has spoken. */
static const char preamble[] =
    "soon() { for _ in $(seq 400); do eval \"$1\" && return; sleep 0.05; done; return 1; }\n"
    "run() { ./manikin run --connect $uri \"$@\"; }\n"
    "domains() { virsh -c $uri list --all --name | xargs; }\n"
    "emulator() { pgrep -f \"^$PWD/manikin-qemu -name\"; }\n"
    "endless() {\n"
    "  rm -f spoken; mkfifo spoken\n"
    "  ./manikin boot flood.elf --chip stm32f407 --for 100d --connect $uri >spoken 2>said &\n"
    "  manikin=$!\n"
    "  { head -c 1 >/dev/null; cat <&0 >/dev/null & } <spoken\n"
    "}\n";

static void on_host(Desk *desk, const char *who, const char *driver, const char *script)
{
    if (g_str_equal(who, "root") && geteuid() != 0) {
        skip();
    }
    if (geteuid() == 0 && desk_run(desk, "unshare --mount --net --pid --fork true") != 0) {
        skip(); /* a container without namespaces */
    }
    desk_write(desk, "script", desk_format(desk, "%s%s", preamble, script));
    assert_int_equal(desk_run(desk,
                              "cp " PROGRAM("flood") " build/images/oximeter/oximeter.elf " OXIMETER
                                                     "/unplug.yaml " OXIMETER "/device.yaml ."),
                     0);
    if (desk_run(desk, desk_format(desk, "source/tests/libvirt/host %s %s script", who, driver)) !=
        0) {
        fail_msg("exit %d\n%s%s", desk->code, desk->out, desk->err);
    }
}

static void assert_launches(Desk *desk, const char *who, const char *driver)
{
    on_host(
        desk, who, driver,
        "./manikin run unplug.yaml --firmware oximeter.elf --out direct\n"
        "run unplug.yaml --firmware oximeter.elf --out managed\n"
        "! emulator || exit 1\n"
        "endless\n"
        "own=$(sed -n 's/^Seccomp_filters:.//p' /proc/$$/status)\n"
        "echo unsealed $(grep -L \"^Seccomp_filters:.$((own + 1))\" "
        "/proc/$(emulator)/task/*/status).\n"
        "kill -STOP $(emulator)\n"
        "kill -KILL $manikin\n"
        "soon '! emulator'\n"
        "case $uri in\n"
        "*embed*) ./manikin boot flood.elf --chip stm32f407 --for 1ms --connect $uri >/dev/null\n"
        "  test -z \"$(find embed/run -name 'manikin-*.xml')\" ;;\n"
        "*) soon 'test -z \"$(domains)\"' ;;\n"
        "esac\n");
    assert_contains(desk->out, "unsealed .");

    const char *direct = field(desk, desk_read_json(desk, "direct/unplug/result.json"), "digest");
    assert_int_equal(strlen(direct), 64);
    assert_fields(desk, desk_read_json(desk, "managed/unplug/result.json"), "digest", direct, NULL);
}

static void a_users_embedded_launch_is_the_same_sealed_and_dies_with_manikin(void **state)
{
    assert_launches(*state, "user", "embed");
}

static void roots_embedded_launch_is_the_same_sealed_and_dies_with_manikin(void **state)
{
    assert_launches(*state, "root", "embed");
}

static void a_session_launch_is_the_same_sealed_and_dies_with_manikin(void **state)
{
    assert_launches(*state, "user", "session");
}

static void a_system_launch_is_the_same_sealed_and_dies_with_manikin(void **state)
{
    assert_launches(*state, "root", "system");
}

static void virsh_shows_pauses_and_ends_a_run(void **state)
{
    Desk *desk = *state;

    on_host(desk, "user", "session",
            "endless\n"
            "name=$(domains)\n"
            "test $name = manikin-$manikin-1\n"
            "for verb in dominfo domstats suspend domstate resume domstate destroy; do\n"
            "  virsh -c $uri $verb $name\n"
            "done\n"
            "wait $manikin || echo \"destroyed: exit $? $(cat said)\"\n"
            "endless\n"
            "virsh -c $uri reset $(domains) || true\n"
            "wait $manikin || echo \"reset: exit $? $(cat said)\"\n"
            "./manikin doctor --connect $uri\n"
            "echo left: $(domains).\n");
    assert_true(g_regex_match_simple("^Persistent: +no$.*^paused$.*^running$", desk->out,
                                     G_REGEX_MULTILINE | G_REGEX_DOTALL, 0));
    assert_contains(desk->out, "destroyed: exit 4 manikin: the emulator ended under libvirt");
    assert_contains(desk->out,
                    "reset: exit 4 manikin: the emulator ended under libvirt: it was reset");
    assert_contains(desk->out, "through libvirt\n");
    assert_contains(desk->out, "every drill was refused");
    assert_contains(desk->out, "left: .");
}

static void an_interrupt_ends_an_embedded_suite_in_good_order(void **state)
{
    Desk *desk = *state;

    desk_write(
        desk, "long.yaml",
        "manikin: 1\ndevice: {chip: stm32f407, firmware: oximeter.elf}\nsteps: [wait: 100d]");
    on_host(desk, "user", "embed",
            "./manikin run --connect $uri long.yaml & manikin=$!\n"
            "soon emulator\n"
            "run long.yaml 2>&1 || echo exit $?\n"
            "kill -TERM $manikin\n"
            "wait $manikin || echo exit $?\n"
            "! emulator\n");
    assert_contains(desk->out, "another command is using it; name another root\nexit 2");
    assert_contains(desk->out, "1 interrupted");
    assert_contains(desk->out, "exit 143");
}

static void an_embedded_root_may_have_a_space_but_no_comma(void **state)
{
    on_host(*state, "user", "embed",
            "./manikin boot flood.elf --chip stm32f407 --for 1ms --connect \"$uri a\" >/dev/null\n"
            "test -f 'embed a/libvirt.log'\n");
    desk_manikin(*state, MISTAKE, "doctor --connect qemu:///embed?root=%s",
                 desk_path(*state, "a,b"));
    assert_contains(((Desk *)*state)->err, "cannot pass the comma");
}

static void libvirts_errors_come_with_their_mend(void **state)
{
    Desk *desk = *state;

    on_host(
        desk, "user", "embed",
        "try() { ./manikin boot flood.elf --chip stm32f407 --connect $1 2>&1 || echo exit $?; }\n"
        "try qemu:///session?socket=$PWD/absent\n"
        "LIBVIRT_DRIVER_DIR=$PWD/etc try $uri\n"
        "rm manikin-qemu; try $uri\n");
    assert_contains(desk->out, "or use qemu:///embed?root=DIR, which needs none\nexit 4");
    assert_contains(desk->out, "; install libvirt-daemon-driver-qemu\nexit 4");
    assert_contains(desk->out,
                    "; reinstall Manikin, or in a checkout ./bootstrap build makes it\nexit 4");
}

static void root_is_told_which_account_or_permission_libvirt_lacks(void **state)
{
    Desk *desk = *state;

    on_host(
        desk, "root", "system",
        "try() { ./manikin boot flood.elf --chip stm32f407 --connect $1 2>&1 || echo exit $?; }\n"
        "chmod 700 manikin-qemu; try $uri\n"
        "echo 'root:x:0:0::/:/bin/sh' >/etc/passwd; try qemu:///embed?root=$PWD/embed\n");
    assert_contains(desk->out, "libvirt's own user must be able to reach and run manikin-qemu");
    assert_contains(desk->out, "adduser --system --group --no-create-home libvirt-qemu\nexit 4");
}

/* Each is refused before libvirt is loaded, and none names a host that exists. */
static void only_local_uris_are_taken(void **state)
{
    static const char *const uris[] = {
        "qemu+ssh://host.invalid/system",
        "qemu://host.invalid/system",
        "qemu+ext:///system?command=/absent",
        "qemu:///session?socket=/absent&name=qemu://host.invalid/system",
        "qemu:///embed?root=relative",
        "qemu:///embed?root=/%zz",
        "qemu:///embed",
        "test:///default",
        "an-alias",
        "",
    };
    Desk *desk = *state;

    for (size_t i = 0; i < G_N_ELEMENTS(uris); i++) {
        desk_manikin(desk, MISTAKE, "doctor --connect '%s'", uris[i]);
        assert_contains(desk->err, "the emulator runs only on this machine");
    }
}

static void the_program_does_not_load_libvirt_at_its_start(void **state)
{
    Desk *desk = *state;

    assert_int_equal(desk_run(desk, "ldd build/manikin"), 0);
    assert_contains(desk->out, "libglib");
    assert_null(strstr(desk->out, "libvirt"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(a_users_embedded_launch_is_the_same_sealed_and_dies_with_manikin),
        desk_test(roots_embedded_launch_is_the_same_sealed_and_dies_with_manikin),
        desk_test(a_session_launch_is_the_same_sealed_and_dies_with_manikin),
        desk_test(a_system_launch_is_the_same_sealed_and_dies_with_manikin),
        desk_test(virsh_shows_pauses_and_ends_a_run),
        desk_test(an_interrupt_ends_an_embedded_suite_in_good_order),
        desk_test(an_embedded_root_may_have_a_space_but_no_comma),
        desk_test(libvirts_errors_come_with_their_mend),
        desk_test(root_is_told_which_account_or_permission_libvirt_lacks),
        desk_test(only_local_uris_are_taken),
        desk_test(the_program_does_not_load_libvirt_at_its_start),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
