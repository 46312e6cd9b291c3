#include "infusion-pump/sha256.h"

#include <string.h>

enum { ROUNDS = 64, WORDS = 8, LENGTH_SIZE = 8, INNER_PAD = 0x36, OUTER_PAD = 0x5c };

/* The fractions of the cube roots, and of the square roots, of the first primes. */
static const uint32_t constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
static const uint32_t initial[WORDS] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

static void compress(uint32_t hash[WORDS], const uint8_t *block)
{
    uint32_t w[ROUNDS];
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    uint32_t e = hash[4], f = hash[5], g = hash[6], h = hash[7];

    for (unsigned t = 0; t < 16; t++, block += 4) {
        w[t] = (uint32_t)block[0] << 24 | block[1] << 16 | block[2] << 8 | block[3];
    }
    for (unsigned t = 16; t < ROUNDS; t++) {
        w[t] = w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) +
               w[t - 7] + (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10);
    }
    for (unsigned t = 0; t < ROUNDS; t++) {
        uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                      constants[t] + w[t];
        uint32_t t2 =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));

        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }

    const uint32_t sums[WORDS] = {a, b, c, d, e, f, g, h};

    for (unsigned i = 0; i < WORDS; i++) {
        hash[i] += sums[i];
    }
}

/* The digest of `first`, which is a whole block or NULL, followed by the bytes. */
static void digest_after(const uint8_t *first, const uint8_t *bytes, size_t count,
                         uint8_t digest[SHA256_SIZE])
{
    uint64_t bits = ((uint64_t)count + (first != NULL ? SHA256_BLOCK_SIZE : 0)) * 8;
    uint32_t hash[WORDS];
    uint8_t last[SHA256_BLOCK_SIZE] = {0};

    memcpy(hash, initial, sizeof hash);
    if (first != NULL) {
        compress(hash, first);
    }
    for (; count >= SHA256_BLOCK_SIZE; count -= SHA256_BLOCK_SIZE, bytes += SHA256_BLOCK_SIZE) {
        compress(hash, bytes);
    }
    memcpy(last, bytes, count);
    last[count] = 0x80;
    if (count >= SHA256_BLOCK_SIZE - LENGTH_SIZE) {
        compress(hash, last);
        memset(last, 0, sizeof last);
    }
    for (unsigned i = 0; i < LENGTH_SIZE; i++) {
        last[SHA256_BLOCK_SIZE - 1 - i] = bits >> 8 * i;
    }
    compress(hash, last);
    for (unsigned i = 0; i < SHA256_SIZE; i++) {
        digest[i] = hash[i / 4] >> (24 - i % 4 * 8);
    }
}

void sha256(const void *bytes, size_t count, uint8_t digest[SHA256_SIZE])
{
    digest_after(NULL, bytes, count, digest);
}

static void flip(uint8_t block[SHA256_BLOCK_SIZE], uint8_t bits)
{
    for (unsigned i = 0; i < SHA256_BLOCK_SIZE; i++) {
        block[i] ^= bits;
    }
}

void sha256_hmac(const void *key, size_t key_size, const void *bytes, size_t count,
                 uint8_t tag[SHA256_SIZE])
{
    uint8_t block[SHA256_BLOCK_SIZE] = {0}, inner[SHA256_SIZE];

    if (key_size > sizeof block) {
        sha256(key, key_size, block);
    } else {
        memcpy(block, key, key_size);
    }
    flip(block, INNER_PAD);
    digest_after(block, bytes, count, inner);
    flip(block, INNER_PAD ^ OUTER_PAD);
    digest_after(block, inner, sizeof inner, tag);
}

bool sha256_equal(const void *one, const void *other, size_t count)
{
    const volatile uint8_t *a = one, *b = other;
    uint8_t difference = 0;

    for (size_t i = 0; i < count; i++) {
        difference |= a[i] ^ b[i];
    }
    return difference == 0;
}
