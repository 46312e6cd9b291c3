/* Finds QRS complexes, in the manner of Pan and Tompkins (1985): peaks of the averaged slope,
 * against a threshold between the recent beats and the recent noise, with a second look for a
 * missed beat. Times are in samples. */
#pragma once

#include "ecg-monitor/filter.h"

enum { QRS_WINDOW = SAMPLES_IN(80) };

typedef struct {
    int32_t height; /* 0 for none */
    uint32_t at;
    bool one_way; /* as a shift of the baseline is; a QRS complex turns back within the window */
} Peak;

/* All zero is a detector that has seen nothing. */
typedef struct {
    uint32_t now;
    int32_t window[QRS_WINDOW];
    int32_t sum, net; /* of the sizes in the window, and with their signs */
    unsigned oldest;
    Peak rising;   /* the highest point so far of the peak in hand */
    Peak rejected; /* the highest since the last beat */
    Peak beat;     /* the last */
    int32_t beat_level, noise_level;
    uint32_t usual_interval;
    bool learnt;
} Qrs;

/* Takes a sample of filter_slope. True if that reveals a beat, which was at `beat.at`. */
bool qrs_add(Qrs *qrs, int32_t slope);
