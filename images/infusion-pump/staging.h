/* Where an update waits in flash. The application fills it and sets `ready`. The boot loader copies
 * it over the application and then sets `done`, so after a power cut it copies again. */
#pragma once

#include <stdbool.h>

#include "infusion-pump/update-format.h"

enum { APPLICATION_SECTOR = 5, STAGING_SECTOR = 6, SECTOR_WORDS = 128 * 1024 / 4 };

typedef struct {
    uint32_t ready, done; /* each is set by programming it to 0 */
    UpdateHeader header;
    uint32_t image[SECTOR_WORDS - 2 - sizeof(UpdateHeader) / 4];
} Staging;

#define APPLICATION ((const uint32_t *)0x08020000u)
#define STAGING ((const Staging *)0x08040000u)

/* Whether it is the maker's, and its image fits. */
bool staging_header_is_authentic(const UpdateHeader *header);

/* Whether the header and image in flash are. Takes 1 ms a KiB at 48 MHz. */
bool staging_is_authentic(void);
