#include "ecg-monitor/qrs.h"

#include <stdlib.h>

enum {
    LEARNING = SAMPLES_IN(2200), /* holds a beat even at 30 bpm */
#ifdef DEFECT_ADULTS_ONLY
    REFRACTORY = SAMPLES_IN(420), /* past the T wave, which is then never counted */
#else
    REFRACTORY = SAMPLES_IN(180),
#endif
    T_WAVE_END = SAMPLES_IN(400),
    PAUSE = SAMPLES_IN(2200),
#ifdef DEFECT_COUNTS_MOTION
    ONE_WAY_PERCENT = 200, /* only a heart is that steep */
#else
    ONE_WAY_PERCENT = 75,
#endif
#ifdef DEFECT_NO_FLOOR
    /* The threshold follows the signal, however small that is. */
    FLOOR_MICROVOLTS = 1,
#else
    /* What a QRS complex of about 0.2 mV gives. Anything less is not a beat. */
    FLOOR_MICROVOLTS = 50,
#endif
};

static int32_t threshold(const Qrs *qrs)
{
    return qrs->noise_level + (qrs->beat_level - qrs->noise_level) * 2 / 5;
}

static bool accept(Qrs *qrs, Peak peak)
{
    uint32_t interval = peak.at - qrs->beat.at;

    /* One artefact must not lift the threshold above the beats. */
    int32_t height = peak.height < 2 * qrs->beat_level ? peak.height : 2 * qrs->beat_level;

    qrs->usual_interval = (3 * qrs->usual_interval + (interval < PAUSE ? interval : PAUSE)) / 4;
    qrs->beat_level += (height - qrs->beat_level) / 4;
    qrs->beat = peak;
    qrs->rejected = (Peak){0};
    return true;
}

static bool judge(Qrs *qrs, Peak peak)
{
    bool t_wave = peak.at - qrs->beat.at < T_WAVE_END && peak.height < qrs->beat.height / 2;
    bool possible = !t_wave && peak.height >= FLOOR_MICROVOLTS;

    if (possible && peak.height > threshold(qrs)) {
        return accept(qrs, peak);
    }
    qrs->noise_level += (peak.height - qrs->noise_level) / 8;
    if (possible && peak.height > qrs->rejected.height) {
        qrs->rejected = peak;
    }
    return false;
}

static bool look_back(Qrs *qrs)
{
    uint32_t waited = qrs->now - qrs->beat.at;

    /* The beats may have shrunk, as when an electrode is moved. */
    if (waited > PAUSE && waited % SAMPLES_IN(200) == 0) {
        qrs->beat_level -= (qrs->beat_level - FLOOR_MICROVOLTS) / 4;
    }
    return waited > qrs->usual_interval * 5 / 3 + REFRACTORY &&
           qrs->rejected.height > threshold(qrs) * 2 / 3 &&
           qrs->rejected.height > qrs->noise_level * 3 / 2 && accept(qrs, qrs->rejected);
}

bool qrs_add(Qrs *qrs, int32_t slope)
{
    int32_t before = qrs->sum;

    qrs->sum += abs(slope) - abs(qrs->window[qrs->oldest]);
    qrs->net += slope - qrs->window[qrs->oldest];
    qrs->window[qrs->oldest] = slope;
    qrs->oldest = (qrs->oldest + 1) % QRS_WINDOW;
    qrs->now++;

    Peak point = {qrs->sum / QRS_WINDOW, qrs->now,
                  abs(qrs->net) > qrs->sum / 100 * ONE_WAY_PERCENT};

    if (!qrs->learnt) {
        if (point.height > qrs->beat_level) {
            qrs->beat_level = point.height;
        }
        if (point.height > qrs->beat_level * 2 / 3) {
            qrs->beat = (Peak){.height = qrs->beat_level, .at = qrs->now};
        }
        qrs->usual_interval = PAUSE;
        qrs->learnt = qrs->now == LEARNING;
        return false;
    }
    if (qrs->sum > before && point.height > qrs->rising.height) {
        qrs->rising = point;
    } else if (qrs->rising.height > 0 && qrs->now - qrs->rising.at >= REFRACTORY) {
        Peak peak = qrs->rising;

        qrs->rising = (Peak){0};
        return judge(qrs, peak);
    }
    return look_back(qrs);
}
