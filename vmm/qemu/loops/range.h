/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arithmetic on all the values that a word may take in the passes of a loop. A result may hold more
 * values than can occur, and never fewer. On single values it is exact. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From `low` up to `low + width`, modulo 2^32. */
typedef struct {
    uint32_t low, width;
    /* If not 0, it names a counter from which the value is the same distance in every pass. */
    uint32_t counter;
} MkRange;

static inline MkRange mk_range_of(uint32_t value)
{
    return (MkRange){value, 0, 0};
}

static inline MkRange mk_range_between(uint32_t least, uint32_t most)
{
    return (MkRange){least, most - least, 0};
}

typedef enum {
    MK_RANGE_ADD,
    MK_RANGE_SUBTRACT,
    MK_RANGE_CARRY, /* out of the sum */
    MK_RANGE_MULTIPLY,
    MK_RANGE_MULTIPLY_HIGH, /* unsigned */
    MK_RANGE_DIVIDE,        /* unsigned; by 0 it may give anything */
    MK_RANGE_AND,
    MK_RANGE_OR,
    MK_RANGE_XOR,
    /* These three take the distance modulo 32. */
    MK_RANGE_SHIFT_LEFT,
    MK_RANGE_SHIFT_RIGHT,
    MK_RANGE_SHIFT_SIGNED,
    /* These give 1 for true. */
    MK_RANGE_EQUAL,
    MK_RANGE_BELOW,
    MK_RANGE_LESS, /* signed */
    MK_RANGE_OPERATIONS,
} MkRangeOperation;

extern MkRange (*const mk_range_operations[MK_RANGE_OPERATIONS])(MkRange a, MkRange b);
