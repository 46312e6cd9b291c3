#include "device-models/chips/stock/stock.h"

#include "device-models/chips/cortex-m/itm.h"
#include "device-models/chips/cortex-m/semihosting.h"

static const MkChipType *const boards[] = {&mk_mps2_an385,  &mk_mps2_an386, &mk_mps2_an500,
                                           &mk_lm3s6965evb, &mk_microbit,   &mk_mcimx6ul_evk};

const char *const mk_stock_caveats[] = {
    "Bytes and frames from the chip, and transfers on I2C and SPI, take no time.",
    "A UART has no baud rate. It receives at 115200, and 64 bytes can wait for the firmware.",
    "Peripherals work without their clocks and pin functions, and no data sheet limit is checked.",
    "No pin is analogue, no timer drives a pin, and no register tells the cause of a reset.",
    NULL,
};

const MkChipType *mk_stock_board_at(size_t index)
{
    return index < G_N_ELEMENTS(boards) ? boards[index] : NULL;
}

const MkChipType *mk_stock_board_find(const char *name)
{
    size_t index = 0;

    while (index < G_N_ELEMENTS(boards) && g_ascii_strcasecmp(boards[index]->name, name) != 0) {
        index++;
    }
    return mk_stock_board_at(index);
}

const MkStockDevice *mk_stock_device_at(const MkChipType *type, size_t index)
{
    const MkStockDevice *lists[] = {type->stock->devices, type->stock->more_devices};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const MkStockDevice *row = lists[i]; row != NULL && row->name != NULL; row++) {
            if (index-- == 0) {
                return row;
            }
        }
    }
    return NULL;
}

char **mk_stock_pin_names(const MkStockDevice *device)
{
    GPtrArray *names = g_ptr_array_new();

    for (size_t group = 0; group < MK_STOCK_PIN_GROUPS; group++) {
        for (unsigned i = 0; i < device->pins[group].count; i++) {
            g_ptr_array_add(names, g_strdup_printf("%s%u", device->pins[group].prefix, i));
        }
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

static char **list(const MkChipType *type, MkStockRole role)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const MkStockDevice *row;

    for (size_t i = 0; (row = mk_stock_device_at(type, i)) != NULL; i++) {
        if (row->role == role && role == MK_STOCK_PINS) {
            g_auto(GStrv) pins = mk_stock_pin_names(row);

            g_strv_builder_addv(names, (const char **)pins);
        } else if (row->role == role) {
            g_strv_builder_add(names, row->name);
        }
    }
    if (role == MK_STOCK_UART && !mk_runs_linux(type)) {
        g_strv_builder_add_many(names, MK_ITM_LINE, MK_SEMIHOSTING_LINE, NULL);
    }
    return g_strv_builder_end(names);
}

static bool has(const MkChipType *type, MkStockRole role)
{
    g_auto(GStrv) names = list(type, role);

    return names[0] != NULL;
}

char **mk_stock_list_pins(const MkChipType *type)
{
    return list(type, MK_STOCK_PINS);
}

char **mk_stock_list_uarts(const MkChipType *type)
{
    return list(type, MK_STOCK_UART);
}

char **mk_stock_list_i2c(const MkChipType *type)
{
    return list(type, MK_STOCK_I2C);
}

char **mk_stock_list_spi(const MkChipType *type)
{
    return list(type, MK_STOCK_SPI);
}

bool mk_stock_has_ethernet(const MkChipType *type)
{
    return has(type, MK_STOCK_ETHERNET);
}

bool mk_stock_describe(const MkChipType *type, size_t index, MkPeripheralInfo *info)
{
    static const char *const without_model[MK_STOCK_ROLES] = {
        [MK_STOCK_STUB] = "a stub that ignores writes",
        [MK_STOCK_RTC] = "the real-time clock and its alarm",
    };
    const MkStockDevice *row = mk_stock_device_at(type, index);

    if (row != NULL) {
        *info = (MkPeripheralInfo){
            .name = row->name,
            .modelled = row->model != NULL ? row->model : without_model[row->role],
            .left_out = row->role == MK_STOCK_UNPLUGGED ? "its cable" : NULL,
            .base = row->base,
            .interrupts = row->lines,
            .interrupt_count = row->line_count,
        };
    }
    return row != NULL;
}

bool mk_runs_linux(const MkChipType *type)
{
    return type->stock != NULL && type->stock->compatible != NULL;
}

/* QEMU's controllers see bytes and not lines, so they cannot tell firmware of a damaged one. */
static bool needs_true_controller(MkFault fault, MkTargetKind target)
{
    return fault == MK_FAULT_CLOCK_STRETCHING || fault == MK_FAULT_BUS_ERROR ||
           fault == MK_FAULT_FRAMING_ERROR ||
           (fault == MK_FAULT_STUCK_LOW && target != MK_TARGET_SPI);
}

bool mk_lacks_fault(const MkChipType *type, MkFault fault, MkTargetKind target)
{
    if (type->stock == NULL) {
        return false;
    }
    switch (target) {
    case MK_TARGET_CRYSTAL:
    case MK_TARGET_ANALOG:
        return true;
    case MK_TARGET_RTC:
        return !has(type, MK_STOCK_RTC);
    case MK_TARGET_RAM:
        return mk_runs_linux(type);
    case MK_TARGET_FLASH:
        return mk_runs_linux(type) || (fault != MK_FAULT_BIT_FLIP && !has(type, MK_STOCK_FLASH));
    default:
        return needs_true_controller(fault, target);
    }
}
