/* The infusion: its programme, when the motor may run, and what stops it. */
#pragma once

#include "infusion-pump/alarms.h"
#include "infusion-pump/battery.h"
#include "infusion-pump/door.h"
#include "infusion-pump/pressure.h"
#include "infusion-pump/store.h"

enum { MOST_RATE_TENTHS = 9999, MOST_VOLUME_TENTHS = 99999 };

typedef struct {
    Programme programme;
    Store store;
    Pressure pressure;
    Door door;
    Battery battery;
    Alarms alarms;
    bool occlusion_reported, battery_reported, door_was_shut;
    uint32_t saved_at, sampled_at;
} Infusion;

/* Loads the programme. The motor never starts by itself. */
void infusion_start(Infusion *infusion);

/* Call every 10 ms. */
void infusion_service(Infusion *infusion);

/* Only while it is stopped. A new volume begins a new infusion. */
void infusion_set_rate(Infusion *infusion, uint32_t tenths);
void infusion_set_volume(Infusion *infusion, uint32_t tenths);

/* Says on the console why it refuses. */
void infusion_run(Infusion *infusion);

/* The stop key: stops the motor if it runs, and otherwise acknowledges the alarms. */
void infusion_stop(Infusion *infusion);

/* Stopped, with no alarm on. */
bool infusion_is_idle(const Infusion *infusion);
