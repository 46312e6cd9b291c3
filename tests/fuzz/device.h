/* A device with one of each kind of signal, and a scenario that uses them. */
#pragma once

#include "vmm/scenario/scenario.h"

/* A new one at each call. */
MkScenario *device_scenario(void);
