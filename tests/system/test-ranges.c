/* The arithmetic on ranges with which loops are skipped, against C's own on single values. */
#include "device-models/sim/random.h"
#include "tests/test.h"
#include "vmm/qemu/loops/range.h"

enum { TRIALS = 100000 };

static uint32_t expected(MkRangeOperation operation, uint32_t a, uint32_t b)
{
    const uint32_t results[MK_RANGE_OPERATIONS] = {
        [MK_RANGE_ADD] = a + b,
        [MK_RANGE_SUBTRACT] = a - b,
        [MK_RANGE_CARRY] = a + b < a,
        [MK_RANGE_MULTIPLY] = a * b,
        [MK_RANGE_MULTIPLY_HIGH] = (uint64_t)a * b >> 32,
        [MK_RANGE_DIVIDE] = a / MAX(b, 1),
        [MK_RANGE_AND] = a & b,
        [MK_RANGE_OR] = a | b,
        [MK_RANGE_XOR] = a ^ b,
        [MK_RANGE_SHIFT_LEFT] = a << b % 32,
        [MK_RANGE_SHIFT_RIGHT] = a >> b % 32,
        [MK_RANGE_SHIFT_SIGNED] = (int32_t)a >> b % 32,
        [MK_RANGE_EQUAL] = a == b,
        [MK_RANGE_BELOW] = a < b,
        [MK_RANGE_LESS] = (int32_t)a < (int32_t)b,
    };

    return results[operation];
}

static uint32_t of_any_size(MkRandom *random)
{
    uint32_t value = mk_random_next(random);

    return (uint64_t)value >> mk_random_next(random) % 33;
}

/* Half are single values, and most lie near a power of two. */
static MkRange draw_range(MkRandom *random, uint32_t counter)
{
    uint32_t power = UINT64_C(1) << mk_random_next(random) % 33;
    uint32_t width = mk_random_next(random) % 2 ? of_any_size(random) : 0;

    return (MkRange){power - of_any_size(random), width, width != 0 ? counter : 0};
}

static uint32_t draw_offset(MkRandom *random, MkRange range)
{
    uint32_t choices[] = {0, range.width, mk_random_next(random) % (range.width + UINT64_C(1))};

    return choices[mk_random_next(random) % G_N_ELEMENTS(choices)];
}

static void a_result_holds_every_value_and_keeps_step_with_the_counter_it_names(void **state)
{
    MkRandom random = mk_random_stream(1, "ranges");

    (void)state;
    for (unsigned trial = 0; trial < TRIALS * MK_RANGE_OPERATIONS; trial++) {
        MkRangeOperation operation = trial % MK_RANGE_OPERATIONS;
        MkRange a = draw_range(&random, 1);
        MkRange b = draw_range(&random, 2);
        uint32_t offsets[] = {0, draw_offset(&random, a), draw_offset(&random, b)};
        MkRange result = mk_range_operations[operation](a, b);
        uint32_t value = expected(operation, a.low + offsets[1], b.low + offsets[2]);
        bool undefined = operation == MK_RANGE_DIVIDE && b.low == 0;

        if (value - result.low > result.width ||
            (result.counter != 0 && value - result.low != offsets[result.counter]) ||
            ((a.width | b.width) == 0 && result.width != 0 && !undefined)) {
            fail_msg("operation %d of %x+%x and %x+%x gives %x+%x, but %x can occur", operation,
                     a.low, a.width, b.low, b.width, result.low, result.width, value);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_holds_every_value_and_keeps_step_with_the_counter_it_names),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
