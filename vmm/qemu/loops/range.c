/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vmm/qemu/loops/range.h"

#define ANYTHING ((MkRange){0, UINT32_MAX, 0})
#define SIGN 0x80000000U

static bool wraps(MkRange range)
{
    return range.low + range.width < range.low;
}

static uint32_t least(MkRange range)
{
    return wraps(range) ? 0 : range.low;
}

static uint32_t most(MkRange range)
{
    return wraps(range) ? UINT32_MAX : range.low + range.width;
}

static MkRange spread(uint32_t low, uint64_t width)
{
    return width > UINT32_MAX ? ANYTHING : (MkRange){low, width, 0};
}

static MkRange add(MkRange a, MkRange b)
{
    MkRange sum = spread(a.low + b.low, (uint64_t)a.width + b.width);

    sum.counter = b.width == 0 ? a.counter : a.width == 0 ? b.counter : 0;
    return sum;
}

static MkRange subtract(MkRange a, MkRange b)
{
    return add(a, (MkRange){-(b.low + b.width), b.width, 0});
}

static MkRange carry(MkRange a, MkRange b)
{
    return mk_range_between(((uint64_t)least(a) + least(b)) >> 32,
                            ((uint64_t)most(a) + most(b)) >> 32);
}

static MkRange multiply(MkRange a, MkRange b)
{
    if (a.width != 0 && b.width != 0) {
        return ANYTHING;
    }
    return spread(a.low * b.low, (uint64_t)a.width * b.low + (uint64_t)b.width * a.low);
}

static MkRange multiply_high(MkRange a, MkRange b)
{
    return mk_range_between((uint64_t)least(a) * least(b) >> 32, (uint64_t)most(a) * most(b) >> 32);
}

static MkRange divide(MkRange a, MkRange b)
{
    uint32_t smallest = least(b);

    return smallest == 0 ? ANYTHING
                         : mk_range_between(least(a) / (smallest + b.width), most(a) / smallest);
}

/* The bits that are not the same in all its values. */
static uint32_t unknown_bits(MkRange range)
{
    uint32_t differing = least(range) ^ most(range);

    return differing == 0 ? 0 : UINT32_MAX >> __builtin_clz(differing);
}

static uint32_t sure_ones(MkRange range)
{
    return range.low & ~unknown_bits(range);
}

static uint32_t possible_ones(MkRange range)
{
    return range.low | unknown_bits(range);
}

/* A mask that keeps every bit that moves, as a narrow counter's does, only takes a constant away.
 */
static MkRange bitwise_and(MkRange a, MkRange b)
{
    if (b.width == 0 && (unknown_bits(a) & ~b.low) == 0) {
        a.low &= b.low;
        return a;
    }
    return mk_range_between(sure_ones(a) & sure_ones(b), possible_ones(a) & possible_ones(b));
}

static MkRange bitwise_or(MkRange a, MkRange b)
{
    return mk_range_between(sure_ones(a) | sure_ones(b), possible_ones(a) | possible_ones(b));
}

static MkRange bitwise_xor(MkRange a, MkRange b)
{
    if (b.width == 0 && b.low == UINT32_MAX) {
        return subtract(b, a);
    }

    uint32_t unknown = unknown_bits(a) | unknown_bits(b);
    return (MkRange){(a.low ^ b.low) & ~unknown, unknown, 0};
}

static MkRange shift_left(MkRange a, MkRange b)
{
    return b.width != 0 ? ANYTHING : multiply(a, mk_range_of(1U << b.low % 32));
}

static MkRange shift_right(MkRange a, MkRange b)
{
    return b.width != 0 ? ANYTHING
                        : mk_range_between(least(a) >> b.low % 32, most(a) >> b.low % 32);
}

/* Puts signed values into the order of unsigned ones. */
static MkRange biased(MkRange range)
{
    return add(range, mk_range_of(SIGN));
}

static MkRange shift_signed(MkRange a, MkRange b)
{
    return subtract(shift_right(biased(a), b), mk_range_of(SIGN >> b.low % 32));
}

static MkRange equal(MkRange a, MkRange b)
{
    MkRange difference = subtract(a, b);

    return mk_range_between(most(difference) == 0, least(difference) == 0);
}

static MkRange below(MkRange a, MkRange b)
{
    return mk_range_between(most(a) < least(b), least(a) < most(b));
}

static MkRange less(MkRange a, MkRange b)
{
    return below(biased(a), biased(b));
}

MkRange (*const mk_range_operations[MK_RANGE_OPERATIONS])(MkRange a, MkRange b) = {
    [MK_RANGE_ADD] = add,
    [MK_RANGE_SUBTRACT] = subtract,
    [MK_RANGE_CARRY] = carry,
    [MK_RANGE_MULTIPLY] = multiply,
    [MK_RANGE_MULTIPLY_HIGH] = multiply_high,
    [MK_RANGE_DIVIDE] = divide,
    [MK_RANGE_AND] = bitwise_and,
    [MK_RANGE_OR] = bitwise_or,
    [MK_RANGE_XOR] = bitwise_xor,
    [MK_RANGE_SHIFT_LEFT] = shift_left,
    [MK_RANGE_SHIFT_RIGHT] = shift_right,
    [MK_RANGE_SHIFT_SIGNED] = shift_signed,
    [MK_RANGE_EQUAL] = equal,
    [MK_RANGE_BELOW] = below,
    [MK_RANGE_LESS] = less,
};
