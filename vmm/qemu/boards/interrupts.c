/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From devices to the core: interrupt lines, which several may share, and the watchdog's reset. */
#include "vmm/qemu/boards/unit.h"

#include "hw/intc/arm_gic.h"
#include "hw/irq.h"
#include "sysemu/watchdog.h"

MK_DIVERTED(watchdog_perform_action);

enum { LINES = MK_STOCK_NMI + 1, SOURCES = 8 };

static uint8_t *raised; /* for each line, a bit for each of its sources */
static uint8_t source_counts[LINES];
static DeviceState *controller; /* a GIC, or NULL for the core's own NVIC */

void mk_interrupts_install(void)
{
    raised = mk_sim_state(mk_machine.sim, LINES);
}

static void set_sources(unsigned line, uint8_t sources)
{
    bool level = sources != 0;
    bool changes = level != (raised[line] != 0);

    raised[line] = sources;
    if (!changes || mk_machine.peeking) {
        return;
    }
    if (controller != NULL) {
        qemu_set_irq(qdev_get_gpio_in(controller, (int)line), level);
    } else if (line == MK_STOCK_NMI) {
        mk_core_callbacks.set_nmi(NULL, level);
    } else {
        mk_core_callbacks.set_interrupt(NULL, line, level);
    }
}

static void set_source(void *context G_GNUC_UNUSED, int number, int level)
{
    unsigned line = number / SOURCES;

    set_sources(line,
                deposit32(raised[line], number % SOURCES, 1, level != 0 && mk_stock_has_power()));
}

qemu_irq mk_interrupt_source(unsigned line)
{
    assert(source_counts[line] < SOURCES);
    return qemu_allocate_irq(set_source, NULL, (int)(line * SOURCES + source_counts[line]++));
}

void mk_interrupts_reset(void)
{
    for (unsigned line = 0; line < LINES; line++) {
        set_sources(line, 0);
    }
}

void mk_diverted_watchdog_perform_action(void)
{
    mk_core_callbacks.request_reset(NULL, MK_RESET_WATCHDOG);
}

/* The private interrupts come after the shared ones. Their numbers are the Cortex-A7's. */
static void connect_controller(MkUnit *unit)
{
    static const int timers[] = {
        [GTIMER_PHYS] = 30, [GTIMER_VIRT] = 27, [GTIMER_HYP] = 26, [GTIMER_SEC] = 29};
    DeviceState *core = DEVICE(mk_machine.cpu);

    controller = unit->device;
    sysbus_connect_irq(SYS_BUS_DEVICE(controller), 0, qdev_get_gpio_in(core, ARM_CPU_IRQ));
    sysbus_connect_irq(SYS_BUS_DEVICE(controller), 1, qdev_get_gpio_in(core, ARM_CPU_FIQ));
    for (size_t i = 0; i < G_N_ELEMENTS(timers); i++) {
        qdev_connect_gpio_out(
            core, (int)i,
            qdev_get_gpio_in(controller, (int)mk_machine.type->interrupt_count + timers[i]));
    }
}

const MkBridge mk_interrupts_bridge = {.connect = connect_controller};
