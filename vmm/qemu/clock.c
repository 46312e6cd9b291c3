/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Instructions and time. An instruction ends at base + count / rate, and the base moves only when
 * the rate changes or the core wakes, so no pause can shift one. QEMU's icount does the counting.
 */
#include "vmm/qemu/adapter.h"

#include "qemu/main-loop.h"

#include "vmm/qemu/hooks.h"

/* Bounds how long the controller goes without word. */
enum { LONGEST_SLICE = 1 << 21, DECREMENTER_MAXIMUM = 0xFFFF };

/* An instruction's length is kept in 2^-32 ns, so that each register access multiplies and does not
 * divide. */
enum { FRACTION_BITS = 32 };

typedef struct {
    MkTime base;
    uint64_t count_at_base, count;
    uint64_t length;
} Instructions;

static Instructions *instructions;
static int64_t granted; /* to the slice under way, or 0 */
static uint16_t filled; /* what the decrementer last got */
static uint64_t skipped;
static uint64_t owed_until; /* the count at which the pass after a skip ends, or 0 */

static uint64_t length_at(uint32_t per_second)
{
    return ((uint64_t)MK_SECOND << FRACTION_BITS) / MAX(per_second, 1);
}

void mk_clock_install(void)
{
    instructions = mk_sim_state(mk_machine.sim, sizeof *instructions);
    instructions->length = length_at(mk_machine.setup.instruction_rate);
}

/* A device access is the last instruction of its block, so there this count includes it. */
uint64_t mk_instruction_count(void)
{
    CPUState *cpu = mk_machine.cpu;

    return instructions->count + granted - (cpu_neg(cpu)->icount_decr.u16.low + cpu->icount_extra);
}

static MkTime end_of(uint64_t count)
{
    unsigned __int128 span =
        (unsigned __int128)(count - instructions->count_at_base) * instructions->length;

    return instructions->base + (MkTime)((span + UINT32_MAX) >> FRACTION_BITS);
}

MkTime mk_instruction_time(void)
{
    return end_of(mk_instruction_count());
}

MkTime mk_instruction_next_time(void)
{
    return mk_instruction_time_after(1);
}

MkTime mk_instruction_time_after(uint64_t count)
{
    return end_of(mk_instruction_count() + count);
}

void mk_instruction_resume(MkTime pause)
{
    MkTime start = MAX(mk_instruction_time(), mk_sim_now(mk_machine.sim) + pause);

    instructions->base = start;
    instructions->count_at_base = mk_instruction_count();
}

void mk_instruction_set_rate(uint32_t per_second)
{
    if (mk_machine.setup.instruction_rate == 0 && length_at(per_second) != instructions->length) {
        mk_instruction_resume(0);
        instructions->length = length_at(per_second);
        mk_run_interrupt();
    }
}

void mk_instruction_skip(void)
{
    instructions->count++;
}

uint64_t mk_instruction_room(MkTime last)
{
    if (last < instructions->base) {
        return 0;
    }

    unsigned __int128 span = (unsigned __int128)(last - instructions->base) << FRACTION_BITS;
    uint64_t end = instructions->count_at_base + (uint64_t)(span / instructions->length);
    return end - MIN(end, instructions->count);
}

uint64_t mk_instruction_skipped(void)
{
    return skipped;
}

bool mk_instruction_owes_pass(void)
{
    return owed_until != 0;
}

/* Of the instructions that are `left`, the decrementer gets those up to the next look for a loop.
 */
static void fill_decrementer(CPUState *cpu, uint64_t left, unsigned least)
{
    uint64_t gap = mk_loops_gap(left);

    filled = MIN(left, CLAMP(gap, least, DECREMENTER_MAXIMUM));
    cpu_neg(cpu)->icount_decr.u16.low = filled;
    cpu->icount_extra = (int64_t)(left - filled);
}

int mk_hook_refill_decrementer(CPUState *cpu, int next_block)
{
    uint16_t unused = cpu_neg(cpu)->icount_decr.u16.low;
    uint64_t left = unused + cpu->icount_extra;

    mk_loops_note_run(filled - unused);

    MkSkip skip = mk_loops_skip(left);
    fill_decrementer(cpu, left - skip.skipped, next_block);
    if (skip.skipped != 0) {
        skipped += skip.skipped;
        owed_until = MAX(owed_until, mk_instruction_count() + skip.owed);
    }
    return filled;
}

void mk_instruction_run(uint64_t count)
{
    CPUState *cpu = mk_machine.cpu;
    uint16_t *decrementer = &cpu_neg(cpu)->icount_decr.u16.low;

    granted = (int64_t)MIN(count, LONGEST_SLICE);
    cpu->icount_budget = granted;
    fill_decrementer(cpu, granted, 0);
    cpu->exit_request = false;

    qemu_mutex_unlock_iothread();
    int ending = cpu_exec(cpu);
    qemu_mutex_lock_iothread();

    mk_loops_note_run(filled - *decrementer);
    instructions->count = mk_instruction_count();
    owed_until = instructions->count < owed_until ? owed_until : 0;
    granted = cpu->icount_budget = cpu->icount_extra = *decrementer = 0;
    if (ending == EXCP_DEBUG) {
        mk_debug_note_breakpoint();
    }
}
