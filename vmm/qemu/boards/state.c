/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of QEMU's devices. Their structures hold pointers, which differ between processes but
 * never change. So a snapshot holds each structure XOR what it was at the start, in which all
 * pointers are 0. That misses no field, as a device's own list for migration may. */
#include "vmm/qemu/boards/unit.h"

#include "hw/ptimer.h"
#include "migration/vmstate.h"
#include "qemu/fifo8.h"

MK_DIVERTED(ptimer_init);
MK_ORIGINAL(ptimer_init);
MK_DIVERTED(fifo8_create);

typedef struct {
    uint8_t *bytes;
    size_t size;
} Block;

static GArray *blocks;
static size_t total;
static uint8_t *at_start;

void mk_devices_keep(void *bytes, size_t size)
{
    blocks = blocks != NULL ? blocks : g_array_new(FALSE, FALSE, sizeof(Block));
    g_array_append_vals(blocks, &(Block){bytes, size}, 1);
    total += size;
}

/* Its structure is private, but its list for migration tells how far the changing part goes. */
ptimer_state *mk_diverted_ptimer_init(ptimer_cb callback, void *context, uint8_t policy)
{
    ptimer_state *timer = mk_original_ptimer_init(callback, context, policy);
    size_t size = 0;

    for (const VMStateField *field = vmstate_ptimer.fields; field->name != NULL; field++) {
        size = MAX(size, field->flags & VMS_POINTER ? 0 : field->offset + field->size);
    }
    mk_devices_keep(timer, size);
    return timer;
}

void mk_diverted_fifo8_create(Fifo8 *fifo, uint32_t capacity)
{
    *fifo = (Fifo8){.data = mk_sim_state(mk_machine.sim, capacity), .capacity = capacity};
}

static uint8_t *gather(void)
{
    GByteArray *all = g_byte_array_sized_new(total);

    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = &g_array_index(blocks, Block, i);

        g_byte_array_append(all, block->bytes, block->size);
    }
    return g_byte_array_free(all, FALSE);
}

static void scatter(const uint8_t *all)
{
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = &g_array_index(blocks, Block, i);

        memcpy(block->bytes, all, block->size);
        all += block->size;
    }
}

/* The first call comes after QEMU's own reset, and before the power is first switched on. */
static const uint8_t *start(void)
{
    at_start = at_start != NULL ? at_start : gather();
    return at_start;
}

static void toggle(uint8_t *all)
{
    const uint8_t *first = start();

    for (size_t i = 0; i < total; i++) {
        all[i] ^= first[i];
    }
}

void mk_devices_renew(void)
{
    scatter(start());
}

void mk_devices_undo(void (*work)(void *context), void *context)
{
    g_autofree uint8_t *before = gather();

    work(context);
    scatter(before);
}

void mk_devices_visit(MkPieceVisitor visit, void *context)
{
    g_autofree uint8_t *all = gather();

    toggle(all);
    if (visit(context, all, total)) {
        toggle(all);
        scatter(all);
    }
}
