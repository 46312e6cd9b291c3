/* Two lithium cells behind a divider of 3, and the charger's pin, which is low without mains. */
#pragma once

typedef enum { BATTERY_GOOD, BATTERY_LOW, BATTERY_EMPTY } BatteryState;

typedef struct {
    BatteryState state;     /* good on mains; without it, it only gets worse */
    unsigned worse_samples; /* in a row */
} Battery;

void battery_start(Battery *battery);

/* Call every 50 ms. */
void battery_sample(Battery *battery);
