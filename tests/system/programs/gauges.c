/* Uses known amounts of stack and of time. The main stack's top is at 0x20001000. */
#include "runtime.h"

static void sleep_until(uint32_t tick)
{
    while (ticks < tick) {
        DO("wfi");
    }
}

/* Runs the instructions with a stack pointer set to the address. */
#define ON_STACK(address, instructions)                                                            \
    __asm__ volatile("mov r4, sp\n\tmov sp, %0\n\t" instructions "\n\tmov sp, r4"                  \
                     :                                                                             \
                     : "r"(address)                                                                \
                     : "r4", "memory")

void use_stack_and_time(void)
{
    start_ticks(CYCLES_A_MILLISECOND);
    sleep_until(10);
    REG(0x20000010) = 1; /* below the stack pointer, but no push */
    sleep_until(20);
    ON_STACK(0x20000800, "push {r0-r3}");
    sleep_until(30);
    ON_STACK(0x20000400, "wfi");
    sleep_until(40);
    while (ticks < 45) {
    }
    sleep_until(50);

    /* A task's stack, lower still. */
    __asm__ volatile("msr psp, %0\n\tmsr control, %1\n\tisb\n\tpush {r0-r3}\n1:\twfi\n\tb 1b"
                     :
                     : "r"(0x20000200), "r"(2));
}
