/* `manikin doctor`, on a sound host and on hosts whose seccomp is absent or a sham. */
#include "tests/system/harness.h"

#include <errno.h>
#include <seccomp.h>
#include <sys/wait.h>

enum { DRILLS = 6 };

static guint count_lines(const char *text, const char *pattern)
{
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0);

    return g_strv_length(pieces) - 1;
}

static void every_check_passes_and_every_drill_is_refused(void **state)
{
    Desk *desk = *state;

    desk_manikin(desk, 0, "doctor");
    assert_int_equal(count_lines(desk->out, "^ok .* tries to .*: refused$"), DRILLS);
    assert_int_equal(count_lines(desk->out, "^FAIL|^note"), 0);
    assert_contains(desk->out, "QEMU 7.2.");
}

/* From now on, loading a filter does nothing, and gives that error number. */
static void spoil_seccomp(void *number)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    uint32_t action = SCMP_ACT_ERRNO(GPOINTER_TO_INT(number));

    if (number == NULL) {
        /* libseccomp probes with a null filter, and must still get the kernel's answer to that. */
        seccomp_rule_add(filter, action, SCMP_SYS(seccomp), 2, SCMP_A0(SCMP_CMP_EQ, 1),
                         SCMP_A2(SCMP_CMP_NE, 0));
    } else {
        seccomp_rule_add(filter, action, SCMP_SYS(seccomp), 0);
    }
    seccomp_load(filter);
}

static void assert_fails_with_spoilt_seccomp(Desk *desk, int number)
{
    int status = 0;

    assert_true(g_spawn_sync(desk->folder, (char *[]){"build/manikin", "doctor", NULL}, NULL, 0,
                             spoil_seccomp, GINT_TO_POINTER(number), &desk->out, &desk->err,
                             &status, NULL));
    assert_int_equal(status, W_EXITCODE(4, 0));
    assert_int_equal(count_lines(desk->out, ": refused$"), 0);
}

static void a_process_that_only_believes_itself_sealed_is_reported(void **state)
{
    Desk *desk = *state;

    assert_fails_with_spoilt_seccomp(desk, 0);
    assert_int_equal(count_lines(desk->out, "^FAIL .* tries to .*: NOT SEALED"), DRILLS);
    assert_contains(desk->out, "open a file: NOT SEALED; it went on to say: the call succeeded");
    assert_contains(desk->out,
                    "start a program: NOT SEALED; it went on to say: manikin " MK_VERSION);
}

static void a_process_that_dies_before_its_drill_does_not_count_as_refused(void **state)
{
    Desk *desk = *state;

    assert_fails_with_spoilt_seccomp(desk, EPERM);
    assert_contains(desk->out, "FAIL  seccomp ");
    assert_int_equal(count_lines(desk->out, "no refusal was seen: .*cannot seal itself"), DRILLS);
}

static void a_missing_program_fails_and_an_open_cache_is_only_noted(void **state)
{
    Desk *desk = *state;

    assert_int_equal(desk_run(desk, "install -d -m 777 cache/manikin/snapshots"), 0);
    desk_manikin(desk, 0, "doctor");
    assert_contains(desk->out, "note  cache ");
    assert_int_equal(desk_run(desk, "cp build/manikin ."), 0);
    assert_int_equal(desk_run(desk, "./manikin doctor"), 4);
    assert_int_equal(count_lines(desk->out, "^FAIL .*bootstrap build makes it"), 1 + DRILLS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(every_check_passes_and_every_drill_is_refused),
        desk_test(a_process_that_only_believes_itself_sealed_is_reported),
        desk_test(a_process_that_dies_before_its_drill_does_not_count_as_refused),
        desk_test(a_missing_program_fails_and_an_open_cache_is_only_noted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
