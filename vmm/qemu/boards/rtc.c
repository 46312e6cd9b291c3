/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The real-time clock in the i.MX6UL's SNVS, which QEMU 7.2 lacks, with the registers that Linux's
 * rtc-snvs.c uses. It has a battery, and shows the start of 2025 when the run begins. Left out:
 * calibration, tamper detection, the power key and the switch of the supply. */
#include "vmm/qemu/boards/unit.h"

#include "hw/irq.h"

#include "device-models/board/fault.h"

enum { LPCR = 0x38, LPSR = 0x4C, LPSRTCMR = 0x50, LPSRTCLR = 0x54, LPTAR = 0x58 };
enum { LPCR_SRTC_ENV = 1, LPCR_LPTA_EN = 2, LPSR_LPTA = 1 };
enum { FRACTION_BITS = 15, COUNTER_BITS = 47, FIRST_SECOND = 1735689600 };

typedef struct {
    MkClock clock;
    uint32_t control, status, alarm;
} State;

static State *state;
static MkTimer *alarm_timer;
static qemu_irq interrupt;

static uint64_t counter(void)
{
    return extract64(mk_clock_cycles(&state->clock, mk_sim_now(mk_machine.sim)), 0, COUNTER_BITS);
}

static void set_counter(uint64_t ticks)
{
    state->clock = (MkClock){mk_sim_now(mk_machine.sim), extract64(ticks, 0, COUNTER_BITS),
                             state->clock.hertz};
}

static void update(void)
{
    uint64_t due = (uint64_t)state->alarm << FRACTION_BITS;
    bool armed = state->control & LPCR_LPTA_EN;

    mk_clock_set_rate(&state->clock, mk_sim_now(mk_machine.sim),
                      state->control & LPCR_SRTC_ENV ? 1 << FRACTION_BITS : 0);
    mk_timer_set(alarm_timer,
                 armed && due > counter() ? mk_clock_time_of(&state->clock, due) : MK_NEVER);
    qemu_set_irq(interrupt, armed && state->status & LPSR_LPTA);
}

static void ring(void *context G_GNUC_UNUSED)
{
    state->status |= LPSR_LPTA;
    qemu_set_irq(interrupt, 1);
}

static void step(void *context G_GNUC_UNUSED, int64_t seconds)
{
    set_counter(counter() + ((uint64_t)seconds << FRACTION_BITS));
    update();
}

static uint32_t read_register(uint32_t offset)
{
    switch (offset) {
    case LPCR:
        return state->control;
    case LPSR:
        return state->status;
    case LPSRTCMR:
        return counter() >> 32;
    case LPSRTCLR:
        return counter();
    case LPTAR:
        return state->alarm;
    default:
        return 0;
    }
}

static void write_register(uint32_t offset, uint32_t value)
{
    if (offset == LPCR) {
        state->control = value;
    } else if (offset == LPSR) {
        state->status &= ~value;
    } else if (offset == LPTAR) {
        state->alarm = value;
    } else if ((offset == LPSRTCMR || offset == LPSRTCLR) && !(state->control & LPCR_SRTC_ENV)) {
        set_counter(deposit64(counter(), offset == LPSRTCMR ? 32 : 0, 32, value));
    }
    update();
}

static void follow_access(MkUnit *unit G_GNUC_UNUSED, MkAccess *access)
{
    if (access->offset == LPSRTCMR) {
        mk_calendar_accessed(mk_machine.board, access->writes);
    }
    if (access->writes) {
        write_register(access->offset, access->value);
    } else {
        access->value = read_register(access->offset);
    }
}

static void reset(MkUnit *unit G_GNUC_UNUSED)
{
    update();
}

static void connect_clock(MkUnit *unit)
{
    state = mk_sim_state(mk_machine.sim, sizeof *state);
    *state = (State){{0, (uint64_t)FIRST_SECOND << FRACTION_BITS, 1 << FRACTION_BITS},
                     .control = LPCR_SRTC_ENV};
    alarm_timer = mk_timer_new(mk_machine.sim, ring, NULL);
    interrupt = mk_interrupt_source(unit->row->lines[0]);
    mk_calendar_listen(mk_machine.board, step, NULL);
}

const MkBridge mk_rtc_bridge = {
    .connect = connect_clock, .accessed = follow_access, .reset = reset};
