#include "vmm/evidence/fields.h"

#include "vmm/evidence/text.h"

void mk_put_text(JsonObject *object, const char *key, const char *text)
{
    g_autofree char *printable = text != NULL ? mk_printable(text) : NULL;

    json_object_set_string_member(object, key, printable);
}

void mk_put_path(JsonObject *object, const char *key, const char *path)
{
    g_autofree char *valid = path != NULL ? g_utf8_make_valid(path, -1) : NULL;

    json_object_set_string_member(object, key, valid);
}

void mk_put_count(JsonObject *object, const char *key, guint64 count)
{
    json_object_set_int_member(object, key, (gint64)count);
}

void mk_put_seconds(JsonObject *object, const char *key, MkTime time)
{
    if (time < 0) {
        json_object_set_null_member(object, key);
    } else {
        json_object_set_double_member(object, key, (double)time / MK_SECOND);
    }
}

JsonArray *mk_put_list(JsonObject *object, const char *key)
{
    JsonArray *list = json_array_new();

    json_object_set_array_member(object, key, list);
    return list;
}

JsonObject *mk_add_row(JsonArray *list)
{
    JsonObject *row = json_object_new();

    json_array_add_object_element(list, row);
    return row;
}

void mk_put_texts(JsonObject *object, const char *key, GStrv texts)
{
    JsonArray *list = mk_put_list(object, key);

    for (; *texts != NULL; texts++) {
        g_autofree char *printable = mk_printable(*texts);

        json_array_add_string_element(list, printable);
    }
}

JsonObject *mk_put_object(JsonObject *object, const char *key)
{
    JsonObject *member = json_object_new();

    json_object_set_object_member(object, key, member);
    return member;
}
