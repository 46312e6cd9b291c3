/* The door that holds the line against the pump. Its switch grounds the pin while it is open. */
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned open_scans; /* in a row */
} Door;

void door_start(Door *door);

/* Call every 10 ms. */
void door_scan(Door *door);

/* Needs some scans in a row, so that a knock on the switch stops no infusion. */
bool door_is_open(const Door *door);
