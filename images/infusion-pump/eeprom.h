/* Records of up to a page in a 24C256. Each call makes three attempts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool eeprom_read(unsigned page, void *record, size_t size);

/* Takes 8 ms. True once the record has been read back. */
bool eeprom_write(unsigned page, const void *record, size_t size);
