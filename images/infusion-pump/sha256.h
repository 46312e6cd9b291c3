/* SHA-256 (FIPS 180-4) and HMAC (RFC 2104). It has no variables, so the boot loader can use it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SHA256_SIZE = 32, SHA256_BLOCK_SIZE = 64 };

void sha256(const void *bytes, size_t count, uint8_t digest[SHA256_SIZE]);
void sha256_hmac(const void *key, size_t key_size, const void *bytes, size_t count,
                 uint8_t tag[SHA256_SIZE]);

/* Takes the same time wherever they differ. */
bool sha256_equal(const void *one, const void *other, size_t count);
