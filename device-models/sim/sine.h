/* A sine that is the same on every host, as libm's is not. */
#pragma once

#include <glib.h>
#include <math.h>

/* Of an angle in whole turns, by its series. Good to 1e-7. */
static inline double mk_sine(double turns)
{
    double phase = turns - floor(turns);
    double folded = phase < 0.25 ? phase : phase < 0.75 ? 0.5 - phase : phase - 1;
    double angle = 2 * G_PI * folded, sum = 1;

    for (int power = 11; power > 1; power -= 2) {
        sum = 1 - sum * angle * angle / (power * (power - 1));
    }
    return angle * sum;
}
