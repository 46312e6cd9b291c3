/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which jumps may go straight to a block in another page, with no look-up on the way. */
#include "vmm/qemu/adapter.h"

#include "exec/exec-all.h"

#include "vmm/qemu/hooks.h"

static bool ever_protected;

/* A block serves for its memory's own address and for the boot alias, so both ends of the jump have
 * to lie in one memory. A Cortex-A may map any page anew. */
bool mk_hook_may_chain(uint64_t from, uint64_t to)
{
    uint32_t first = MIN(from, to);
    uint32_t size = MAX(from, to) - first + 1;

    return mk_machine.armv7m != NULL && !ever_protected &&
           QTAILQ_EMPTY(&mk_machine.cpu->breakpoints) &&
           mk_memory_bytes(mk_memory_unalias(first), size) != NULL;
}

void mk_chaining_heed_protection(void)
{
    if (!ever_protected && mk_memory_is_protected()) {
        ever_protected = true;
        tb_flush(mk_machine.cpu);
    }
}
