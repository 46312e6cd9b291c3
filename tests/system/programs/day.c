/* Wakes once a second. `level` is a sawtooth below 60, but for one second, and PA5 blinks. */
#include "runtime.h"

enum { SPIKE_SECOND = 40000, SPIKE = 999, LINE_SECONDS = 10 };

volatile uint32_t level;

void day(void)
{
    GPIOA_MODER |= BIT(2 * 5);
    start_ticks(CYCLES_A_MILLISECOND * 1000);
    for (;;) {
        DO("wfi");
        level = ticks == SPIKE_SECOND ? SPIKE : ticks % 60;
        GPIOA_ODR ^= BIT(5);
        if (ticks % LINE_SECONDS == 0) {
            put(ticks == SPIKE_SECOND ? '!' : '.');
        }
    }
}
