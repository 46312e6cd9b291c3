/* Arm's MPS2 with the FPGA images AN385, AN386 and AN500, as QEMU 7.2 lays them out in
 * hw/arm/mps2.c. */
#include "device-models/chips/cortex-m/private-bus.h"
#include "device-models/chips/stock/stock.h"

enum { HERTZ = 25000000, REFERENCE_HERTZ = 1000000, MIB = 1 << 20, OVERRUN = 12 };

#define UART "cmsdk-apb-uart", MK_STOCK_UART, .properties = "pclk-frq=25000000"
#define SCC(id)                                                                                    \
    "mps2-scc", MK_STOCK_CLOCKS,                                                                   \
        .properties = "scc-cfg4=2,scc-aid=0x00200008,scc-id=" id ",len-oscclk=3,"                  \
                      "oscclk[0]=50000000,oscclk[1]=24576000,oscclk[2]=25000000"

static const MkStockDevice devices[] = {
    {"timer0", 0x40000000, "cmsdk-apb-timer", MK_LINES(8), .clock = "pclk"},
    {"timer1", 0x40001000, "cmsdk-apb-timer", MK_LINES(9), .clock = "pclk"},
    {"dualtimer", 0x40002000, "cmsdk-apb-dualtimer", MK_LINES(10), .clock = "TIMCLK"},
    {"uart0", 0x40004000, UART, MK_LINES(1, 0, OVERRUN, OVERRUN)},
    {"uart1", 0x40005000, UART, MK_LINES(3, 2, OVERRUN, OVERRUN)},
    {"uart2", 0x40006000, UART, MK_LINES(5, 4, OVERRUN, OVERRUN)},
    {"uart3", 0x40007000, UART, MK_LINES(19, 18)},
    {"watchdog", 0x40008000, "cmsdk-apb-watchdog", MK_LINES(MK_STOCK_NMI), .clock = "WDOGCLK"},
    {"uart4", 0x40009000, UART, MK_LINES(21, 20)},
    {"gpio0", .base = 0x40010000},
    {"gpio1", .base = 0x40011000},
    {"gpio2", .base = 0x40012000},
    {"gpio3", .base = 0x40013000},
    {"spi0", 0x40020000, "pl022", MK_STOCK_SPI, MK_LINES(11)},
    {"spi1", 0x40021000, "pl022", MK_STOCK_SPI, MK_LINES(11)},
    {"i2c0", 0x40022000, "versatile_i2c", .role = MK_STOCK_I2C},
    {"i2c1", 0x40023000, "versatile_i2c", .role = MK_STOCK_I2C},
    {"i2s", .base = 0x40024000},
    {"spi2", 0x40025000, "pl022", MK_STOCK_SPI, MK_LINES(22)},
    {"spi3", 0x40026000, "pl022", MK_STOCK_SPI, MK_LINES(24)},
    {"spi4", 0x40027000, "pl022", MK_STOCK_SPI, MK_LINES(24)},
    {"fpgaio", 0x40028000, "mps2-fpgaio", MK_STOCK_PINS, .properties = "prescale-clk=25000000",
     .pins = {{"LED", 2}, {"MISC", 10}}},
    {"i2c2", 0x40029000, "versatile_i2c", .role = MK_STOCK_I2C},
    {"i2c3", 0x4002A000, "versatile_i2c", .role = MK_STOCK_I2C},
    {0},
};

static const MkAddressRange registers[] = {
    {.base = 0x40000000, .size = 0x1200000},
    {.base = 0xA0000000, .size = 0x1000},
    MK_PRIVATE_BUS_RANGES,
    {0},
};

static const char *const caveats[] = {
    "QEMU has no model of its GPIO. The pins are outputs: the bits of FPGAIO's LED0 and MISC.",
    "The code memory is RAM, and keeps what firmware writes to it through a loss of power.",
    "Its large RAMs start as zeros, not as noise, and their mirrors are left out.",
    NULL,
};

#define BOARD(id, ethernet)                                                                        \
    (&(const MkStockBoard){devices,                                                                \
                           (const MkStockDevice[]){                                                \
                               {"scc", 0x4002F000, SCC(id)},                                       \
                               {"ethernet", ethernet, "lan9118", MK_STOCK_ETHERNET, MK_LINES(13)}, \
                               {0}},                                                               \
                           .device_size = 0x1000, .hertz = HERTZ,                                  \
                           .systick = {HERTZ / REFERENCE_HERTZ, REFERENCE_HERTZ / 100 - 1},        \
                           .flash_is_ram = true, .pins_are_outputs = true, .caveats = caveats})

/* clang-format off */
#define CODE_RAM {.base = 0, .size = 4 * MIB}
#define DATA_RAM {.base = 0x20000000, .size = 4 * MIB}
#define PSRAM(address) {.base = (address), .size = 16 * MIB}
#define BLOCK_RAM {.base = 0x01000000, .size = 0x4000}
/* clang-format on */

const MkChipType mk_mps2_an385 = {
    .name = "mps2-an385",
    .summary = "Arm MPS2 with a Cortex-M3 at 25 MHz, and Ethernet",
    .family = MK_STOCK_FAMILY("cortex-m3", 8, registers),
    .flash = CODE_RAM,
    .ram = {DATA_RAM, PSRAM(0x21000000), BLOCK_RAM},
    .interrupt_count = 32,
    .stock = BOARD("0x41043850", 0x40200000),
};

const MkChipType mk_mps2_an386 = {
    .name = "mps2-an386",
    .summary = "Arm MPS2 with a Cortex-M4 at 25 MHz, and Ethernet",
    .family = MK_STOCK_FAMILY("cortex-m4", 8, registers),
    .flash = CODE_RAM,
    .ram = {DATA_RAM, PSRAM(0x21000000), BLOCK_RAM},
    .interrupt_count = 32,
    .stock = BOARD("0x41043860", 0x40200000),
};

const MkChipType mk_mps2_an500 = {
    .name = "mps2-an500",
    .summary = "Arm MPS2 with a Cortex-M7 at 25 MHz, and Ethernet",
    .family = MK_STOCK_FAMILY("cortex-m7", 8, registers),
    .flash = CODE_RAM,
    .ram = {DATA_RAM, PSRAM(0x60000000)},
    .interrupt_count = 32,
    .stock = BOARD("0x41045000", 0xA0000000),
};
