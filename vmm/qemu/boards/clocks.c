/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What devices need from the rest of their chip: clocks, and randomness from the run's seed. */
#include "vmm/qemu/boards/unit.h"

#include "hw/misc/mps2-scc.h"
#include "hw/qdev-clock.h"
#include "hw/timer/imx_epit.h"
#include "hw/timer/imx_gpt.h"
#include "qemu/guest-random.h"

#include "device-models/sim/random.h"

MK_DIVERTED(qemu_guest_getrandom_nofail);

static Clock *system_clock;
static DeviceState *clock_module; /* an i.MX's */
static MkRandom *noise;

static void keep(Clock *clock)
{
    mk_devices_keep(&clock->period, sizeof clock->period);
}

uint32_t mk_clocks_hertz(void)
{
    return system_clock != NULL ? clock_get_hz(system_clock) : mk_machine.type->stock->hertz;
}

void mk_clocks_feed(const MkUnit *unit)
{
    Object *device = OBJECT(unit->device);

    if (noise == NULL) {
        noise = mk_sim_state(mk_machine.sim, sizeof *noise);
        *noise = mk_random_stream(mk_sim_seed(mk_machine.sim), "the chip's generator");
    }
    if (unit->row->clock != NULL) {
        if (system_clock == NULL) {
            system_clock = clock_new(qdev_get_machine(), "system");
            clock_set_hz(system_clock, mk_machine.type->stock->hertz);
        }
        qdev_connect_clock_in(unit->device, unit->row->clock, system_clock);
        keep(qdev_get_clock_in(unit->device, unit->row->clock));
    } else if (object_dynamic_cast(device, TYPE_IMX7_GPT) != NULL) {
        ((IMXGPTState *)device)->ccm = IMX_CCM(clock_module);
    } else if (object_dynamic_cast(device, TYPE_IMX_EPIT) != NULL) {
        IMX_EPIT(device)->ccm = IMX_CCM(clock_module);
    }
}

void mk_diverted_qemu_guest_getrandom_nofail(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = mk_random_next(noise);
    }
}

static void connect_source(MkUnit *unit)
{
    if (object_dynamic_cast(OBJECT(unit->device), TYPE_IMX_CCM) != NULL) {
        clock_module = unit->device;
    } else if (mk_unit_is(unit, TYPE_MPS2_SCC)) {
        MPS2SCC *controller = MPS2_SCC(unit->device);

        mk_devices_keep(controller->oscclk, controller->num_oscclk * sizeof *controller->oscclk);
    } else {
        system_clock = qdev_get_clock_out(unit->device, "SYSCLK");
        keep(system_clock);
    }
}

static void follow_source(MkUnit *unit G_GNUC_UNUSED, MkAccess *access)
{
    if (access->writes) {
        mk_stock_set_clock(mk_clocks_hertz());
    }
}

const MkBridge mk_clocks_bridge = {.connect = connect_source, .accessed = follow_source};
