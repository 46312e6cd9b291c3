#include "vmm/cli/suite.h"

/* What a flag says, or else the environment. NULL if that is empty. */
static const char *stated(const char *flag, const char *variable)
{
    const char *text = flag != NULL ? flag : g_getenv(variable);

    return text != NULL && *text != '\0' ? text : NULL;
}

MkExit mk_command_run(const MkCommandType *command, GStrv *arguments)
{
    g_autofree char *firmware = NULL;
    g_autofree char *jobs = NULL;
    g_autofree char *named_out = NULL;
    g_autofree char *tester = NULL;
    g_autofree char *release = NULL;
    g_auto(GStrv) tags = NULL;
    g_auto(GStrv) supplied = NULL;
    gboolean json = FALSE;
    gboolean withhold = FALSE;
    gboolean coverage = FALSE;
    const GOptionEntry entries[] = {
        {"firmware", 0, 0, G_OPTION_ARG_FILENAME, &firmware,
         "Run this firmware in place of the device's own", "FILE"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &jobs, "Make so many runs at once (one a core)", "N"},
        {"tag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &tags,
         "Run only scenarios with this tag; may be repeated", "TAG"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &named_out, "Put results here (manikin-out)", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object a run", NULL},
        {"withhold", 0, 0, G_OPTION_ARG_NONE, &withhold,
         "Leave firmware and recordings out of bundles, and name them by hash", NULL},
        {"coverage", 0, 0, G_OPTION_ARG_NONE, &coverage,
         "Find the lines and functions that ran, and write coverage.info", NULL},
        {"tester", 0, 0, G_OPTION_ARG_FILENAME, &tester,
         "Who answers for the test, for the record ($MANIKIN_TESTER)", "NAME"},
        {"release", 0, 0, G_OPTION_ARG_FILENAME, &release,
         "The firmware's version, for the record ($MANIKIN_RELEASE)", "TEXT"},
        MK_WITH_FLAG(supplied),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(MkEmulatorSettings) settings = {.takes_seed = TRUE};
    g_autoptr(GError) error = NULL;
    guint64 workers = g_get_num_processors();

    if (!mk_parse_arguments(command, entries, &settings, arguments, &error) ||
        !mk_parse_count("--jobs", jobs, 1, MK_MOST_JOBS, &workers, &error) ||
        ((*arguments)[1] == NULL && !mk_fail_usage(command, &error, "no scenario is named"))) {
        return mk_complain(error);
    }

    const char *out = named_out != NULL ? named_out : "manikin-out";
    MkExit code = MK_EXIT_INPUT;
    g_autoptr(MkPlan) plan = mk_plan_new(&(MkPlanOptions){firmware, tags, supplied, out, &settings},
                                         *arguments + 1, &code);
    if (plan == NULL) {
        return code;
    }
    if (!mk_make_out_folder(out, &error)) {
        return mk_complain(error);
    }

    g_autoptr(MkReach) reach = coverage ? mk_reach_new() : NULL;
    MkJobOptions options = {
        .settings = &settings,
        .withhold = withhold,
        .json = json,
        .reach = reach,
        .statement = {stated(tester, "MANIKIN_TESTER"), stated(release, "MANIKIN_RELEASE")},
        .colour = g_log_writer_supports_color(STDOUT_FILENO) && g_getenv("NO_COLOR") == NULL};
    return mk_suite_run(plan, &options, workers, out);
}
