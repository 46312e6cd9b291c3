/* An update is this header, with its numbers little-endian, and then the application's image. The
 * header proves itself, so the pump erases nothing for a stranger. */
#pragma once

#include <stdint.h>

#define UPDATE_MAGIC "PMP1"

typedef struct {
    char magic[4];
    uint32_t version;   /* in tenths */
    uint32_t size;      /* of the image: a multiple of 4 */
    uint8_t digest[32]; /* SHA-256 of the image */
    uint8_t tag[32];    /* HMAC-SHA-256 of all above, with UPDATE_KEY */
} UpdateHeader;
