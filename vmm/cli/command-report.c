#include "vmm/cli/command.h"
#include "vmm/evidence/roster.h"
#include "vmm/evidence/text.h"
#include "vmm/report/html.h"
#include "vmm/report/merge.h"

static void print_outcome(const MkSources *sources, const char *out)
{
    g_autofree char *page = g_build_filename(out, MK_PAGE_NAME, NULL);
    guint counts[MK_VERDICTS];

    mk_summaries_count(sources->summaries, counts);

    g_autofree char *verdicts = mk_verdict_counts(counts);
    if (sources->unvouched != NULL) {
        mk_print_line("%s has no " MK_ROSTER_NAME ", so manikin gate will not take this report",
                      sources->unvouched);
    }
    mk_print_line("%u run%s: %s. The report is %s", sources->runs->len,
                  sources->runs->len == 1 ? "" : "s", verdicts, page);
}

MkExit mk_command_report(const MkCommandType *command, GStrv *arguments)
{
    g_autofree char *named_out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &named_out, "Put the report here (manikin-out)",
         "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!mk_parse_arguments(command, entries, NULL, arguments, &error) ||
        ((*arguments)[1] == NULL && !mk_fail_usage(command, &error, "no folder is named"))) {
        return mk_complain(error);
    }

    const char *out = named_out != NULL ? named_out : "manikin-out";
    g_autoptr(MkSources) sources = mk_sources_read(*arguments + 1, &error);
    if (sources == NULL || !mk_make_out_folder(out, &error) ||
        !mk_merge_write(sources, out, &error)) {
        return mk_complain(error);
    }
    print_outcome(sources, out);
    return mk_exit_for(mk_summaries_worst(sources->summaries));
}
