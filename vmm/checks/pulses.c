#include "vmm/checks/pulses.h"

void mk_pulses_begin(MkPulses *pulses, const MkPinMeter *pin, MkTime now, MkTime hold,
                     MkTime look_back)
{
    *pulses = (MkPulses){.start = now,
                         .end = now,
                         .still_since = now - look_back,
                         .pulses = g_array_new(FALSE, FALSE, sizeof(MkSeenPulse)),
                         .pin = pin,
                         .hold = hold,
                         .last_rise = -1};

    MkTime first = MAX(now - look_back, 0);
    for (MkTime time = first; time < now;) {
        MkValue value = mk_signals_value(pin->signals, pin->level, time);

        if (time > first && (value.number != 0) != pulses->active) {
            pulses->still_since = time;
        }
        pulses->active = value.number != 0;
        time = value.until;
    }
}

void mk_pulses_clear(MkPulses *pulses)
{
    g_clear_pointer(&pulses->pulses, g_array_unref);
}

static MkSeenPulse *latest(const MkPulses *pulses)
{
    return &g_array_index(pulses->pulses, MkSeenPulse, pulses->pulses->len - 1);
}

static void note_pitch(MkSeenPulse *pulse, double hertz)
{
    pulse->lowest_hertz = pulse->lowest_hertz > 0 ? MIN(pulse->lowest_hertz, hertz) : hertz;
    pulse->highest_hertz = MAX(pulse->highest_hertz, hertz);
}

static void open_pulse(MkPulses *pulses, MkTime now, gboolean cut)
{
    MkSeenPulse pulse = {.start = now, .end = now, .cut_start = cut};

    g_array_append_val(pulses->pulses, pulse);
    pulses->open = TRUE;
    pulses->last_rise = -1;
}

static void follow_level(MkPulses *pulses, MkTime now)
{
    if (!pulses->open && pulses->pin->active) {
        open_pulse(pulses, now, pulses->active);
    }
    if (pulses->open) {
        latest(pulses)->end = now;
        latest(pulses)->cut_end = pulses->open = pulses->pin->active;
    }
}

/* A tone by hand may stop at either level, so only its edges count. */
static void follow_tone(MkPulses *pulses, MkTime now)
{
    const MkPinMeter *pin = pulses->pin;
    double hertz = pin->waving ? mk_signals_value(pin->signals, pin->frequency, now).number : 0;
    gboolean waving = hertz >= MK_WAVE_EDGE_LIMIT_HERTZ;
    gboolean edge = pin->active != pulses->active;

    if (pulses->open && !pulses->waving && now - latest(pulses)->end > pulses->hold) {
        latest(pulses)->cut_end = pulses->open = FALSE;
    }
    if (!pulses->open && (waving || edge)) {
        gboolean sounded = now - pulses->still_since <= pulses->hold;

        open_pulse(pulses, now, sounded || (now == pulses->start && pulses->active));
    }
    if (waving || edge || pulses->waving) {
        latest(pulses)->end = now;
        latest(pulses)->cut_end = TRUE;
    }
    if (waving) {
        note_pitch(latest(pulses), hertz);
        pulses->last_rise = -1;
    } else if (edge && pin->active) {
        if (pulses->last_rise >= 0 && now > pulses->last_rise) {
            note_pitch(latest(pulses), (double)MK_SECOND / (double)(now - pulses->last_rise));
        }
        pulses->last_rise = now;
    }
    pulses->waving = waving;
}

void mk_pulses_look(MkPulses *pulses, MkTime now)
{
    (pulses->hold > 0 ? follow_tone : follow_level)(pulses, now);
    pulses->active = pulses->pin->active;
    pulses->end = now;
}
