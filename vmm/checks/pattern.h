/* Holds the pulses that were seen on a pin to a pattern. */
#pragma once

#include "vmm/checks/outcome.h"
#include "vmm/checks/pulses.h"
#include "vmm/scenario/pattern.h"

typedef struct {
    MkVerdict verdict; /* inconclusive if nothing was wrong, but no whole round was seen */
    MkTime time;       /* when a limit was broken */
    char *text;        /* which pulse or gap broke which limit, or what was lacking; or NULL */
} MkPatternVerdict;

/* How long before the step the pin's level has to be remembered. */
MkTime mk_pattern_look_back(const MkPattern *pattern);

/* Starts to find pulses as the pattern means them. */
void mk_pattern_begin(const MkPattern *pattern, MkPulses *pulses, const MkPinMeter *pin,
                      MkTime now);

/* The span may begin anywhere in the pattern. The caller frees the text. */
MkPatternVerdict mk_pattern_judge(const MkPattern *pattern, const MkPulses *pulses);
