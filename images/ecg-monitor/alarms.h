/* Which alarms are on. */
#pragma once

#include "ecg-monitor/lead.h"
#include "oximeter/buzzer.h"

typedef enum {
    ALARM_ASYSTOLE,
    ALARM_VENTRICULAR,
    ALARM_BRADY,
    ALARM_TACHY,
    ALARM_LEAD_OFF,
    ALARM_NO_DATA,
    ALARM_ARTEFACT,
    ALARM_COUNT,
} Alarm;

/* All zero has none on. */
typedef struct {
    bool active[ALARM_COUNT];
    uint32_t agreed_at[ALARM_COUNT]; /* when its condition last agreed with `active` */
} Alarms;

/* Reports each change on the console. Returns the highest priority of those that are on. */
Priority alarms_update(Alarms *alarms, const Lead *lead);
