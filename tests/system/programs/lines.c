/* For coverage. The comment after a line says what the C language makes of it when `input` is 3. */
#include "runtime.h"

volatile uint32_t input = 3, output;

static inline __attribute__((always_inline)) void inlined_both_ways(uint32_t value)
{
    output = value * 7; /* runs */
}

static inline __attribute__((always_inline)) void inlined_in_vain(void)
{
    output = output * 11 + 5; /* never */
}

__attribute__((noinline)) void uncalled(void)
{
    output = 21; /* never */
}

/* Nothing refers to it, so the linker drops it. */
void dropped(void)
{
    output = 22;          /* absent */
    inlined_both_ways(9); /* absent */
}

/* An optimiser makes the branch an IT block. */
__attribute__((noinline)) uint32_t choose(uint32_t value, uint32_t other)
{
    if (value == 8) {
        other += 40; /* never */
    }
    return other;
}

/* It computes the product before the loop, whichever way the branch then goes. */
__attribute__((noinline)) void hoist(uint32_t factor)
{
    for (uint32_t i = 0; i < input; i++) {
        output = i; /* runs */
        if (input == 77) {
            output = factor * factor * 13; /* never */
            output = i + 1;                /* never */
        }
    }
}

void lines(void)
{
    inlined_both_ways(input);
    if (input == 4) {
        inlined_both_ways(output + 2); /* never */
        inlined_in_vain();             /* never */
        uncalled();                    /* never */
    }
    output = choose(input, output); /* runs */
    hoist(input);                   /* runs */
    for (;;) {
        DO("wfi");
    }
}
