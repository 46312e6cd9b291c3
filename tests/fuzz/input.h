/* What the fuzz targets share. */
#pragma once

#include "vmm/bundle/archive.h"
#include "vmm/input/files.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* One input can hold several files, joined as `tail -v` prints them: each after a line
 * "==> NAME <==". Returns them as MkMember, at least one, each followed by a NUL. */
GArray *input_split(const uint8_t *data, size_t size);

/* Those files, and the least "firmware.bin" that loads. Nothing on the disk can be reached. */
MkFiles *input_files(const GArray *members);

static inline const char *input_first_name(const GArray *members)
{
    return g_array_index(members, MkMember, 0).name;
}

/* Aborts unless there is either a result, or a message that blames the input. Returns which. */
gboolean accepted(const void *result, GError **error);
