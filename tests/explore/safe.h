/* Scenarios for tests/system/programs/safe.c. */
#pragma once

#include "tests/cli/puppet.h"

#define SAFE_DEVICE                                                                                \
    "manikin: 1\n"                                                                                 \
    "device:\n"                                                                                    \
    "  chip: stm32f407\n"                                                                          \
    "  firmware: " PROGRAM("safe") "\n"                                                            \
                                   "  uarts: {console: usart2}\n"                                  \
                                   "  pins: {key: {pin: PA0, active: low}, led: PA5}\n"            \
                                   "  parts: {skin: {model: tmp117, bus: i2c1}}\n"

/* Writes s.yaml. */
static inline void write_safe(Desk *desk, const char *rest)
{
    desk_write(desk, "s.yaml", desk_format(desk, SAFE_DEVICE "%s\n", rest));
}

static inline const char *steps_in(Desk *desk, const char *path)
{
    return strstr(desk_read(desk, path), "\nsteps:\n") + strlen("\nsteps:\n");
}
