#include "board.h"

#include <string.h>

#ifndef ETHERNET
#define ETHERNET 0x40200000
#endif

enum { TIMER = 0x40000000, UART = 0x40004000, WATCHDOG = 0x40008000, SPI = 0x40026000 };
enum { FPGAIO = 0x40028000, I2C = 0x40029000, SCL = 1, SDA = 2, SHIELD0_SELECT = 1 << 8 };
enum { RX_DATA = 0, TX_DATA = 0x20, RX_STATUS = 0x40, TX_STATUS = 0x48, TX_CFG = 0x70 };
enum { RX_FIFO_INF = 0x7C, MAC_COMMAND = 0xA4, MAC_DATA = 0xA8 };
enum { MAC_CR = 1, MII_ACC = 6, MII_DATA = 7 };

const uint32_t board_hertz = 25000000, board_watchdog = WATCHDOG;

static void write_mac(uint32_t index, uint32_t value)
{
    REGISTER(ETHERNET + MAC_DATA) = value;
    REGISTER(ETHERNET + MAC_COMMAND) = 0x80000000 | index;
}

unsigned board_start(void)
{
    REGISTER(UART + 0x10) = board_hertz / 115200;
    REGISTER(UART + 8) = 3;
    REGISTER(TIMER + 8) = board_hertz / 100 - 1;
    REGISTER(TIMER) = 9;
    board_select(false);
    write_mac(MAC_CR, 0x0C);
    REGISTER(ETHERNET + TX_CFG) = 2;
    return 8;
}

void board_clear_timer(void)
{
    REGISTER(TIMER + 0xC) = 1;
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
    return REGISTER(UART + 4) & 2 ? (int)REGISTER(UART) : -1;
}

void board_light(bool on)
{
    REGISTER(FPGAIO) = on;
}

bool board_key(void)
{
    return false;
}

static void set_line(uint32_t line, bool high)
{
    REGISTER(I2C + (high ? 0 : 4)) = line;
}

static void condition(bool stop)
{
    set_line(SDA, !stop);
    set_line(SCL, true);
    set_line(SDA, stop);
    set_line(SCL, stop);
}

/* A byte and its acknowledgement. */
static unsigned clock_out(unsigned nine_bits)
{
    unsigned seen = 0;

    for (int bit = 8; bit >= 0; bit--) {
        set_line(SDA, nine_bits >> bit & 1);
        set_line(SCL, true);
        seen = seen << 1 | (REGISTER(I2C) & SDA) / SDA;
        set_line(SCL, false);
    }
    return seen;
}

int board_temperature(void)
{
    int value = -1;

    condition(false);
    if (!(clock_out((TMP117 << 1 | 1) << 1 | 1) & 1)) {
        value = (int)(clock_out(0x1FE) >> 1) << 8;
        value |= (int)(clock_out(0x1FF) >> 1);
    }
    condition(true);
    return value;
}

void board_select(bool selected)
{
    REGISTER(FPGAIO + 0x4C) = selected ? 0 : SHIELD0_SELECT;
}

uint8_t board_exchange(uint8_t byte)
{
    return pl022_exchange(SPI, byte);
}

bool board_has_link(void)
{
    write_mac(MII_ACC, 1 << 11 | 1 << 6 | 1);
    REGISTER(ETHERNET + MAC_COMMAND) = 0xC0000000 | MII_DATA;
    return REGISTER(ETHERNET + MAC_DATA) & 4;
}

void board_send(const uint8_t *frame, size_t size)
{
    REGISTER(ETHERNET + TX_DATA) = 0x3000 | size;
    REGISTER(ETHERNET + TX_DATA) = size;
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word;

        memcpy(&word, frame + i, sizeof word);
        REGISTER(ETHERNET + TX_DATA) = word;
    }
    (void)REGISTER(ETHERNET + TX_STATUS);
}

size_t board_receive(uint32_t words[FRAME_WORDS], const uint8_t **frame)
{
    if ((REGISTER(ETHERNET + RX_FIFO_INF) >> 16 & 0xFF) == 0) {
        return 0;
    }

    size_t size = REGISTER(ETHERNET + RX_STATUS) >> 16 & 0x7FF;
    for (size_t i = 0; i < (size + 3) / 4; i++) {
        words[i] = REGISTER(ETHERNET + RX_DATA);
    }
    *frame = (const uint8_t *)words;
    return size - 4;
}
