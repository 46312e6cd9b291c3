/* Scenarios for a stock board, and what must hold for each of them. */
#pragma once

#include "tests/cli/puppet.h"

/* Runs s.yaml, with `device` inside the braces of its device. Returns its result.json. */
JsonObject *run_board(Desk *desk, int code, const char *device, const char *rest);

/* The last run repeats from power-on, and from each of these times, ended by NULL, both in the
 * process that took the snapshot and in one that finds it in the cache. */
void assert_replays_from(Desk *desk, const char *const *times);
