#include "ecg-monitor/rhythm.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_INTERVALS = 3,
    MOST_DOUBTFUL_INTERVALS = 2, /* those on each side of one odd beat */
    ASYSTOLE = SAMPLES_IN(4000),
    /* A ventricular rhythm never rests on the baseline, while narrow complexes leave it flat for
     * most of the time. So its median slope is a large part of its steepest. */
    RESTLESS_PERCENT = 24,
    RESTLESS_MICROVOLTS = 30,
    DECIDING_BLOCKS = 3,
};

static bool is_restless(const int32_t *slopes)
{
    int32_t steepest = 0;
    unsigned steep = 0;

    for (unsigned i = 0; i < RHYTHM_BLOCK; i++) {
        steepest = slopes[i] > steepest ? slopes[i] : steepest;
    }
    for (unsigned i = 0; i < RHYTHM_BLOCK; i++) {
        steep += slopes[i] * 100 > steepest * RESTLESS_PERCENT && slopes[i] > RESTLESS_MICROVOLTS;
    }
    return steep > RHYTHM_BLOCK / 2;
}

/* The count goes up and down, so that one odd second neither starts nor ends the finding. */
static void judge_block(Rhythm *rhythm)
{
    if (is_restless(rhythm->slopes)) {
        rhythm->restless_blocks += rhythm->restless_blocks < DECIDING_BLOCKS;
    } else {
        rhythm->restless_blocks -= rhythm->restless_blocks > 0;
    }
    if (rhythm->restless_blocks == DECIDING_BLOCKS) {
        rhythm->ventricular = true;
    } else if (rhythm->restless_blocks == 0 && rhythm->ventricular) {
        rhythm->ventricular = false;
        rhythm->beat_count = 0;
    }
}

void rhythm_add(Rhythm *rhythm, int32_t microvolts)
{
    int32_t slope = filter_slope(&rhythm->filter, microvolts);
    bool beat = qrs_add(&rhythm->qrs, slope);

    rhythm->slopes[rhythm->slope_count++] = abs(slope);
    if (rhythm->slope_count == RHYTHM_BLOCK) {
        rhythm->slope_count = 0;
        judge_block(rhythm);
    }
    if (beat) {
        memmove(rhythm->beats + 1, rhythm->beats, RHYTHM_INTERVALS * sizeof *rhythm->beats);
        rhythm->beats[0] = rhythm->qrs.beat;
        rhythm->beat_count += rhythm->beat_count <= RHYTHM_INTERVALS;
        rhythm->quiet_samples = 0;
        /* A lone beat does not end an asystole. */
        rhythm->asystole &= rhythm->beat_count <= FEWEST_INTERVALS;
    } else if (rhythm->qrs.learnt && ++rhythm->quiet_samples == ASYSTOLE) {
        rhythm->asystole = true;
        rhythm->beat_count = 0;
    }
}

static uint32_t interval_at(const Rhythm *rhythm, unsigned index)
{
    return rhythm->beats[index].at - rhythm->beats[index + 1].at;
}

/* Whether each interval is within an eighth of the mean. */
static bool is_regular(const Rhythm *rhythm, unsigned intervals, uint32_t span)
{
    for (unsigned i = 0; i < intervals; i++) {
        uint32_t scaled = interval_at(rhythm, i) * intervals;

        if (scaled < span - span / 8 || scaled > span + span / 8) {
            return false;
        }
    }
    return true;
}

typedef struct {
    unsigned sound, doubtful;
    uint32_t span; /* of the sound ones */
} Intervals;

/* The wide complexes of a ventricular rhythm go one way too. */
static Intervals sort_intervals(const Rhythm *rhythm)
{
    Intervals intervals = {0};

    for (unsigned i = 0; i + 1 < rhythm->beat_count; i++) {
        if (!rhythm->ventricular && (rhythm->beats[i].one_way || rhythm->beats[i + 1].one_way)) {
            intervals.doubtful++;
        } else {
            intervals.sound++;
            intervals.span += interval_at(rhythm, i);
        }
    }
    return intervals;
}

bool rhythm_is_disturbed(const Rhythm *rhythm)
{
    return sort_intervals(rhythm).doubtful > MOST_DOUBTFUL_INTERVALS;
}

int rhythm_rate(const Rhythm *rhythm)
{
    Intervals intervals = sort_intervals(rhythm);

    if (rhythm->asystole) {
        return 0;
    }
    if (intervals.sound < FEWEST_INTERVALS || intervals.doubtful > MOST_DOUBTFUL_INTERVALS ||
        (rhythm->ventricular && !is_regular(rhythm, intervals.sound, intervals.span))) {
        return RATE_UNKNOWN;
    }
    return (60 * SAMPLE_HZ * intervals.sound + intervals.span / 2) / intervals.span;
}
