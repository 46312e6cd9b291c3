/* What the program needs of a board. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

enum { TMP117 = 0x48, FRAME_WORDS = 512 };

extern const uint32_t board_hertz, board_watchdog;

/* Also starts a timer with a period of 10 ms, and returns its interrupt line. */
unsigned board_start(void);
void board_clear_timer(void);
void board_start_watchdog(void);

void board_put(char character);
int board_get(void); /* or -1 */

void board_light(bool on);
bool board_key(void);

/* The TMP117's first register, or -1. */
int board_temperature(void);

void board_select(bool selected);
uint8_t board_exchange(uint8_t byte);

bool board_has_link(void);
void board_send(const uint8_t *frame, size_t size);

/* Returns the size, or 0, and where in `words` the frame starts. */
size_t board_receive(uint32_t words[FRAME_WORDS], const uint8_t **frame);

/* Both boards have a PL022. */
static inline uint8_t pl022_exchange(uint32_t base, uint8_t byte)
{
    REGISTER(base) = 7;
    REGISTER(base + 0x10) = 2;
    REGISTER(base + 4) = 2;
    REGISTER(base + 8) = byte;
    return REGISTER(base + 8);
}
