#include "vmm/explore/corpus.h"

#include "vmm/explore/export.h"
#include "vmm/input/yaml-edit.h"

#define SUFFIX ".case"
#define VERSION_KEY "manikin_case"

enum { NAME_DIGITS = 16 };

static MkYaml *load_case(const char *path, GError **error)
{
    g_autoptr(MkFiles) files = mk_files_new();
    g_autoptr(MkYaml) root = mk_yaml_load(files, path, error);

    if (root == NULL) {
        return NULL;
    }

    g_autofree char *version = g_strdup_printf("%d", MK_CORPUS_FORMAT);
    const MkYaml *steps = mk_yaml_find(root, "steps");

    if (g_strcmp0(mk_yaml_find_text(root, VERSION_KEY), version) != 0 || steps == NULL) {
        mk_fail_at(error, &root->place, "this is not a case of format %s", version);
        return NULL;
    }
    return mk_yaml_ref(steps);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *mk_corpus_load(const char *folder, GPtrArray *complaints)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)mk_yaml_unref);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name = NULL; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        if (g_str_has_suffix(name, SUFFIX)) {
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        }
    }
    g_ptr_array_sort(paths, compare_names);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) error = NULL;
        MkYaml *steps = load_case(paths->pdata[i], &error);

        if (steps != NULL) {
            g_ptr_array_add(cases, steps);
        } else {
            g_ptr_array_add(complaints, g_strdup(error->message));
        }
    }
    return cases;
}

gboolean mk_corpus_add(const char *folder, const MkYaml *steps, GError **error)
{
    g_autoptr(MkYaml) root = mk_yaml_pair(VERSION_KEY, mk_yaml_text("%d", MK_CORPUS_FORMAT));

    mk_yaml_put(root, "steps", mk_yaml_ref(steps));

    g_autofree char *text = mk_yaml_format(root);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *path = g_strdup_printf("%s/%.*s" SUFFIX, folder, NAME_DIGITS, hash);
    return mk_export_file(path, text, strlen(text), error);
}
