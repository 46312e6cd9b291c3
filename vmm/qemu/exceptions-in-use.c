/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The exceptions at which the NVIC has to look: the core's own, and each interrupt that was ever
 * enabled. One too many changes nothing, so the list only grows and is in no snapshot. */
#include "vmm/qemu/adapter.h"

#include "vmm/qemu/hooks.h"

enum { NVIC_ISER = 0x100, NVIC_ISER_SIZE = 0x40 };

static bool in_use[NVIC_MAX_VECTORS] = {
    [ARMV7M_EXCP_NMI] = true,   [ARMV7M_EXCP_HARD] = true,   [ARMV7M_EXCP_MEM] = true,
    [ARMV7M_EXCP_BUS] = true,   [ARMV7M_EXCP_USAGE] = true,  [ARMV7M_EXCP_SVC] = true,
    [ARMV7M_EXCP_DEBUG] = true, [ARMV7M_EXCP_PENDSV] = true, [ARMV7M_EXCP_SYSTICK] = true,
};
static uint16_t list[NVIC_MAX_VECTORS];

const uint16_t *mk_hook_exceptions_in_use(void)
{
    return list;
}

void mk_exceptions_review(void)
{
    const NVICState *nvic = &mk_machine.armv7m->nvic;
    size_t count = 0;

    for (unsigned i = 1; i < nvic->num_irq; i++) {
        in_use[i] |= nvic->vectors[i].enabled || nvic->vectors[i].active;
        if (in_use[i]) {
            list[count++] = i;
        }
    }
}

void mk_exceptions_foresee_write(uint64_t offset, uint64_t value)
{
    bool grown = false;

    for (; offset - NVIC_ISER < NVIC_ISER_SIZE && value != 0; value &= value - 1) {
        size_t exception = NVIC_INTERNAL_VECTORS + 8 * (offset - NVIC_ISER) + ctz64(value);

        if (exception < NVIC_MAX_VECTORS && !in_use[exception]) {
            grown = in_use[exception] = true;
        }
    }
    if (grown) {
        mk_exceptions_review();
    }
}
