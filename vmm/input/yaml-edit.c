#include "vmm/input/yaml-edit.h"

#include <yaml.h>

static const MkPlace nowhere;

MkYaml *mk_yaml_text(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return mk_yaml_new_scalar(text, strlen(text), &nowhere);
}

MkYaml *mk_yaml_list(void)
{
    return mk_yaml_new(MK_YAML_LIST, &nowhere);
}

void mk_yaml_put(MkYaml *mapping, const char *key, MkYaml *value)
{
    mk_yaml_add(mapping, mk_yaml_new_scalar(key, strlen(key), &nowhere), value);
}

MkYaml *mk_yaml_pair(const char *key, MkYaml *value)
{
    MkYaml *mapping = mk_yaml_new(MK_YAML_MAPPING, &nowhere);

    mk_yaml_put(mapping, key, value);
    return mapping;
}

MkYaml *mk_yaml_with(const MkYaml *mapping, const char *key, MkYaml *value)
{
    MkYaml *copy = mk_yaml_new(MK_YAML_MAPPING, &mapping->place);

    for (guint i = 0; i < mk_yaml_count(mapping); i++) {
        const MkYaml *name = mk_yaml_key(mapping, i);

        if (!g_str_equal(name->text, key)) {
            mk_yaml_add(copy, mk_yaml_ref(name), mk_yaml_ref(mk_yaml_item(mapping, i)));
        } else if (value != NULL) {
            mk_yaml_add(copy, mk_yaml_ref(name), g_steal_pointer(&value));
        }
    }
    if (value != NULL) {
        mk_yaml_put(copy, key, value);
    }
    return copy;
}

void mk_yaml_extend(MkYaml *list, const MkYaml *from, guint index, guint count)
{
    for (guint i = index; i < index + count; i++) {
        mk_yaml_add(list, NULL, mk_yaml_ref(mk_yaml_item(from, i)));
    }
}

MkYaml *mk_yaml_splice(const MkYaml *list, guint index, guint count, MkYaml *item)
{
    MkYaml *copy = mk_yaml_new(MK_YAML_LIST, &list->place);

    mk_yaml_extend(copy, list, 0, index);
    if (item != NULL) {
        mk_yaml_add(copy, NULL, item);
    }
    mk_yaml_extend(copy, list, index + count, mk_yaml_count(list) - index - count);
    return copy;
}

void mk_yaml_replace(MkYaml **held, MkYaml *value)
{
    g_clear_pointer(held, mk_yaml_unref);
    *held = value;
}

const char *mk_yaml_find_text(const MkYaml *mapping, const char *key)
{
    const MkYaml *value = mk_yaml_find(mapping, key);

    return value != NULL ? value->text : NULL;
}

static int append(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

static yaml_scalar_style_t style_of(const MkYaml *node)
{
    gboolean escaped = strlen(node->text) != node->length || strpbrk(node->text, "\r\n") != NULL;
    gboolean null =
        node->length == 0 || g_ascii_strcasecmp(node->text, "null") == 0 || node->text[0] == '~';

    return escaped || null ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

/* As people write scenarios: the keys of the file and of each step on lines of their own. */
static gboolean is_inline(const MkYaml *node, guint level)
{
    return level > 0 && node->depth <= (level == 1 || node->kind == MK_YAML_LIST ? 1 : 2);
}

static void emit(yaml_emitter_t *emitter, const MkYaml *node, guint level, gboolean listed)
{
    gboolean flows = !listed && is_inline(node, level);
    yaml_event_t event;

    if (node->kind == MK_YAML_EMPTY) {
        yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)"null", -1, 1, 1,
                                     YAML_PLAIN_SCALAR_STYLE);
    } else if (node->kind == MK_YAML_SCALAR) {
        yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)node->text,
                                     (int)node->length, 1, 1, style_of(node));
    } else if (node->kind == MK_YAML_LIST) {
        yaml_sequence_start_event_initialize(
            &event, NULL, NULL, 1, flows ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    } else {
        yaml_mapping_start_event_initialize(
            &event, NULL, NULL, 1, flows ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    }
    yaml_emitter_emit(emitter, &event);
    if (node->items == NULL) {
        return;
    }
    for (guint i = 0; i < mk_yaml_count(node); i++) {
        if (node->kind == MK_YAML_MAPPING) {
            emit(emitter, mk_yaml_key(node, i), level + 1, FALSE);
        }
        emit(emitter, mk_yaml_item(node, i), level + 1, node->kind == MK_YAML_LIST);
    }
    if (node->kind == MK_YAML_LIST) {
        yaml_sequence_end_event_initialize(&event);
    } else {
        yaml_mapping_end_event_initialize(&event);
    }
    yaml_emitter_emit(emitter, &event);
}

char *mk_yaml_format(const MkYaml *root)
{
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_event_t event;

    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1);
    yaml_emitter_emit(&emitter, &event);
    emit(&emitter, root, 0, FALSE);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
