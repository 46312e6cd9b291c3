/* What the heart is doing: its rate, a standstill, or a ventricular rhythm. */
#pragma once

#include "ecg-monitor/qrs.h"

enum { RATE_UNKNOWN = -1, RHYTHM_INTERVALS = 8, RHYTHM_BLOCK = SAMPLE_HZ };

/* All zero starts afresh. */
typedef struct {
    bool asystole;
    bool ventricular; /* fibrillation or tachycardia */

    Filter filter;
    Qrs qrs;
    Peak beats[RHYTHM_INTERVALS + 1]; /* the latest first */
    unsigned beat_count;
    uint32_t quiet_samples;
    int32_t slopes[RHYTHM_BLOCK];
    unsigned slope_count, restless_blocks;
} Rhythm;

void rhythm_add(Rhythm *rhythm, int32_t microvolts);

/* Whether too many of the recent beats may be artefacts, as of a patient who moves. */
bool rhythm_is_disturbed(const Rhythm *rhythm);

/* In bpm: 0 in asystole, and RATE_UNKNOWN at first, in fibrillation, and while it is disturbed. */
int rhythm_rate(const Rhythm *rhythm);
