#include "vmm/report/merge.h"

#include "vmm/evidence/folder.h"
#include "vmm/evidence/groups.h"
#include "vmm/evidence/junit.h"
#include "vmm/evidence/roster.h"
#include "vmm/report/html.h"
#include "vmm/report/run-page.h"
#include "vmm/report/suite-page.h"

#include <glib/gstdio.h>

static gboolean lies_in(const char *path, const char *folder)
{
    g_autofree char *above = g_path_get_dirname(path);

    return g_strcmp0(above, folder) == 0;
}

/* What is in `out` already keeps its name, so no source is written over. */
static void choose_names(const MkSources *sources, const char *out)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *real = realpath(out, NULL);

    mk_roster_reserve_names(taken);
    for (guint i = 0; i < sources->runs->len + sources->folders->len; i++) {
        const char *path = i < sources->runs->len
                               ? g_array_index(sources->runs, MkSourceRun, i).path
                               : sources->folders->pdata[i - sources->runs->len];

        if (lies_in(path, real)) {
            g_hash_table_add(taken, g_path_get_basename(path));
        }
    }
    for (guint i = 0; i < sources->runs->len; i++) {
        MkSummary *summary = sources->summaries->pdata[i];

        if (!lies_in(g_array_index(sources->runs, MkSourceRun, i).path, real)) {
            g_autofree char *stem = summary->folder;

            summary->folder = g_strdup(mk_folder_take_name(stem, taken));
        }
    }
}

/* One that is in place is written again too, since suite.json lists only what is new. */
static gboolean copy_run(const MkSourceRun *run, const char *folder, GError **error)
{
    g_autofree char *real = realpath(folder, NULL);

    if (g_strcmp0(real, run->path) != 0) {
        mk_folder_forget(folder);
    }
    g_mkdir(folder, 0777);
    for (guint i = 0; i < run->files->len; i++) {
        g_autoptr(GBytes) contents = mk_source_file(run->path, run->files->pdata[i], error);

        if (contents == NULL || !mk_write_bytes(folder, run->files->pdata[i], contents, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

/* A result from before there were pages gets one without a time axis. */
static gboolean supply_page(const MkSourceRun *run, const char *folder, GError **error)
{
    if (g_ptr_array_find_with_equal_func(run->files, MK_PAGE_NAME, g_str_equal, NULL)) {
        return TRUE;
    }

    g_autoptr(JsonObject) result = mk_source_result(folder, error);
    return result != NULL && mk_run_page_write(folder, TRUE, result, NULL, NULL, error);
}

static gboolean write_junit(const GPtrArray *runs, const char *out, GError **error)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    guint counts[MK_VERDICTS];
    double seconds = 0;

    for (guint i = 0; i < runs->len; i++) {
        const MkSummary *run = runs->pdata[i];
        g_autofree char *text = mk_junit_recorded_case(run->name, run->scenario, run->wall_seconds,
                                                       run->verdict, run->reasons);

        g_string_append(cases, text);
        seconds += run->wall_seconds;
    }
    mk_summaries_count(runs, counts);

    g_autofree char *document = mk_junit_document(cases->str, counts, seconds);
    return mk_write_file(out, "junit.xml", document, error);
}

static gboolean write_groups(const GPtrArray *runs, const char *out, GError **error)
{
    MkGroupTally tally = {0};

    for (guint i = 0; i < runs->len; i++) {
        const MkSummary *run = runs->pdata[i];

        for (guint group = 0; group < MK_PATIENT_GROUPS; group++) {
            if (g_strv_contains((const char *const *)run->groups, mk_patient_group_names[group])) {
                mk_group_tally_add(&tally, 1U << group, run->verdict);
            }
        }
    }
    return mk_group_tally_write(&tally, out, error);
}

gboolean mk_merge_write(MkSources *sources, const MkChanges *changes, const char *out,
                        GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *roster = g_build_filename(out, MK_ROSTER_NAME, NULL);
    gboolean well = mk_roster_begin(out, error);

    choose_names(sources, out);
    mk_suite_page_forget(out);
    for (guint i = 0; well && i < sources->runs->len; i++) {
        const MkSourceRun *run = &g_array_index(sources->runs, MkSourceRun, i);
        const MkSummary *summary = sources->summaries->pdata[i];
        char *folder = g_build_filename(out, summary->folder, NULL);

        g_ptr_array_add(folders, folder);
        well =
            copy_run(run, folder, error) && (!summary->finished || supply_page(run, folder, error));
    }
    if (!well || !write_junit(sources->summaries, out, error) ||
        !write_groups(sources->summaries, out, error) ||
        !mk_suite_page_write(out, sources->summaries, sources->coverage, changes, error)) {
        return FALSE;
    }
    if (sources->unvouched != NULL) {
        g_unlink(roster); /* copying must not vouch for what nothing did before */
        return TRUE;
    }
    return mk_roster_write(out, folders, sources->directory, &sources->shards, error);
}
