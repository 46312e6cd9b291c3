/* Makes an update for the reference pump, or a spoiled one for a scenario to offer. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "images/infusion-pump/keys.h"
#include "images/infusion-pump/update-format.h"

static UpdateHeader make_header(const guint8 *image, gsize size, guint32 version)
{
    UpdateHeader header = {UPDATE_MAGIC, GUINT32_TO_LE(version), GUINT32_TO_LE(size), {0}, {0}};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHmac) tag =
        g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)UPDATE_KEY, strlen(UPDATE_KEY));

    g_checksum_update(digest, image, size);
    g_checksum_get_digest(digest, header.digest, &(gsize){sizeof header.digest});
    g_hmac_update(tag, (const guchar *)&header, offsetof(UpdateHeader, tag));
    g_hmac_get_digest(tag, header.tag, &(gsize){sizeof header.tag});
    return header;
}

static gboolean pack(const char *from, guint32 version, const char *form, const char *to,
                     GError **error)
{
    g_autofree char *image = NULL;
    gsize size;

    if (!g_file_get_contents(from, &image, &size, error)) {
        return FALSE;
    }

    UpdateHeader header = make_header((const guint8 *)image, size, version);
    g_autoptr(GString) update = g_string_new_len((const char *)&header, sizeof header);

    g_string_append_len(update, image, g_str_equal(form, "cut") ? size / 2 : size);
    if (g_str_equal(form, "altered")) {
        update->str[update->len - 1] ^= 1;
    }
    return g_file_set_contents(to, update->str, update->len, error);
}

int main(int count, char **arguments)
{
    static const char *const forms[] = {"whole", "altered", "cut", NULL};
    g_autoptr(GError) error = NULL;
    guint64 version;

    if (count != 5 || !g_strv_contains(forms, arguments[3])) {
        g_printerr("usage: pack-update IMAGE VERSION-IN-TENTHS whole|altered|cut UPDATE\n");
        return 2;
    }
    if (!g_ascii_string_to_unsigned(arguments[2], 10, 0, G_MAXUINT32, &version, &error) ||
        !pack(arguments[1], version, arguments[3], arguments[4], &error)) {
        g_printerr("pack-update: %s\n", error->message);
        return 2;
    }
    return EXIT_SUCCESS;
}
