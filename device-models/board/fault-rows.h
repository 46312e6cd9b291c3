/* What the files that hold the rows of the catalogue of faults share. */
#pragma once

#include "device-models/board/fault-catalogue.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LAST_WORD(...) ((int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)) - 1)

/* The first word is the default. */
#define CHOICE(key, about, ...)                                                                    \
    {                                                                                              \
        key, MK_PARAMETER_CHOICE, "", 0, 0, LAST_WORD(__VA_ARGS__), 0, LAST_WORD(__VA_ARGS__),     \
            about, .choices = WORDS(__VA_ARGS__)                                                   \
    }

/* The figures are the default, the limits, and the usual range. */
#define NUMBER(key, in, about, ...)                                                                \
    {                                                                                              \
        key, MK_PARAMETER_NUMBER, in, __VA_ARGS__, .summary = (about)                              \
    }
#define WHOLE(key, about, ...)                                                                     \
    {                                                                                              \
        key, MK_PARAMETER_WHOLE, "", __VA_ARGS__, .summary = (about)                               \
    }

#define DIRECTION(usual)                                                                           \
    {                                                                                              \
        "direction", MK_PARAMETER_CHOICE, "", usual, 0, MK_BOTH_WAYS, 0, MK_BOTH_WAYS,             \
            "which way it strikes", .choices = WORDS("to-device", "from-device", "both")           \
    }

enum { DAY = 86400, YEAR = 365 * DAY };

/* From MK_BOARD_FAULTS on. */
extern const MkFaultType mk_network_fault_types[MK_FAULT_COUNT - MK_BOARD_FAULTS];
