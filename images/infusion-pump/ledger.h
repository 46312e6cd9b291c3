/* The highest number that a command has had, in the EEPROM. */
#pragma once

#include <stdint.h>

/* NULL if the number is higher still, and has been recorded. Otherwise why the command must not be
 * obeyed. Takes 20 ms. */
const char *ledger_spend(uint32_t number);
