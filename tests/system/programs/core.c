/* Programs about the core: sleep, priorities and its address space. */
#include "runtime.h"

enum { SLEEPONEXIT = BIT(1), SLEEPDEEP = BIT(2), SEVONPEND = BIT(4) };

static void set_basepri(uint32_t value)
{
    __asm__ volatile("msr basepri, %0" : : "r"(value) : "memory");
}

void wait_for_event(void)
{
    uint32_t passes = 0;

    start_ticks(CYCLES_A_MILLISECOND);
    DO("sev\n\twfe");
    uint32_t after_own_event = ticks;
    for (; ticks < 100; passes++) {
        DO("wfe");
    }
    print("own=%u passes=%u\n", after_own_event, passes);

    /* A masked interrupt ends WFE only through SEVONPEND. */
    SCB_SCR = SEVONPEND;
    start_ticks(10 * CYCLES_A_MILLISECOND);
    DO("cpsid i\n\tsev\n\twfe\n\twfe");
    print("pended=%u\n", SYST_CSR >> 16);
}

static void wake_after_fifty(uint32_t pc __attribute__((unused)))
{
    if (ticks == 50) {
        SCB_SCR = 0;
    }
}

void sleep_on_exit(void)
{
    on_tick = wake_after_fifty;
    SCB_SCR = SLEEPONEXIT;
    start_ticks(CYCLES_A_MILLISECOND);
    DO("wfi");
    print("ticks=%u\n", ticks);
}

void deep_sleep(void)
{
    REG(0xE0042004) = BIT(1); /* DBG_STOP, which would keep the clocks on */
    SCB_SCR = SLEEPDEEP;
}

void masked_sleep(void)
{
    SCB_SHPR3 = 0x80U << 24;
    start_ticks(CYCLES_A_MILLISECOND);
    DO("cpsid i\n\twfi");
    print("PRIMASK woke\n");
    set_basepri(0x40);
    DO("wfi");
    print("BASEPRI woke\n");
}

void priorities(void)
{
    uint32_t basepri = 0;

    SCB_SHPR3 = 0xFFU << 24;
    REG(0xE000E400) = 0xFF;
    set_basepri(0x05);
    __asm__ volatile("mrs %0, basepri" : "=r"(basepri));
    print("system=%x line=%x basepri=%x\n", SCB_SHPR3 >> 24, REG(0xE000E400), basepri);
}

void bit_band(void)
{
    static volatile uint32_t word;
    uint32_t alias = 0x22000000 + ((uint32_t)&word - 0x20000000) * 32;

    REG(alias + 9 * 4) = 1;
    REG(0x42000000 + 0x20014 * 32 + 5 * 4) = 1;
    print("word=%x bit=%u odr=%x\n", word, REG(alias + 9 * 4), GPIOA_ODR);
}

static void call_code_at(uint32_t address)
{
    REG(address) = 0x4770; /* bx lr */
    DO("dsb\n\tisb");
    ((void (*)(void))(address | 1))();
    print("ran at %x\n", address);
}

void code_in_ram(void)
{
    call_code_at(0x20010000);
    call_code_at(0x10000000);
}

void report_reset(void)
{
    print("flags=%x kept=%u\n", RCC_CSR >> 24, REG(0x20010000) == 0xC0FFEE);
    RCC_CSR |= BIT(24);
    REG(0x20010000) = 0xC0FFEE;
}

__attribute__((noinline, aligned(2048))) static void far_function(void)
{
    DO(".rept 16\n\tnop\n\t.endr");
}

/* The same call, before and after the MPU forbids running what it calls. */
__attribute__((aligned(2048))) void forbid_code(void)
{
    REG(0xE000ED9C) = ((uint32_t)far_function & ~1U) | BIT(4);
    REG(0xE000EDA0) = BIT(28) | 3 << 24 | 4 << 1 | 1;
    for (volatile uint32_t round = 0; round < 10; round++) {
        REG(0xE000ED94) = round >= 5 ? 5 : 0;
        DO("dsb\n\tisb");
        far_function();
        print("%u", round);
    }
}
