/* A zip file as named bytes. Nothing is ever unpacked onto a disk. */
#pragma once

#include "vmm/input/error.h"

enum { MK_ARCHIVE_BYTE_LIMIT = 512 << 20, MK_ARCHIVE_ENTRY_LIMIT = 1024 };

typedef struct {
    gint64 bytes; /* unpacked */
    int entries;
} MkArchiveLimits;

typedef struct {
    char *name;
    GBytes *contents;
} MkMember;

/* An empty list of MkMember. */
GArray *mk_members_new(void);
void mk_members_add(GArray *members, const char *name, GBytes *contents);

/* Borrowed, and followed by a NUL if it was read from a file. NULL if there is none. */
GBytes *mk_members_find(const GArray *members, const char *name);

/* The file is there whole, or not at all. Sets MK_ERROR_INTERNAL. */
gboolean mk_archive_write(const char *path, const GArray *members, GError **error);

/* Refuses, with MK_ERROR_INPUT, one that is damaged, is past the limits, or has a name twice, a
 * name that climbs out, or anything but plain files and folders. */
GArray *mk_archive_read(GBytes *zip, MkArchiveLimits limits, GError **error);
