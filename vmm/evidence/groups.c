#include "vmm/evidence/groups.h"

#include "vmm/evidence/folder.h"
#include "vmm/evidence/text.h"
#include "vmm/input/json.h"

#include <glib/gstdio.h>

#define FILE_NAME "groups.json"

void mk_group_tally_add(MkGroupTally *tally, guint groups, MkVerdict verdict)
{
    for (guint group = 0; group < MK_PATIENT_GROUPS; group++) {
        tally->counts[group][verdict] += groups >> group & 1;
    }
}

static gboolean had_run(const MkGroupTally *tally, guint group)
{
    static const guint none[MK_VERDICTS];

    return memcmp(tally->counts[group], none, sizeof none) != 0;
}

char *mk_group_tally_text(const MkGroupTally *tally)
{
    GString *text = g_string_new(NULL);

    for (guint group = 0; group < MK_PATIENT_GROUPS; group++) {
        const guint *counts = tally->counts[group];

        if (!had_run(tally, group)) {
            continue;
        }

        g_autofree char *verdicts = mk_verdict_counts(counts);
        g_string_append_printf(text, "%s  %-14s %s\n",
                               text->len == 0 ? "\nBy patient group:\n" : "",
                               mk_patient_group_names[group], verdicts);
    }
    return g_string_free(text, FALSE);
}

gboolean mk_group_tally_write(const MkGroupTally *tally, const char *folder, GError **error)
{
    g_autoptr(JsonObject) document = json_object_new();
    JsonObject *groups = json_object_new();

    json_object_set_int_member(document, "format", MK_GROUPS_FORMAT);
    json_object_set_object_member(document, "groups", groups);
    for (guint group = 0; group < MK_PATIENT_GROUPS; group++) {
        if (had_run(tally, group)) {
            JsonObject *row = json_object_new();

            for (MkVerdict verdict = 0; verdict < MK_VERDICTS; verdict++) {
                json_object_set_int_member(row, mk_verdict_name(verdict),
                                           tally->counts[group][verdict]);
            }
            json_object_set_object_member(groups, mk_patient_group_names[group], row);
        }
    }
    if (json_object_get_size(groups) == 0) {
        g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);

        g_unlink(path);
        return TRUE;
    }

    g_autofree char *text = mk_json_render(document, TRUE);
    return mk_write_file(folder, FILE_NAME, text, error);
}
