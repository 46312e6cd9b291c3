/* SPDX-License-Identifier: GPL-2.0-or-later */
/* QEMU's I2C and SPI masters on our buses. */
#include "vmm/qemu/boards/unit.h"

#include "hw/i2c/i2c.h"
#include "hw/i2c/imx_i2c.h"
#include "hw/ssi/ssi.h"

#include "device-models/sim/note.h"

MK_DIVERTED(i2c_start_transfer);
MK_DIVERTED(i2c_send);
MK_DIVERTED(i2c_recv);
MK_DIVERTED(i2c_end_transfer);
MK_DIVERTED(i2c_bus_busy);
MK_DIVERTED(ssi_transfer);

static MkUnit *master_of(void *bus)
{
    return mk_unit_around(((BusState *)bus)->parent);
}

/* I2C. QEMU's calls return 0 for an acknowledgement. */

typedef struct {
    MkI2cBus *bus;
    bool *busy;
} I2c;

/* The bus judges each step for its faults. None that holds a line can be given to these boards. */
static MkI2cBus *take_step(I2CBus *theirs, MkI2cStep step)
{
    MkI2cBus *bus = ((I2c *)master_of(theirs)->wiring)->bus;

    if (mk_i2c_has_faults(bus)) {
        mk_i2c_held_until(bus, step);
    }
    return bus;
}

int mk_diverted_i2c_start_transfer(I2CBus *bus, uint8_t address, bool reads)
{
    MkI2cBus *ours = take_step(bus, MK_I2C_ADDRESS);
    bool acknowledged = mk_i2c_address(ours, address << 1 | reads);

    *((I2c *)master_of(bus)->wiring)->busy = acknowledged;
    if (!acknowledged) {
        mk_i2c_stop(ours); /* QEMU's masters do not say when they do */
    }
    return !acknowledged;
}

int mk_diverted_i2c_send(I2CBus *bus, uint8_t byte)
{
    return !mk_i2c_write(take_step(bus, MK_I2C_SENDING), byte);
}

uint8_t mk_diverted_i2c_recv(I2CBus *bus)
{
    return mk_i2c_read(take_step(bus, MK_I2C_RECEIVING), true);
}

static void stop_i2c(MkUnit *unit)
{
    const I2c *i2c = unit->wiring;

    *i2c->busy = false;
    mk_i2c_stop(i2c->bus);
}

/* The i.MX's master says this before a repeated start too. */
void mk_diverted_i2c_end_transfer(I2CBus *bus)
{
    MkUnit *unit = master_of(bus);
    uint32_t restart = I2CR_MSTA | I2CR_RSTA;

    if (!mk_unit_is(unit, TYPE_IMX_I2C) || (IMX_I2C(unit->device)->i2cr & restart) != restart) {
        stop_i2c(unit);
    }
}

int mk_diverted_i2c_bus_busy(I2CBus *bus)
{
    return *((I2c *)master_of(bus)->wiring)->busy;
}

static void prepare_i2c(MkUnit *unit)
{
    I2c *i2c = unit->wiring = g_new(I2c, 1);

    i2c->bus = mk_board_i2c(mk_machine.board, unit->row->name);
    i2c->busy = mk_sim_state(mk_machine.sim, sizeof *i2c->busy);
}

const MkBridge mk_i2c_bridge = {.prepare = prepare_i2c, .reset = stop_i2c};

/* SPI. QEMU passes only the frame on, so its format comes from the master's registers. */

enum { PL022_CR0 = 0x00, PL022_CPSR = 0x10, ECSPI_CONREG = 0x08, ECSPI_CONFIGREG = 0x0C };
enum { ECSPI_ROOT_HERTZ = 60000000 };

static MkSpiFormat pl022_format(const MkUnit *unit)
{
    uint32_t control = mk_unit_read(unit, PL022_CR0);
    uint32_t divider = mk_unit_read(unit, PL022_CPSR) * (extract32(control, 8, 8) + 1);

    return (MkSpiFormat){.hertz = mk_clocks_hertz() / MAX(divider, 2),
                         .mode = extract32(control, 6, 1) * 2 + extract32(control, 7, 1),
                         .bits = extract32(control, 0, 4) + 1};
}

static MkSpiFormat ecspi_format(const MkUnit *unit)
{
    uint32_t control = mk_unit_read(unit, ECSPI_CONREG);
    uint32_t setup = mk_unit_read(unit, ECSPI_CONFIGREG) >> extract32(control, 18, 2);

    return (MkSpiFormat){.hertz = ECSPI_ROOT_HERTZ / (extract32(control, 12, 4) + 1) >>
                                  extract32(control, 8, 4),
                         .mode = extract32(setup, 4, 1) * 2 + extract32(setup, 0, 1),
                         .bits = 8};
}

uint32_t mk_diverted_ssi_transfer(SSIBus *bus, uint32_t frame)
{
    const MkUnit *unit = master_of(bus);
    MkSpiFormat format = mk_unit_is(unit, "pl022") ? pl022_format(unit) : ecspi_format(unit);

    if (format.bits != 8 && format.bits != 16) {
        mk_note(mk_machine.sim, MK_NOTE_UNMODELLED_WRITE, "%s with frames of %u bits",
                unit->row->name, format.bits);
        return UINT16_MAX;
    }
    return mk_spi_exchange(unit->wiring, &format, extract32(frame, 0, format.bits));
}

static void prepare_spi(MkUnit *unit)
{
    unit->wiring = mk_board_spi(mk_machine.board, unit->row->name);
}

const MkBridge mk_spi_bridge = {.prepare = prepare_spi};
