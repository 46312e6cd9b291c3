#include "vmm/release/tree.h"

#include "vmm/input/files.h"

static int compare_names(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

GTree *mk_tree_new(void)
{
    return g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_bytes_unref);
}

void mk_tree_put(GTree *tree, const char *name, GBytes *contents)
{
    g_tree_replace(tree, g_strdup(name), g_bytes_ref(contents));
}

void mk_tree_put_text(GTree *tree, const char *name, const char *text)
{
    g_tree_replace(tree, g_strdup(name), g_bytes_new_take(g_strdup(text), strlen(text)));
}

static GBytes *read_file(const char *path, GError **error)
{
    g_autoptr(MkFiles) disk = mk_files_new();

    return mk_files_read(disk, path, MK_TREE_LIMITS.bytes, error);
}

char *mk_hash_file(const char *path, GError **error)
{
    g_autoptr(GBytes) contents = read_file(path, error);

    return contents != NULL ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents) : NULL;
}

/* Counts one more entry of that size. */
static gboolean take_room(MkArchiveLimits *room, gsize size, const char *path, GError **error)
{
    room->entries--;
    room->bytes -= (gint64)size;
    return (room->entries >= 0 && room->bytes >= 0) ||
           mk_fail_at(error, &(MkPlace){.file = path},
                      "this is over the limit of %d files or %d MiB; split the suite",
                      MK_TREE_LIMITS.entries, (int)(MK_TREE_LIMITS.bytes >> 20));
}

static gboolean read_folder(GTree *tree, const char *root, const char *within,
                            MkArchiveLimits *room, GError **error)
{
    g_autofree char *here = g_build_filename(root, within, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(here, 0, &cause);

    if (folder == NULL) {
        return mk_fail_at(error, &(MkPlace){0}, "%s", cause->message);
    }
    for (const char *base; (base = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *name = g_build_filename(within, base, NULL);
        g_autofree char *path = g_build_filename(here, base, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            return mk_fail_at(error, &(MkPlace){0}, "\"%s\" is a link, not a plain file", path);
        }
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!take_room(room, 0, root, error) || !read_folder(tree, root, name, room, error)) {
                return FALSE;
            }
            continue;
        }

        g_autoptr(GBytes) contents = read_file(path, error);
        if (contents == NULL || !take_room(room, g_bytes_get_size(contents), root, error)) {
            return FALSE;
        }
        mk_tree_put(tree, name, contents);
    }
    return TRUE;
}

static gboolean read_zip(GTree *tree, const char *path, GError **error)
{
    g_autoptr(GBytes) zip = read_file(path, error);
    g_autoptr(GArray) members = zip != NULL ? mk_archive_read(zip, MK_TREE_LIMITS, error) : NULL;

    for (guint i = 0; members != NULL && i < members->len; i++) {
        const MkMember *member = &g_array_index(members, MkMember, i);

        mk_tree_put(tree, member->name, member->contents);
    }
    return members != NULL;
}

GTree *mk_tree_read(const char *path, GError **error)
{
    g_autoptr(GTree) tree = mk_tree_new();
    MkArchiveLimits room = MK_TREE_LIMITS;
    gboolean read = g_file_test(path, G_FILE_TEST_IS_DIR)
                        ? read_folder(tree, path, "", &room, error)
                        : read_zip(tree, path, error);

    return read ? g_steal_pointer(&tree) : NULL;
}

gboolean mk_tree_write(GTree *tree, const char *path, GError **error)
{
    enum { HEADERS_OF_A_MEMBER = 1024 };
    g_autoptr(GArray) members = mk_members_new();
    MkArchiveLimits room = MK_TREE_LIMITS;

    for (GTreeNode *node = g_tree_node_first(tree); node != NULL; node = g_tree_node_next(node)) {
        GBytes *contents = g_tree_node_value(node);

        if (!take_room(&room, g_bytes_get_size(contents) + HEADERS_OF_A_MEMBER, path, error)) {
            return FALSE;
        }
        mk_members_add(members, g_tree_node_key(node), contents);
    }
    return mk_archive_write(path, members, error);
}

GTree *mk_tree_under(GTree *tree, const char *prefix)
{
    GTree *part = mk_tree_new();

    for (GTreeNode *node = g_tree_node_first(tree); node != NULL; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);

        if (g_str_has_prefix(name, prefix)) {
            mk_tree_put(part, name + strlen(prefix), g_tree_node_value(node));
        }
    }
    return part;
}
