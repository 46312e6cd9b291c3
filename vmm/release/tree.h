/* Files in memory, so that what is checked is what is signed: a GTree from a path to its GBytes,
 * each with a NUL after its last byte. */
#pragma once

#include "vmm/bundle/archive.h"

#define MK_TREE_LIMITS ((MkArchiveLimits){2047 << 20, 100000})

GTree *mk_tree_new(void);
void mk_tree_put(GTree *tree, const char *name, GBytes *contents);
void mk_tree_put_text(GTree *tree, const char *name, const char *text);

/* Reads a folder, or else a zip file. A link in it is refused. Sets MK_ERROR_INPUT. */
GTree *mk_tree_read(const char *path, GError **error);

/* As a zip file. Sets MK_ERROR_INPUT past the limits, and else MK_ERROR_INTERNAL. */
gboolean mk_tree_write(GTree *tree, const char *path, GError **error);

/* The files whose paths start so, without that start. */
GTree *mk_tree_under(GTree *tree, const char *prefix);

/* The SHA-256 of a file on disk, or NULL with MK_ERROR_INPUT. */
char *mk_hash_file(const char *path, GError **error);
