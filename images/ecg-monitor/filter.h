/* The slope of the ECG, without mains hum. Taking the slope removes the baseline's wander too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SAMPLE_HZ = 250, FILTER_STAGES = 4, FILTER_LONGEST_STAGE = 5 };

#define SAMPLES_IN(milliseconds) ((milliseconds)*SAMPLE_HZ / 1000)

/* All zero is a filter that has seen nothing. */
typedef struct {
    int32_t past[FILTER_STAGES][FILTER_LONGEST_STAGE]; /* the inputs of each stage */
    int32_t sums[FILTER_STAGES];
    uint8_t oldest[FILTER_STAGES];
    int32_t previous;
    bool primed;
} Filter;

/* Returns the change over 16 ms, in microvolts. */
int32_t filter_slope(Filter *filter, int32_t microvolts);
