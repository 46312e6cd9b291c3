/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The faults that reach past the board: those of the supply, and flipped bits in the chip's memory.
 */
#include "vmm/qemu/adapter.h"

#include "exec/exec-all.h"

#include "device-models/board/fault.h"

enum { WIDE = 4 };
enum { LOWEST_WIDE_OPCODE = 0xE800 }; /* the first halfword of a 32-bit instruction */

typedef struct {
    bool failed;
    MkSupplyFailure failure;
} Supply;

static Supply *supply;

/* QEMU's watchpoints are no part of a snapshot, so these follow the board. */
static uint32_t watched[MK_FAULT_SLOTS];
static CPUWatchpoint *watchpoints[MK_FAULT_SLOTS];
static size_t watched_count;

static void report_supply(bool on)
{
    mk_run_report_event(NULL, &(MkEvent){mk_sim_now(mk_machine.sim), MK_EVENT_SUPPLY, 0, on, 0});
}

static bool fail_supply(void *context G_GNUC_UNUSED, MkSupplyFailure failure)
{
    if (!mk_core_has_power()) {
        return false;
    }
    *supply = (Supply){true, failure};
    report_supply(false);
    if (failure == MK_SUPPLY_CUT) {
        mk_core_power(false);
    } else {
        mk_core_hold(true);
        mk_board_power(mk_machine.board, failure == MK_SUPPLY_SAGS);
    }
    return true;
}

static void restore_supply(void *context G_GNUC_UNUSED)
{
    if (!supply->failed) {
        return;
    }
    supply->failed = false;
    report_supply(true);
    if (supply->failure == MK_SUPPLY_CUT) {
        mk_core_power(true);
    } else {
        mk_board_power(mk_machine.board, true);
        mk_core_hold(false);
    }
}

void mk_supply_switch(bool on)
{
    if (supply->failed && supply->failure != MK_SUPPLY_CUT) {
        mk_board_power(mk_machine.board, true);
        mk_core_hold(false);
    }
    supply->failed = false;
    mk_core_power(on);
}

static void flip(void *context G_GNUC_UNUSED, uint32_t address, uint8_t bits)
{
    uint8_t byte = *mk_memory_bytes(address, 1) ^ bits;
    size_t count = watched_count;

    watched_count = 0; /* this write mends no earlier flip */
    mk_memory_write(address, &byte, 1);
    watched_count = count;
}

void mk_faults_install(void)
{
    const MkChipType *type = mk_machine.type;

    supply = mk_sim_state(mk_machine.sim, sizeof *supply);
    mk_board_set_host(mk_machine.board,
                      &(MkFaultHost){NULL, fail_supply, restore_supply, flip, type->ram[0].base,
                                     type->ram[0].size, type->flash.base, type->flash.size,
                                     mk_firmware_heeds});
}

void mk_flips_watch(void)
{
    uint32_t wanted[MK_FAULT_SLOTS];
    size_t count = mk_memory_flips(mk_machine.board, wanted);

    for (size_t i = 0; i < count; i++) {
        /* Code is seen to run when it is translated. */
        if (wanted[i] - mk_machine.type->flash.base < mk_machine.type->flash.size) {
            tb_flush(mk_machine.cpu);
        }
    }
    if (count == watched_count && memcmp(wanted, watched, count * sizeof *wanted) == 0) {
        return;
    }
    while (watched_count > 0) {
        cpu_watchpoint_remove_by_ref(mk_machine.cpu, watchpoints[--watched_count]);
    }
    for (; watched_count < count; watched_count++) {
        watched[watched_count] = wanted[watched_count];
        cpu_watchpoint_insert(mk_machine.cpu, wanted[watched_count], 1, BP_MEM_ACCESS,
                              &watchpoints[watched_count]);
    }
}

bool mk_flips_include(uint32_t address, uint32_t size)
{
    for (size_t i = 0; i < watched_count; i++) {
        if (watched[i] - mk_memory_unalias(address) < size) {
            return true;
        }
    }
    return false;
}

void mk_flips_note_access(uint32_t address, uint32_t size, bool writes)
{
    if (watched_count > 0) {
        mk_memory_accessed(mk_machine.board, address, size, writes);
    }
}

/* The instruction before a flipped one ends its block, so that one is translated only when its turn
 * has come. */
bool mk_flips_note_code(uint32_t pc)
{
    const uint8_t *code = watched_count > 0 ? mk_memory_bytes(mk_memory_unalias(pc), 2) : NULL;

    if (code == NULL) {
        return false;
    }

    uint32_t size = lduw_le_p(code) >= LOWEST_WIDE_OPCODE ? WIDE : WIDE / 2;
    if (mk_flips_include(pc, size)) {
        mk_run_enter_models();
        mk_flips_note_access(mk_memory_unalias(pc), size, false);
    }
    return mk_flips_include(pc + size, WIDE);
}
