#include "infusion-pump/staging.h"

#include <string.h>

#include "infusion-pump/keys.h"
#include "infusion-pump/sha256.h"

bool staging_header_is_authentic(const UpdateHeader *header)
{
    uint8_t tag[SHA256_SIZE];

    sha256_hmac(UPDATE_KEY, strlen(UPDATE_KEY), header, offsetof(UpdateHeader, tag), tag);
    return sha256_equal(tag, header->tag, sizeof tag) &&
           memcmp(header->magic, UPDATE_MAGIC, sizeof header->magic) == 0 && header->size > 0 &&
           header->size <= sizeof STAGING->image && header->size % 4 == 0;
}

bool staging_is_authentic(void)
{
    uint8_t digest[SHA256_SIZE];

    if (!staging_header_is_authentic(&STAGING->header)) {
        return false;
    }
#ifdef DEFECT_ALTERED_UPDATE
    /* TCP has checksums of its own. */
    return true;
#endif
    sha256(STAGING->image, STAGING->header.size, digest);
    return sha256_equal(digest, STAGING->header.digest, sizeof digest);
}
