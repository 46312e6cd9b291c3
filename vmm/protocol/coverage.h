/* What the emulator can tell of the code that has run. None of it has any effect on a run. */
#pragma once

#include <stdint.h>

/* Each includes those before it. */
typedef enum {
    MK_COVER_NOTHING,
    MK_COVER_INSTRUCTIONS,
    MK_COVER_EDGES,
    MK_COVER_COMPARISONS,
} MkCover;

/* A feature is a uint32_t, one of:
 * - the address of an instruction that was begun. One in an IT block counts only if its condition
 *   held. Code that ran from the boot memory's alias at 0 has its real address;
 * - that address XOR MK_FEATURE_EDGE, plus 1 or 0, for each way that its condition went;
 * - MK_FEATURE_MATCH, with a hash of a comparing instruction and a byte that it found equal. */
#define MK_FEATURE_EDGE UINT32_C(0x80000000)
#define MK_FEATURE_MATCH UINT32_C(0xF0000000)

/* Two words that an instruction compared, and found unequal. */
typedef struct {
    uint32_t left, right;
} MkComparison;

enum { MK_COMPARISON_LIMIT = 4096 };
