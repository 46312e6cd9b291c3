/* Sixteen keys in a matrix, debounced: rows on PE0 to PE3, columns on PE4 to PE7. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The digits are their own numbers. */
typedef enum {
    KEY_POINT = 10,
    KEY_ENTER,
    KEY_RATE,
    KEY_VOLUME,
    KEY_START,
    KEY_STOP,
    KEY_NONE,
} Key;

/* Sets of keys, with a bit for each. */
typedef struct {
    uint32_t down, seen;
    unsigned scans; /* in a row that gave `seen` */
    uint32_t held;  /* the keys that have been down for `held_scans` */
    unsigned held_scans;
} Keypad;

void keypad_start(Keypad *keypad);

/* Call every 10 ms. Gives each press once. A key that is stuck from the start is never
 * pressed, and while several are down only KEY_STOP counts. */
Key keypad_service(Keypad *keypad);

/* Whether a key has been down for 5 s. */
bool keypad_is_stuck(const Keypad *keypad);
