/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A debugger's steps, breakpoints and watchpoints. QEMU's own stub holds interrupts and timers back
 * while it steps; here a step is a stretch of one instruction, and changes nothing. */
#include "vmm/qemu/adapter.h"

#include "exec/exec-all.h"
#include "qemu/range.h"

static MkTrap *traps;
static size_t trap_count;
static bool passing_code, passing_data; /* of the instruction under way */
static bool near_breakpoint; /* QEMU has stopped at one, but an interrupt may yet come first */
static MkStop sprung;        /* whose reason is MK_STOP_TIME if no trap is */

static int access_kinds(const MkTrap *trap)
{
    static const int kinds[] = {[MK_TRAP_CODE] = 0,
                                [MK_TRAP_WRITE] = BP_MEM_WRITE,
                                [MK_TRAP_READ] = BP_MEM_READ,
                                [MK_TRAP_ACCESS] = BP_MEM_ACCESS};

    return kinds[trap->kind];
}

/* Only a breakpoint of the kind BP_CPU can be passed over, and a reset removes those. */
static void insert_breakpoints(CPUState *cpu)
{
    for (size_t i = 0; i < trap_count; i++) {
        if (traps[i].kind == MK_TRAP_CODE) {
            cpu_breakpoint_insert(cpu, traps[i].span.address, BP_CPU, NULL);
        }
    }
}

void mk_debug_set_traps(const MkTrap *new_traps, size_t count)
{
    CPUState *cpu = mk_machine.cpu;

    g_free(traps);
    traps = g_memdup2(new_traps, count * sizeof *traps);
    trap_count = count;
    cpu_breakpoint_remove_all(cpu, BP_CPU);
    cpu_watchpoint_remove_all(cpu, BP_GDB);
    for (size_t i = 0; i < count; i++) {
        const MkMemorySpan *span = &traps[i].span;

        if (traps[i].kind != MK_TRAP_CODE) {
            cpu_watchpoint_insert(cpu, span->address, span->size, access_kinds(&traps[i]) | BP_GDB,
                                  NULL);
        }
    }
    insert_breakpoints(cpu);
    /* Blocks that jump straight to one another would pass a new breakpoint by. */
    if (!QTAILQ_EMPTY(&cpu->breakpoints)) {
        tb_flush(cpu);
    }
}

bool mk_debug_breaks(CPUState *cpu G_GNUC_UNUSED)
{
    return !passing_code;
}

static const MkTrap *find_trap(uint32_t address, uint32_t size, int kind)
{
    for (size_t i = 0; i < trap_count; i++) {
        const MkMemorySpan *span = &traps[i].span;

        if (access_kinds(&traps[i]) & kind &&
            ranges_overlap(address, size, span->address, span->size)) {
            return &traps[i];
        }
    }
    return NULL;
}

bool mk_debug_traps(uint32_t address, uint32_t size, int kind)
{
    for (size_t i = 0; kind == 0 && i < trap_count; i++) {
        if (traps[i].kind == MK_TRAP_CODE && traps[i].span.address == address) {
            return true;
        }
    }
    return find_trap(address, size, kind) != NULL;
}

void mk_debug_before_access(uint32_t address, uint32_t size, int kind, uintptr_t return_address)
{
    const MkTrap *trap = passing_data ? NULL : find_trap(address, size, kind);

    /* An instruction that touches registers cannot be begun twice, so it is let finish. */
    if (trap != NULL && mk_memory_bytes(address, size) == NULL) {
        if (mk_machine.cpu->can_do_io) {
            sprung = (MkStop){.reason = MK_STOP_AFTER_TRAP, .trap = *trap};
            mk_run_interrupt();
        }
    } else if (trap != NULL) {
        sprung = (MkStop){.reason = MK_STOP_TRAP, .trap = *trap};
        mk_machine.cpu->exception_index = EXCP_DEBUG;
        cpu_loop_exit_restore(mk_machine.cpu, return_address);
    }
}

void mk_debug_after_write(uint32_t address, uint32_t size)
{
    const MkTrap *trap = find_trap(address, size, BP_MEM_WRITE);

    if (trap != NULL) {
        sprung = (MkStop){.reason = MK_STOP_AFTER_TRAP, .trap = *trap};
        mk_run_interrupt();
    }
}

/* An interrupt that the last instruction let in is taken now, as it would have been without the
 * stop. */
void mk_debug_note_breakpoint(void)
{
    near_breakpoint = true;
    mk_instruction_run(0);
}

void mk_debug_forget(void)
{
    sprung = (MkStop){.reason = MK_STOP_TIME};
    near_breakpoint = false;
}

static void look_for_breakpoint(void)
{
    uint32_t pc = mk_machine.cpu->cc->get_pc(mk_machine.cpu);

    for (size_t i = 0; i < trap_count && sprung.reason == MK_STOP_TIME; i++) {
        if (traps[i].kind == MK_TRAP_CODE && traps[i].span.address == pc) {
            sprung = (MkStop){.reason = MK_STOP_TRAP, .trap = traps[i]};
        }
    }
}

bool mk_debug_allow(const MkRunOrder *order, uint64_t *count, MkStop *stop)
{
    uint64_t next = mk_instruction_count() + 1;
    bool stepped = order->before != 0 && next >= order->before;

    if (QTAILQ_EMPTY(&mk_machine.cpu->breakpoints)) {
        insert_breakpoints(mk_machine.cpu);
    }
    if (stepped || sprung.reason != MK_STOP_TIME || near_breakpoint) {
        mk_instruction_run(0);
        if (mk_instruction_count() + 1 != next ||
            mk_sim_deadline(mk_machine.sim) <= mk_instruction_next_time()) {
            *count = 0; /* taking an interrupt has changed what comes next */
            return true;
        }
        if (near_breakpoint) {
            look_for_breakpoint();
        }
        if (stepped || sprung.reason != MK_STOP_TIME) {
            *stop = sprung.reason != MK_STOP_TIME ? sprung : (MkStop){.reason = MK_STOP_STEP};
            mk_debug_forget();
            return false;
        }
        near_breakpoint = false;
    }
    passing_code = next == order->passing_code;
    passing_data = next == order->passing_data;
    if (passing_code || passing_data) {
        *count = 1;
    } else if (order->before != 0) {
        *count = MIN(*count, order->before - next);
    }
    return true;
}
