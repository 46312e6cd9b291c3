#include "tests/fuzz/input.h"

#define OPENING "==> "
#define CLOSING " <==\n"

static const char *find(const char *from, const char *end, const char *text)
{
    const char *found = memmem(from, end - from, text, strlen(text));

    return found != NULL ? found : end;
}

static const char *after(const char *at, const char *end, const char *text)
{
    return at + MIN(strlen(text), (size_t)(end - at));
}

GArray *input_split(const uint8_t *data, size_t size)
{
    GArray *members = mk_members_new();
    const char *end = (const char *)data + size, *at = after((const char *)data, end, OPENING);

    do {
        const char *name_end = find(at, end, CLOSING), *start = after(name_end, end, CLOSING);
        const char *next = find(start, end, "\n" OPENING);
        g_autofree char *name =
            at < name_end && *at != '\0' ? g_strndup(at, name_end - at) : g_strdup("_");
        g_autoptr(GBytes) contents = g_bytes_new_take(
            memcpy(g_malloc0(next - start + 1), start, next - start), next - start);

        mk_members_add(members, name, contents);
        at = after(next, end, "\n" OPENING);
    } while (at < end);
    return members;
}

MkFiles *input_files(const GArray *members)
{
    /* A stack pointer, a reset vector, and a branch to itself. */
    static const char image[] = "\0\x10\0\x20\x09\0\0\x08\xFE\xE7\xFE\xE7";
    g_autoptr(GBytes) firmware = g_bytes_new_static(image, sizeof image - 1);
    MkFiles *files = mk_files_new_closed();

    mk_files_put(files, "firmware.bin", firmware);
    for (guint i = 0; i < members->len; i++) {
        const MkMember *member = &g_array_index(members, MkMember, i);

        mk_files_put(files, member->name, member->contents);
    }
    return files;
}

gboolean accepted(const void *result, GError **error)
{
    g_assert_true(result != NULL ? *error == NULL
                                 : g_error_matches(*error, MK_ERROR, MK_ERROR_INPUT));
    g_clear_error(error);
    return result != NULL;
}

/* GLib keeps each interned name, and each table that it outgrows. That would count as a leak. */
const char *intern(const char *name) __asm__("__wrap_g_intern_string");
const char *intern(const char *name)
{
    static GStringChunk *names;

    names = names != NULL ? names : g_string_chunk_new(4096);
    return name != NULL ? g_string_chunk_insert_const(names, name) : NULL;
}
