/* The date, in seconds of UTC since 1970. It comes from the network and may step either way, so
 * lengths of time are measured with calendar_uptime. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char text[24];
} DateText;

/* Milliseconds since the reset, which never wrap. Call it at least once in 49 days. */
uint64_t calendar_uptime(void);

/* Reports the first setting, and each step of over a second, on the console. */
void calendar_set(uint32_t seconds, uint32_t milliseconds);
bool calendar_is_set(void);

/* The date at that uptime, by the latest setting. */
uint32_t calendar_date_at(uint64_t uptime);

/* The date now, by whichever setting since the reset makes it latest. It never goes back. */
uint32_t calendar_latest_date(void);

/* As 20250101000000. */
DateText calendar_format(uint32_t date);
