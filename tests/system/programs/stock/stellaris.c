#include "board.h"

#include <string.h>

enum { WATCHDOG = 0x40000000, PORT_D = 0x40007000, SPI = 0x40008000, UART = 0x4000C000 };
enum { I2C = 0x40020000, TIMER = 0x40030000, ETHERNET = 0x40048000, RCC = 0x400FE060 };
enum { SELECT = 1, LIGHT = 2, KEY = 4, RUN = 1, START = 2, STOP = 4, ERROR = 2 };

const uint32_t board_hertz = 50000000, board_watchdog = WATCHDOG;

unsigned board_start(void)
{
    REGISTER(RCC) = (REGISTER(RCC) & ~(0xFU << 23)) | 3 << 23;
    REGISTER(UART + 0x30) = 0x301;
    REGISTER(TIMER + 4) = 2;
    REGISTER(TIMER + 0x28) = board_hertz / 100;
    REGISTER(TIMER + 0x18) = 1;
    REGISTER(TIMER + 0xC) = 1;
    REGISTER(PORT_D + 0x400) = SELECT | LIGHT;
    board_select(false);
    REGISTER(I2C + 0x20) = 0x10;
    REGISTER(ETHERNET + 0xC) = 7;
    REGISTER(ETHERNET + 8) = 1;
    return 19;
}

void board_clear_timer(void)
{
    REGISTER(TIMER + 0x24) = 1;
}

void board_start_watchdog(void)
{
    REGISTER(WATCHDOG) = board_hertz / 100;
    REGISTER(WATCHDOG + 8) = 3;
}

void board_put(char character)
{
    REGISTER(UART) = character;
}

int board_get(void)
{
    return REGISTER(UART + 0x18) & 0x10 ? -1 : (int)(REGISTER(UART) & 0xFF);
}

void board_light(bool on)
{
    REGISTER(PORT_D + 4 * LIGHT) = on ? LIGHT : 0;
}

bool board_key(void)
{
    return REGISTER(PORT_D + 4 * KEY) != 0;
}

int board_temperature(void)
{
    REGISTER(I2C) = TMP117 << 1 | 1;
    REGISTER(I2C + 4) = START | RUN;
    if (REGISTER(I2C + 4) & ERROR) {
        return -1;
    }

    int value = (int)REGISTER(I2C + 8) << 8;
    REGISTER(I2C + 4) = RUN | STOP;
    return value | (int)REGISTER(I2C + 8);
}

void board_select(bool selected)
{
    REGISTER(PORT_D + 4 * SELECT) = selected ? 0 : SELECT;
}

uint8_t board_exchange(uint8_t byte)
{
    return pl022_exchange(SPI, byte);
}

bool board_has_link(void)
{
    return true;
}

/* The FIFO starts with the size of what follows the header. */
void board_send(const uint8_t *frame, size_t size)
{
    REGISTER(ETHERNET + 0x10) = (size - 14) | frame[0] << 16 | (uint32_t)frame[1] << 24;
    for (size_t i = 2; i < size; i += 4) {
        uint32_t word;

        memcpy(&word, frame + i, sizeof word);
        REGISTER(ETHERNET + 0x10) = word;
    }
    REGISTER(ETHERNET + 0x38) = 1;
}

size_t board_receive(uint32_t words[FRAME_WORDS], const uint8_t **frame)
{
    if (REGISTER(ETHERNET + 0x34) == 0) {
        return 0;
    }
    words[0] = REGISTER(ETHERNET + 0x10);

    size_t size = words[0] & 0x7FF;
    for (size_t i = 1; i < (size + 3) / 4; i++) {
        words[i] = REGISTER(ETHERNET + 0x10);
    }
    *frame = (const uint8_t *)words + 2;
    return size - 6;
}
