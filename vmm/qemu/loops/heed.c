/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a bit of the register that the core is reading matters. What follows the read is gone
 * through on paper with either value of the bit. It does not matter if the two come to the same. */
#include "vmm/qemu/loops/pass.h"

#include "exec/exec-all.h"

enum { LONGEST_LOOK = 200 }; /* in instructions */

static bool is_peripheral(uint32_t address)
{
    return address >> 29 == 2; /* ARMv7-M's third region of 512 MiB */
}

static bool is_same_value(MkRange a, MkRange b)
{
    return a.low == b.low && a.width == 0 && b.width == 0;
}

/* What a function has left below the stack pointer is gone. */
static bool is_dead(const MkPass *pass, const MkCell *cell, uint32_t deepest)
{
    return cell->address >= deepest && cell->address < pass->slots[MK_REGISTER_SP].low;
}

static bool are_alike(const MkPass *one, const MkPass *other, uint32_t deepest)
{
    bool alike = one->cell_count == other->cell_count;

    for (unsigned slot = 0; alike && slot < MK_CORE_SLOTS; slot++) {
        alike = is_same_value(one->slots[slot], other->slots[slot]);
    }
    for (unsigned i = 0; alike && i < one->cell_count; i++) {
        const MkCell *cell = &one->cells[i];

        alike = cell->address == other->cells[i].address &&
                (is_same_value(cell->value, other->cells[i].value) || is_dead(one, cell, deepest));
    }
    return alike;
}

bool mk_firmware_heeds(void *context G_GNUC_UNUSED, uint32_t word, uint32_t bit)
{
    static MkPass passes[2];
    uint64_t start[TARGET_INSN_START_WORDS]; /* the place in its page, and the IT state */
    MkSite sites[2];

    if (mk_machine.peeking ||
        !cpu_unwind_state_data(mk_machine.cpu, mk_machine.cpu->mem_io_pc, start)) {
        return true;
    }

    uint32_t pc = (mk_machine.env->regs[MK_REGISTER_PC] & TARGET_PAGE_MASK) | start[0];
    uint32_t deepest = UINT32_MAX;
    for (unsigned i = 0; i < 2; i++) {
        mk_pass_begin_at_read(&passes[i], pc, start[1], word ^ i * bit);
        sites[i] = passes[i].anchor;
    }
    for (unsigned count = 0; count < LONGEST_LOOK; count++) {
        if (!mk_pass_step(&passes[0], &sites[0]) || !mk_pass_step(&passes[1], &sites[1]) ||
            !is_peripheral(passes[0].given.address) || sites[0].pc != sites[1].pc) {
            return true;
        }
        deepest = MIN(deepest, passes[0].slots[MK_REGISTER_SP].low);
        if (are_alike(&passes[0], &passes[1], deepest)) {
            return false;
        }
    }
    return true;
}
