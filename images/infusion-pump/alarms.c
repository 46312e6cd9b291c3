#include "infusion-pump/alarms.h"

#include "oximeter/console.h"

static const struct {
    const char *name;
    Priority priority;
} types[ALARM_COUNT] = {
    [ALARM_OCCLUSION] = {"occlusion", PRIORITY_HIGH},
    [ALARM_END_OF_INFUSION] = {"end-of-infusion", PRIORITY_MEDIUM},
    [ALARM_SENSOR] = {"sensor", PRIORITY_HIGH},
    [ALARM_MEMORY] = {"memory", PRIORITY_HIGH},
    [ALARM_SETTINGS_LOST] = {"settings-lost", PRIORITY_MEDIUM},
    [ALARM_INTERRUPTED] = {"interrupted", PRIORITY_HIGH},
    [ALARM_CLOCK] = {"clock", PRIORITY_HIGH},
    [ALARM_DOOR] = {"door", PRIORITY_HIGH},
    [ALARM_STUCK_KEY] = {"stuck-key", PRIORITY_HIGH},
    [ALARM_BATTERY_LOW] = {"battery-low", PRIORITY_MEDIUM},
    [ALARM_BATTERY_EMPTY] = {"battery-empty", PRIORITY_HIGH},
};

static void print_active(const Alarms *alarms, const char *word)
{
    for (Alarm alarm = 0; alarm < ALARM_COUNT; alarm++) {
        if (alarms->active[alarm]) {
            console_print("%s %s", word, types[alarm].name);
        }
    }
}

void alarms_raise(Alarms *alarms, Alarm alarm)
{
    if (!alarms->active[alarm]) {
        alarms->active[alarm] = true;
        console_print("ALARM %s", types[alarm].name);
    }
}

void alarms_withdraw(Alarms *alarms, Alarm alarm)
{
    if (alarms->active[alarm]) {
        alarms->active[alarm] = false;
        console_print("CLEAR %s", types[alarm].name);
    }
}

void alarms_acknowledge(Alarms *alarms)
{
    print_active(alarms, "CLEAR");
    *alarms = (Alarms){0};
}

void alarms_list(const Alarms *alarms)
{
    print_active(alarms, "ACTIVE");
}

Priority alarms_priority(const Alarms *alarms)
{
    Priority highest = PRIORITY_NONE;

    for (Alarm alarm = 0; alarm < ALARM_COUNT && highest != PRIORITY_HIGH; alarm++) {
        if (alarms->active[alarm]) {
            highest = types[alarm].priority;
        }
    }
    return highest;
}

bool alarms_forbid_delivery(const Alarms *alarms)
{
    for (Alarm alarm = 0; alarm < ALARM_COUNT; alarm++) {
        if (alarms->active[alarm] && alarm != ALARM_BATTERY_LOW) {
            return true;
        }
    }
    return false;
}
