/* Makes YAML trees, and writes them out. A tree is never changed: an edit gives a new one that
 * shares the rest of the old. Each function takes over the nodes that it is given without const. */
#pragma once

#include "vmm/input/yaml-tree.h"

/* These have no place in any file. */
MkYaml *mk_yaml_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
MkYaml *mk_yaml_list(void);
MkYaml *mk_yaml_pair(const char *key, MkYaml *value);

/* For a mapping that is still being built. */
void mk_yaml_put(MkYaml *mapping, const char *key, MkYaml *value);

/* The mapping with that value for the key, or with NULL without the key. */
MkYaml *mk_yaml_with(const MkYaml *mapping, const char *key, MkYaml *value);

/* The list with `count` items at `index` replaced by `item`, or by none if that is NULL. */
MkYaml *mk_yaml_splice(const MkYaml *list, guint index, guint count, MkYaml *item);

/* Adds `count` items of `from` to a list that is still being built. */
void mk_yaml_extend(MkYaml *list, const MkYaml *from, guint index, guint count);

/* Puts `value` in `*held`, and lets go of what was there. */
void mk_yaml_replace(MkYaml **held, MkYaml *value);

/* The text of the key's value; NULL if there is none, or it is no scalar. */
const char *mk_yaml_find_text(const MkYaml *mapping, const char *key);

/* A document that reads back as the same tree. Its scalars must be UTF-8. */
char *mk_yaml_format(const MkYaml *root);
