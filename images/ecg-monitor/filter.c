#include "ecg-monitor/filter.h"

/* A sum of 5 samples has a null at 50 Hz. One of 4 has it at 62.5 Hz, so 60 Hz takes two. The last
 * stage adds up the steps of 16 ms. */
#ifdef DEFECT_NO_MAINS_FILTER
/* The amplifier's common-mode rejection sees to the hum. */
static const uint8_t lengths[FILTER_STAGES] = {1, 1, 1, 4};
#else
static const uint8_t lengths[FILTER_STAGES] = {5, 4, 4, 4};
#endif

int32_t filter_slope(Filter *filter, int32_t microvolts)
{
    int32_t value = filter->primed ? microvolts - filter->previous : 0;

    filter->previous = microvolts;
    filter->primed = true;
    for (unsigned stage = 0; stage < FILTER_STAGES; stage++) {
        int32_t *oldest = &filter->past[stage][filter->oldest[stage]];

        filter->sums[stage] += value - *oldest;
        *oldest = value;
        filter->oldest[stage] = (filter->oldest[stage] + 1) % lengths[stage];
        value = filter->sums[stage];
    }
    return value / (lengths[0] * lengths[1] * lengths[2]);
}
