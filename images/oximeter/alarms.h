/* Which alarms are on, their limits, and the silence. */
#pragma once

#include "oximeter/buzzer.h"
#include "oximeter/probe.h"

typedef enum {
    ALARM_LOW_SPO2,
    ALARM_LOW_PULSE,
    ALARM_HIGH_PULSE,
    ALARM_NO_PULSE,
    ALARM_PROBE_OFF,
    ALARM_THERMOMETER_OFF,
    ALARM_LINK_LOST,
    ALARM_COUNT,
    ALARM_LIMITS = ALARM_HIGH_PULSE + 1, /* the first ones have a limit */
} Alarm;

typedef struct {
    const char *name;
    Priority priority;
    uint32_t delay_ms; /* that its condition must last */
    int default_limit, lowest_limit, highest_limit;
} AlarmType;

extern const AlarmType alarm_types[ALARM_COUNT];

typedef struct {
    int limits[ALARM_LIMITS];
    bool active[ALARM_COUNT];
    uint32_t absent_at[ALARM_COUNT]; /* when its condition was last false */
    bool silenced;
    uint32_t silenced_at;
    bool linked; /* a station relies on the console */
    uint32_t pinged_at;
} Alarms;

void alarms_start(Alarms *alarms);

/* Reports each change on the console. */
void alarms_update(Alarms *alarms, const Vitals *vitals, const Probe *probe);

/* Refuses a value out of range, and one that would make the pulse limits cross. */
bool alarms_set_limit(Alarms *alarms, Alarm alarm, long value);

/* A station says that it is there, and must go on saying so; or that it is leaving. */
void alarms_set_link(Alarms *alarms, bool linked);

/* Does nothing while no alarm is on. */
void alarms_toggle_silence(Alarms *alarms);

/* The highest of those that are on, silenced or not. */
Priority alarms_priority(const Alarms *alarms);
