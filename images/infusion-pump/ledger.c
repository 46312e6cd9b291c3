#include "infusion-pump/ledger.h"

#include <stdbool.h>
#include <stddef.h>

#include "infusion-pump/eeprom.h"

/* Both copies are written before a command is obeyed. So if a power cut tears one, or a bit of one
 * flips, the other still covers every command that was. */
enum { FIRST_PAGE = 32, COPIES = 2 };

typedef struct {
    uint32_t number, inverse;
} Copy;

static bool read_highest(uint32_t *highest)
{
    bool known = false;

    *highest = 0;
    for (unsigned i = 0; i < COPIES; i++) {
        Copy copy;

        if (!eeprom_read(FIRST_PAGE + i, &copy, sizeof copy)) {
            return false;
        }
        if (copy.number == ~copy.inverse) {
            *highest = copy.number > *highest ? copy.number : *highest;
            known = true;
        } else if (i == COPIES - 1 && copy.number == UINT32_MAX && copy.inverse == UINT32_MAX) {
            known = true; /* it is blank, so no command was ever obeyed */
        }
    }
    return known;
}

const char *ledger_spend(uint32_t number)
{
    const Copy copy = {number, ~number};
    uint32_t highest;

    if (!read_highest(&highest)) {
        return "memory";
    }
#ifdef DEFECT_OBEYS_REPLAY
    /* The server may have begun again from 1 while the pump was off. */
    static bool heard;

    highest = heard ? highest : 0;
    heard = true;
#endif
    if (number <= highest) {
        return "replayed";
    }
    for (unsigned i = 0; i < COPIES; i++) {
        if (!eeprom_write(FIRST_PAGE + i, &copy, sizeof copy)) {
            return "memory";
        }
    }
    return NULL;
}
