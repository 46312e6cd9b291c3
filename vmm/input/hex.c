#include "vmm/input/hex.h"

char *mk_hex_encode(const void *bytes, gsize size)
{
    static const char digits[] = "0123456789abcdef";
    const guint8 *byte = bytes;
    char *text = g_malloc0(2 * size + 1);

    for (gsize i = 0; i < size; i++) {
        text[2 * i] = digits[byte[i] >> 4];
        text[2 * i + 1] = digits[byte[i] & 15];
    }
    return text;
}

gboolean mk_hex_decode(const char *text, GByteArray *bytes)
{
    for (; g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1]); text += 2) {
        guint8 byte = g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]);

        g_byte_array_append(bytes, &byte, 1);
    }
    return text[0] == '\0';
}
