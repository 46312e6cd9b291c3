/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the emulator does with each message. */
#include "vmm/qemu/adapter.h"

#include "device-models/sim/note.h"
#include "vmm/confinement/drill.h"
#include "vmm/qemu/boards/boards.h"
#include "vmm/qemu/coverage.h"

static void serve_command(const MkMessage *message)
{
    const MkCommand *command = message->data;

    if (command->kind >= MK_COMMAND_KINDS || command->time != mk_sim_now(mk_machine.sim)) {
        mk_link_fail("a command is unknown, or is for another time");
    }
    mk_command_apply(command);
    /* Leave nothing half done, so that it makes no difference whether a stop comes between this
     * command and the next. */
    mk_run(&(MkRunOrder){.until = command->time});
}

static void serve_flash(const MkMessage *message)
{
    if (mk_runs_linux(mk_machine.type)) {
        mk_linux_load(message->data, message->size);
    } else {
        mk_memory_load_flash(message->data, message->size);
    }
}

static void serve_tap(const MkMessage *message G_GNUC_UNUSED)
{
    mk_board_tap(mk_machine.board);
}

static void serve_run(const MkMessage *message)
{
    MkStop stop = mk_run(message->data);

    mk_coverage_settle();
    mk_link_send(MK_MESSAGE_STOPPED, &stop, sizeof stop);
}

static void serve_variable(const MkMessage *message)
{
    mk_variables_add(message->data);
}

static void serve_registers(const MkMessage *message)
{
    MkRegisters registers = mk_registers_get();

    mk_link_send(message->type, &registers, sizeof registers);
}

static void serve_read(const MkMessage *message)
{
    const MkMemorySpan *span = message->data;
    g_autofree void *bytes = g_malloc(span->size);

    mk_link_send(message->type, bytes,
                 mk_memory_peek(span->address, bytes, span->size) ? span->size : 0);
}

static void serve_idle_parts(const MkMessage *message)
{
    MkFlagSet idle = {{0}};

    for (guint i = 0; i < mk_machine.parts->len; i++) {
        if (mk_part_is_idle(g_ptr_array_index(mk_machine.parts, i))) {
            mk_flag_add(&idle, i);
        }
    }
    mk_link_send(message->type, &idle, sizeof idle);
}

static void serve_version(const MkMessage *message)
{
    mk_link_send(message->type, QEMU_VERSION, strlen(QEMU_VERSION));
}

static void serve_save(const MkMessage *message)
{
    const GByteArray *snapshot = mk_snapshot_take();

    mk_link_send(message->type, snapshot->data, snapshot->len);
}

static void serve_restore(const MkMessage *message)
{
    mk_snapshot_restore(message->data, message->size);
}

static void serve_traps(const MkMessage *message)
{
    mk_debug_set_traps(message->data, message->size / sizeof(MkTrap));
}

static void serve_set_registers(const MkMessage *message)
{
    mk_registers_set(message->data);
}

static void serve_set_memory(const MkMessage *message)
{
    const uint32_t *address = message->data;
    size_t size = message->size - sizeof *address;

    if (!mk_memory_write(*address, address + 1, size)) {
        address_space_write(mk_machine.cpu->as, *address, MEMTXATTRS_UNSPECIFIED, address + 1,
                            size);
    }
    mk_debug_forget();
}

static void serve_notes(const MkMessage *message)
{
    size_t count = 0;
    const MkNote *notes = mk_notes(mk_machine.sim, &count);

    mk_link_send(message->type, notes, count * sizeof *notes);
}

static void serve_digest(const MkMessage *message)
{
    MkDigest digest = *mk_board_digest(mk_machine.board);

    mk_registers_digest(&digest);
    mk_memory_digest(&digest);
    mk_link_send(message->type, digest.link, sizeof digest.link);
}

static void serve_drill(const MkMessage *message)
{
    mk_drill(message->data, message->size);
}

static const struct {
    void (*serve)(const MkMessage *message);
    size_t least_size;
} requests[MK_MESSAGE_TYPES] = {
    [MK_MESSAGE_PIN] = {mk_wire_pin, sizeof(MkPinSetup)},
    [MK_MESSAGE_UART] = {mk_wire_uart, sizeof(MkUartSetup)},
    [MK_MESSAGE_PART] = {mk_wire_part, sizeof(MkPartSetup)},
    [MK_MESSAGE_RECORDING] = {mk_wire_recording, sizeof(MkRecordingSetup)},
    [MK_MESSAGE_PHY] = {mk_wire_phy, sizeof(MkPhySetup)},
    [MK_MESSAGE_TAP] = {serve_tap, 0},
    [MK_MESSAGE_FLASH] = {serve_flash, 0},
    [MK_MESSAGE_COMMAND] = {serve_command, sizeof(MkCommand)},
    [MK_MESSAGE_RUN] = {serve_run, sizeof(MkRunOrder)},
    [MK_MESSAGE_VARIABLE] = {serve_variable, sizeof(MkVariableSetup)},
    [MK_MESSAGE_REGISTERS] = {serve_registers, 0},
    [MK_MESSAGE_READ] = {serve_read, sizeof(MkMemorySpan)},
    [MK_MESSAGE_DISPLAY] = {mk_serve_display, sizeof(uint32_t)},
    [MK_MESSAGE_IDLE_PARTS] = {serve_idle_parts, 0},
    [MK_MESSAGE_VERSION] = {serve_version, 0},
    [MK_MESSAGE_SAVE] = {serve_save, 0},
    [MK_MESSAGE_RESTORE] = {serve_restore, 0},
    [MK_MESSAGE_TRAPS] = {serve_traps, 0},
    [MK_MESSAGE_SET_REGISTERS] = {serve_set_registers, sizeof(MkRegisters)},
    [MK_MESSAGE_SET_MEMORY] = {serve_set_memory, sizeof(uint32_t)},
    [MK_MESSAGE_NOTES] = {serve_notes, 0},
    [MK_MESSAGE_DIGEST] = {serve_digest, 0},
    [MK_MESSAGE_DRILL] = {serve_drill, 0},
    [MK_MESSAGE_COVER] = {mk_serve_cover, sizeof(uint32_t)},
    [MK_MESSAGE_COVERAGE] = {mk_serve_coverage, 0},
    [MK_MESSAGE_COMPARISONS] = {mk_serve_comparisons, 0},
};

void mk_request_serve(const MkMessage *message)
{
    if (message->type >= MK_MESSAGE_TYPES || requests[message->type].serve == NULL ||
        message->size < requests[message->type].least_size) {
        mk_link_fail("it is not from the same build as manikin");
    }
    requests[message->type].serve(message);
}
