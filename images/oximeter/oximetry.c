#include "oximeter/oximetry.h"

#include <math.h>
#include <string.h>

#ifdef DEFECT_GUESSES
#define LEAST_CORRELATION 0.9f
#else
/* Motion is alike in both lights, so it biases the ratio while it hardly spoils the correlation. */
#define LEAST_CORRELATION 0.993f
#endif
#define LEAST_STRENGTH 0.0002f
#define INTERVAL_TOLERANCE 0.2f /* a share of the median */
#define RATIO_TOLERANCE 0.08f
#define STRENGTH_TOLERANCE                                                                         \
    0.2f /* a share of the median; motion adds to some beats and not others */
#define LARGEST_SPO2_ERROR 0.7f /* standard error, in % */

/* The curve has its top at the first, and reaches 0 just past the second. */
#define FULL_RATIO 0.337f
#define HIGHEST_RATIO 1.8f

enum {
    AGREEING_BEATS = 5,
    /* 30 to 240 bpm, and room for the variation from beat to beat. */
    LOWEST_BPM = 28,
    HIGHEST_BPM = 250,
    HOLD_SAMPLES = 3 * SAMPLE_HZ,
};

void oximetry_restart(Oximetry *oximetry)
{
    memset(oximetry, 0, sizeof *oximetry);
}

static bool is_clean(const Beat *beat)
{
    return beat->correlation >= LEAST_CORRELATION && beat->strength >= LEAST_STRENGTH &&
           beat->ratio <= HIGHEST_RATIO;
}

static void insert_sorted(float *values, unsigned count, float value)
{
    for (; count > 0 && values[count - 1] > value; count--) {
        values[count] = values[count - 1];
    }
    values[count] = value;
}

static float median(const float *sorted, unsigned count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

static bool agree(const float *values, unsigned count, float centre, float tolerance)
{
    unsigned near = 0;

    for (unsigned i = 0; i < count; i++) {
        near += fabsf(values[i] - centre) <= tolerance;
    }
    return near >= AGREEING_BEATS;
}

/* Maxim's calibration curve for the MAX30102. */
static float saturation(float ratio)
{
    float r = ratio < FULL_RATIO ? FULL_RATIO : ratio;

    return 94.845f + 30.354f * r - 45.060f * r * r;
}

static void estimate(Oximetry *oximetry)
{
    float intervals[OXIMETRY_BEATS], ratios[OXIMETRY_BEATS], errors[OXIMETRY_BEATS];
    float strengths[OXIMETRY_BEATS];
    unsigned count = 0;

    for (unsigned i = 0; i < OXIMETRY_BEATS; i++) {
        const Beat *beat = &oximetry->beats[i];

        if (is_clean(beat)) {
            insert_sorted(intervals, count, beat->interval_s);
            insert_sorted(ratios, count, beat->ratio);
            insert_sorted(errors, count, beat->ratio_error);
            insert_sorted(strengths, count, beat->strength);
            count++;
        }
    }
    if (count < AGREEING_BEATS) {
        return;
    }

    float interval = median(intervals, count), ratio = median(ratios, count);
    float strength = median(strengths, count);
    int bpm = (int)(60 / interval + 0.5f);
    /* The curve is steep at a low saturation, so the same noise does more harm there. */
    float spo2_error = saturation(ratio) - saturation(ratio + median(errors, count) / sqrtf(count));
    bool sure = spo2_error <= LARGEST_SPO2_ERROR &&
                agree(intervals, count, interval, INTERVAL_TOLERANCE * interval) &&
                agree(strengths, count, strength, STRENGTH_TOLERANCE * strength) &&
                agree(ratios, count, ratio, RATIO_TOLERANCE);

#ifdef DEFECT_GUESSES
    /* Users complain of blank readings, and the median sees to odd beats. */
    sure = true;
#endif
    if (sure && bpm >= LOWEST_BPM && bpm <= HIGHEST_BPM) {
        oximetry->pulse_bpm = bpm;
        oximetry->spo2_percent = (int)(saturation(ratio) + 0.5f);
        oximetry->samples_left = HOLD_SAMPLES;
        oximetry->found = true;
    }
}

void oximetry_add(Oximetry *oximetry, Sample sample)
{
    Beat beat;

    if (oximetry->samples_left > 0) {
        oximetry->samples_left--;
    }
    if (!beats_add(&oximetry->detector, sample, &beat)) {
        return;
    }
    /* The beats from before a pause say nothing of the patient after it. */
    if (beat.interval_s * SAMPLE_HZ > HOLD_SAMPLES) {
        memset(oximetry->beats, 0, sizeof oximetry->beats);
        return;
    }
    oximetry->beats[oximetry->next] = beat;
    oximetry->next = (oximetry->next + 1) % OXIMETRY_BEATS;
    if (is_clean(&beat)) {
        estimate(oximetry);
    }
}

void oximetry_result(const Oximetry *oximetry, Vitals *vitals)
{
    bool current = oximetry->samples_left > 0;

    vitals->spo2_percent = current ? oximetry->spo2_percent : UNKNOWN;
    vitals->pulse_bpm = current ? oximetry->pulse_bpm : UNKNOWN;
}
