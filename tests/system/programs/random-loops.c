/* Makes up short loops in RAM, and runs each from registers that lie near a boundary until the next
 * tick ends it. The encodings are those of the ARMv7-M Architecture Reference Manual, A5.2, A5.3.
 */
#include "runtime.h"

enum { LOOPS = 1500, LONGEST_BODY = 5, TICK_CYCLES = 6000 };
enum { NOP = 0xBF00, RETURN = 0x4770, BRANCH = 0xE000, BRANCH_IF = 0xD000, IF_THEN = 0xBF08 };

/* The loops change r0 to r3. They find SysTick by r4, the cycle counter by r5 and RAM by r6. */
static const struct {
    uint32_t fixed, free;
} encodings[] = {
    {0x0000, 0x07DB},         {0x0800, 0x07DB},
    {0x1000, 0x07DB},                           /* LSL, LSR, ASR */
    {0x1800, 0x06DB},         {0x1800, 0x06DB}, /* ADD and SUB, of registers */
    {0x2000, 0x03FF},         {0x2800, 0x03FF}, /* MOV, CMP */
    {0x3000, 0x0B03},         {0x3000, 0x0B03},
    {0x3000, 0x0BFF},                           /* ADD and SUB, of numbers */
    {0x4000, 0x03DB},         {0x4280, 0x005B}, /* all of two registers; CMP, CMN */
    {0xB200, 0x00DB},         {0xBA00, 0x005B}, /* SXTH to UXTB; REV, REV16 */
    {0x6030, 0x0843},         {0x7030, 0x09C3},
    {0x8030, 0x08C3}, /* STR and LDR, of each size */
    {0x68A0, 0x0003},         {0x6820, 0x0003},
    {0x6868, 0x0003},                                   /* SYST_CVR, SYST_CSR, CYCCNT */
    {0xF9B60000, 0x00003006}, {0xF9960000, 0x00003007}, /* LDRSH, LDRSB */
    {0xF1000000, 0x041373FF}, {0xF1A00000, 0x041373FF}, /* ADD and SUB, wide */
    {0xF0000000, 0x047373FF},                           /* AND, BIC, ORR, ORN */
    {0xEB400000, 0x003373F3},                           /* ADC and SBC, shifted */
    {0xF3400000, 0x008333CF},                           /* SBFX, UBFX */
    {0xF360000F, 0x000313D0},                           /* BFI */
    {0xFBB0F0F0, 0x00030303}, {0xFBA00100, 0x00030203}, /* UDIV, UMULL */
};

static uint32_t seed = 1, hash, memory[2];
static volatile uint16_t code[4 * LONGEST_BODY + 2];
static volatile uint16_t *volatile closing;

static uint32_t draw(void)
{
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return seed;
}

static uint32_t near_a_boundary(void)
{
    static const uint32_t boundaries[] = {0, 0, 0x80, 0x100, 0x8000, 0x10000, 0x80000000};

    return boundaries[draw() % (sizeof boundaries / sizeof *boundaries)] +
           ((int32_t)draw() >> (19 + draw() % 13));
}

static void end_loop(uint32_t pc)
{
    hash = hash * 31 + pc;
    if (closing != 0) {
        *closing = RETURN;
    }
}

static void close_loop(unsigned length)
{
    code[length] = BRANCH | (-(length + 2) & 0x7FF);
    closing = &code[length];
}

/* An instruction may be under an IT, or have a branch over it. */
static unsigned make_body(void)
{
    unsigned length = 0;

    for (unsigned left = 1 + draw() % LONGEST_BODY; left > 0; left--) {
        unsigned row = draw() % (sizeof encodings / sizeof *encodings);
        uint32_t instruction = encodings[row].fixed | (draw() & encodings[row].free);
        unsigned wide = instruction > UINT16_MAX;
        unsigned guard = draw() % 4;

        if (guard < 2) {
            unsigned condition = draw() % 14;

            code[length++] = guard ? BRANCH_IF | condition << 8 | wide : IF_THEN | condition << 4;
        }
        if (wide) {
            code[length++] = instruction >> 16;
        }
        code[length++] = instruction;
    }
    return length;
}

static void run_loop(void)
{
    register uint32_t r0 __asm__("r0"), r1 __asm__("r1"), r2 __asm__("r2"), r3 __asm__("r3");
    uint32_t values[] = {near_a_boundary(), near_a_boundary(), near_a_boundary(),
                         near_a_boundary()};
    uint32_t flags;

    memory[0] = near_a_boundary();
    memory[1] = near_a_boundary();
    r0 = values[0], r1 = values[1], r2 = values[2], r3 = values[3];
    __asm__ volatile("ldr r4, =0xE000E010\n\tldr r5, =0xE0001000\n\tmov r6, %[memory]\n\t"
                     "isb\n\tblx %[code]\n\tmrs %[flags], apsr"
                     : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3), [flags] "=r"(flags)
                     : [memory] "r"(memory), [code] "r"((uint32_t)code | 1)
                     : "r4", "r5", "r6", "lr", "cc", "memory");
    closing = 0;
    hash = (((((hash * 31 + r0) * 31 + r1) * 31 + r2) * 31 + r3) * 31 + flags) * 31 + memory[0] +
           3 * memory[1];
}

void random_loops(void)
{
    seed += *(volatile uint32_t *)0x20018000; /* the noise of power-on, from the run's seed */
    DEMCR |= BIT(24);
    DWT_CTRL |= 1;
    on_tick = end_loop;
    start_ticks(TICK_CYCLES);
    for (unsigned i = 0; i < LOOPS; i++) {
        /* A plain wait at the same addresses makes them worth a look. */
        for (unsigned k = 0; k < 4 * LONGEST_BODY; k++) {
            code[k] = NOP;
        }
        close_loop(4 * LONGEST_BODY);
        run_loop();
        close_loop(make_body());
        run_loop();
    }
    SYST_CSR = 0;
    print("hash=%x\n", hash);
}
