/* What an init system would do, since the gateway is the only process. */
#pragma once

#include <stdbool.h>

/* Mounts, loads the kernel's modules, names the I2C parts to it, and brings the network up. */
void system_start(void);

void system_set_alarm(bool on);
