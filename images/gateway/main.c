/* A bedside gateway. Each second it measures, shows what it has on the console, and reports the
 * skin's temperature. Without that temperature it lights the alarm. */
#include "gateway/reporter.h"
#include "gateway/sensors.h"
#include "gateway/system.h"

#include <math.h>
#include <stdio.h>

enum { TICKS_A_SECOND = 10, TICK_NANOSECONDS = 1000000000 / TICKS_A_SECOND };

static void show(const char *name, double value)
{
    if (isnan(value)) {
        printf(" %s=--", name);
    } else {
        printf(" %s=%.2f", name, value);
    }
}

static void measure(time_t now, unsigned bed)
{
    double skin = sensors_skin();

#ifdef DEFECT_STALE_VALUE
    static double last = NAN;
    last = skin = isnan(skin) ? last : skin;
#endif
    system_set_alarm(isnan(skin));
    reporter_add(now, bed, skin);
    printf("bed=%u", bed);
    show("skin", skin);
    show("forehead", sensors_forehead());
    show("airway", sensors_airway());
    putchar('\n');
}

int main(void)
{
    setlinebuf(stdout);
    system_start();

    unsigned bed = sensors_bed();
    puts("gateway ready");
    for (time_t second = time(NULL) + 1;; second++) {
        for (long tick = 0; tick < TICKS_A_SECOND; tick++) {
            struct timespec due = {second, tick * TICK_NANOSECONDS};

            clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &due, NULL);
            if (tick == 0) {
                measure(second, bed);
            }
            reporter_serve();
        }
    }
}
