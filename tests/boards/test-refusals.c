/* What a board lacks is found without booting, and is in its description. */
#include "tests/boards/bench.h"

#define AN385 "board: mps2-an385, firmware: build/tests/boards/mps2.elf, uarts: {console: uart0}"
#define THERMOMETER AN385 ", parts: {skin: {model: tmp117, bus: i2c0}}"
#define LINUX "board: mcimx6ul-evk"

static void what_a_board_lacks_is_an_error_of_lint(void **state)
{
    static const struct {
        const char *device, *step, *message;
    } rows[] = {
        {"board: mikrobit", NULL, "did you mean \"microbit\""},
        {"chip: microbit", NULL, "write \"board: microbit\""},
        {"chip: stm32f407, board: microbit", NULL, "a board has its own chip"},
        {"board: microbit, network: {lease: 1h}", NULL, "microbit has no Ethernet"},
        {"board: microbit, parts: {a: {model: tmp117, bus: i2c0}}", NULL, "no bus of this kind"},
        {"board: microbit, uarts: {a: uart1}", NULL, "no UART \"uart1\""},
        {"board: microbit, uarts: {a: {port: uart0, baud: 9600}}", NULL, "no baud rates"},
        {"board: microbit, pins: {a: {pin: P0_1, analog: true}}", NULL, "no analogue pins"},
        {"board: microbit, crystal: 16MHz", NULL, "no crystal"},
        {AN385 ", network: {phy: dp83848}", NULL, "no PHY to choose"},
        {AN385, "{inject: framing-error, into: console}", "no \"framing-error\" for a UART"},
        {THERMOMETER, "{inject: stuck-low, into: i2c0}", "no \"stuck-low\" for an I2C bus"},
        {THERMOMETER, "{inject: clock-stretching, into: skin}", "no \"clock-stretching\""},
        {AN385, "{inject: worn-cells, into: flash}", "no \"worn-cells\" for flash"},
        {AN385 ", pins: {key: MISC0}", "press: key", "no input pins"},
        {AN385 ", parts: {a: {model: tmp117, bus: i2c0, interrupt: MISC0}}", NULL, "no input pins"},
        {AN385, "{inject: rtc-step, into: rtc}", "no \"rtc-step\""},
        {AN385, "{inject: crystal-drift, into: crystal}", "no \"crystal-drift\""},
        {AN385, "set: {crystal.failed: true}", "crystal.failed"},
        {LINUX ", firmware: s.yaml", NULL, "runs Linux"},
        {LINUX ", firmware: {kernel: s.yaml}", NULL, "needs \"device_tree\""},
        {LINUX ", firmware: {kernel: s.yaml, device_tree: s.yaml}", NULL, "is no zImage"},
        {LINUX ", firmware: {kernel: zImage, device_tree: s.yaml}", NULL,
         "no compiled device tree"},
        {LINUX ", readings: {a: {address: 0x80000000, type: u8}}", NULL, "no variables"},
    };
    Desk *desk = *state;

    desk_write(desk, "zImage", desk_format(desk, "%36s\x18\x28\x6f\x01", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        desk_write(desk, "s.yaml",
                   desk_format(desk, "manikin: 1\ndevice: {%s}\nsteps: [%s]\n", rows[i].device,
                               rows[i].step != NULL ? rows[i].step : "wait: 1s"));
        desk_manikin(desk, MISTAKE, "lint s.yaml");
        assert_contains(desk->err, rows[i].message);
    }
}

static void boot_says_that_linux_needs_a_device_file(void **state)
{
    Desk *desk = *state;

    desk_manikin(desk, MISTAKE, "boot build/tests/boards/mps2.elf --board mcimx6ul-evk");
    assert_contains(desk->err, "name its files in a device file");
}

static void the_list_tells_what_a_board_has_and_lacks(void **state)
{
    Desk *desk = *state;

    desk_manikin(desk, PASS, "list boards");
    assert_contains(desk->out, "\nmcimx6ul-evk ");
    desk_manikin(desk, PASS, "list boards microbit");
    assert_contains(desk->out, "uarts: uart0 ");
    assert_contains(desk->out, "buses: none");
    assert_contains(desk->out, "Ethernet: none");
    assert_contains(desk->out, "framing-error into a UART");
    assert_contains(desk->out, "take no time");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(what_a_board_lacks_is_an_error_of_lint),
        desk_test(boot_says_that_linux_needs_a_device_file),
        desk_test(the_list_tells_what_a_board_has_and_lacks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
