/* From the instructions that were begun to the lines and functions that ran, by DWARF. */
#pragma once

#include "vmm/firmware/firmware.h"

/* `function` is NULL for a line. One may come several times, and ran if it did in any. */
typedef void MkLineSink(void *context, const char *path, guint line, const char *function,
                        gboolean ran);

/* Gives each line and function that has code in the firmware, but for the toolchain's libraries.
 * `begun` is a set of addresses. Returns sentences about code that it could not account for. */
GStrv mk_firmware_lines_run(MkFirmware *firmware, GHashTable *begun, MkLineSink *sink,
                            void *context);
