/* Finds the pulses on a pin over a span of time. */
#pragma once

#include "vmm/trace/pin-meter.h"

typedef struct {
    MkTime start, end;
    gboolean cut_start, cut_end;        /* it began before the span, or outlasts it */
    double lowest_hertz, highest_hertz; /* of its tone; 0 if it has none */
} MkSeenPulse;

typedef struct {
    MkTime start, end;
    MkTime still_since; /* the pin's last edge before the span, or as far back as was looked */
    GArray *pulses;     /* MkSeenPulse */

    const MkPinMeter *pin;
    MkTime hold;
    gboolean active, waving, open;
    MkTime last_rise;
} MkPulses;

/* With `hold` 0, a pulse is the time for which the pin is active. Otherwise it is a tone: a timer's
 * wave, or edges at most `hold` apart. The pin's level must be remembered for `look_back`. */
void mk_pulses_begin(MkPulses *pulses, const MkPinMeter *pin, MkTime now, MkTime hold,
                     MkTime look_back);

/* Call it at the span's start, at each of the pin's events, and at the end. */
void mk_pulses_look(MkPulses *pulses, MkTime now);

void mk_pulses_clear(MkPulses *pulses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MkPulses, mk_pulses_clear)
