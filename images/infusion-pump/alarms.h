/* Which alarms are on. Each stays on until it is acknowledged or withdrawn. */
#pragma once

#include <stdbool.h>

#include "oximeter/buzzer.h"

typedef enum {
    ALARM_OCCLUSION,
    ALARM_END_OF_INFUSION,
    ALARM_SENSOR,
    ALARM_MEMORY,
    ALARM_SETTINGS_LOST,
    ALARM_INTERRUPTED,
    ALARM_CLOCK,
    ALARM_DOOR,
    ALARM_STUCK_KEY,
    ALARM_BATTERY_LOW,
    ALARM_BATTERY_EMPTY,
    ALARM_COUNT,
} Alarm;

/* All zero is none. */
typedef struct {
    bool active[ALARM_COUNT];
} Alarms;

/* These report on the console. */
void alarms_raise(Alarms *alarms, Alarm alarm);
void alarms_withdraw(Alarms *alarms, Alarm alarm);
void alarms_acknowledge(Alarms *alarms);
void alarms_list(const Alarms *alarms);

/* The highest of those that are on. */
Priority alarms_priority(const Alarms *alarms);

/* Whether one is on that is more than a warning. */
bool alarms_forbid_delivery(const Alarms *alarms);
