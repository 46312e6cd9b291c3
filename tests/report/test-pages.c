/* The report's pages, as a browser shows them. */
#include "tests/cli/puppet.h"
#include "tests/report/browser.h"
#include "vmm/report/sections.h"
#include "vmm/report/timeline.h"

/* It would end any element, attribute or string that it stood in, and ask for a file beside the
 * page.
 */
#define HOSTILE "</script></title><img src=x onerror=document.title=1>\"&amp;"

#define LANES "$$('#plot text > title').map(title => title.textContent).join('|')"
#define IN_VIEW "$('#shown-span').textContent.split(' of ')[0]"
#define EVENTS "$$('#events code').map(code => code.textContent).join('|')"
#define VISIBLE_RUNS                                                                               \
    "$$('#runs .name').filter(name => name.offsetParent).map(name => name.textContent).join('|')"

static Browser *browser;

static void choose(Desk *desk, const char *list, const char *value)
{
    browser_ask(browser, desk_format(desk,
                                     "($('%s').value = '%s', $('%s').dispatchEvent(new "
                                     "Event('input', {bubbles: true})))",
                                     list, value, list));
}

static void the_browser_is_heard_when_a_page_misbehaves(void **state)
{
    desk_write(*state, "bad.html", "<img src=absent.png><script>undeclared()</script>");
    browser_open(browser, *state, "bad.html");
    assert_contains(browser_complaints(browser), "Network.requestWillBeSent");
    assert_contains(browser_complaints(browser), "undeclared is not defined");
}

static void a_suite_puts_failures_first_and_filters_and_tallies(void **state)
{
    Desk *desk = *state;

    write_scenario(
        desk, "a.yaml",
        "name: Sweep\ntags: [swept]\ncovers: [REQ-10]\nvary: {key: [true, false], limit: "
        "[1ms, 2ms, 3ms, 4ms, 5ms, 6ms, 7ms]}\nsteps: [set: {key: $key},\n"
        "  {expect: time >= 2ms, within: $limit}, {expect: not led, covers: [REQ-2]}]");
    write_scenario(desk, "b.yaml", "name: Doubt\ncovers: [REQ-3]\n" DOUBTFUL);
    write_scenario(desk, "c.yaml", "name: Good\ncovers: [REQ-4]\n" PASSING);
    desk_manikin(desk, FAIL, "run a.yaml b.yaml c.yaml");
    browser_open(browser, desk, "manikin-out/index.html");
    assert_string_equal(browser_ask(browser, "$('h1').textContent"),
                        "fail 3 of 16 runs did not pass");
    assert_contains(browser_ask(browser, VISIBLE_RUNS),
                    "Sweep [key=true, limit=1ms]|Sweep [key=false, limit=1ms]|Doubt|Sweep");
    assert_string_equal(
        browser_ask(browser,
                    "$$('.sweep tbody tr').map(row => row.cells[0].textContent + ':' + "
                    "[...row.querySelectorAll('a')].map(a => a.dataset.verdict[0]).join(''))"),
        "true:fpppppp,false:fpppppp");
    assert_string_equal(
        browser_ask(browser, "$$('#requirements tbody tr').map(row => [...row.cells].slice(0, 5)"
                             ".map(cell => cell.textContent).join(' '))"),
        "REQ-2 fail 12 2 0,REQ-3 inconclusive 0 0 1,REQ-4 pass 1 0 0,REQ-10 fail 12 2 0");

    assert_null(strstr(browser_ask(browser, VISIBLE_RUNS), "Good"));
    browser_show_as_printed(browser, TRUE);
    assert_contains(browser_ask(browser, VISIBLE_RUNS), "Good");
    browser_show_as_printed(browser, FALSE);
    choose(desk, "#by-covers", "REQ-4");
    assert_string_equal(browser_ask(browser, VISIBLE_RUNS), "Good");
    choose(desk, "#by-covers", "");
    choose(desk, "#by-verdict", "fail");
    browser_type(browser, "#search", "KEY=FALSE");
    assert_string_equal(browser_ask(browser, VISIBLE_RUNS), "Sweep [key=false, limit=1ms]");
    assert_contains(browser_ask(browser, "$$('#runs .name')[1].href"),
                    "manikin-out/a-key=false-limit=1ms/index.html");
    assert_string_equal(browser_complaints(browser), "");
}

static void a_run_opens_at_its_failure_and_zooms(void **state)
{
    Desk *desk = *state;

    desk_write(desk, "s.yaml",
               "manikin: 1\ndevice: " OXIMETER "/device.yaml\n"
               "checks: [{whenever: alarm_led, then: buzzer, within: 100ms}]\nsteps:\n"
               "- set: {ppg.spo2: 96}\n- wait: 20s\n- {inject: unplug, into: ppg, lasting: 2s}\n"
               "- {expect: shown_spo2 < 50, within: 3s}");
    desk_manikin(desk, FAIL, "run s.yaml");
    browser_open(browser, desk, "manikin-out/s/index.html");
    assert_string_equal(browser_ask(browser, IN_VIEW), "13.000 s to 23.000 s");
    assert_contains(browser_ask(browser, LANES), "shown_spo2 (%)|ppg.spo2 (%)|shown_pulse (bpm)|");
    assert_contains(browser_ask(browser, LANES),
                    "|ppg: unplug|3: whenever alarm_led|8: expect shown_spo2 < 50|steps|console");
    assert_contains(browser_ask(browser, "$('#plot').textContent"), " of 100 ms, margin 99.99 ms");
    assert_contains(browser_ask(browser, EVENTS), "injected, until 22.000 s");

    /* The fault's shade is two of the three seconds that the check waited. */
    assert_string_equal(browser_ask(browser,
                                    "($('#plot .shade').getBBox().width / "
                                    "$('.mark[data-verdict=fail]').getBBox().width).toFixed(2)"),
                        "0.67");
    browser_click(browser, "#whole");
    assert_string_equal(browser_ask(browser, IN_VIEW), "0.000 s to 23.000 s");
    browser_type(browser, "#event-filter", "probe");
    assert_string_equal(browser_ask(browser, "$('#events code').textContent"), "ALARM probe-off");
    browser_drag(browser, "#plot", 0.4, 0.6);
    assert_string_equal(browser_ask(browser, "$('#events').textContent"), "None.");

    double from = g_ascii_strtod(browser_ask(browser, IN_VIEW), NULL);
    assert_true(from > 4 && from < 7);
    browser_click(browser, "#zoom-in");
    assert_true(g_ascii_strtod(browser_ask(browser, IN_VIEW), NULL) > from + 1);
    assert_null(strstr(browser_ask(browser, LANES), "ppg.noise"));
    browser_click(browser, "#every-signal");
    assert_contains(browser_ask(browser, LANES), "ppg.noise");
    assert_string_equal(browser_complaints(browser), "");
}

static void a_day_fits_in_five_megabytes_with_its_spike_and_its_failure(void **state)
{
    Desk *desk = *state;

    desk_write(desk, "s.yaml",
               "manikin: 1\ndevice: {chip: stm32f407, firmware: " PROGRAM(
                   "day") ", uarts: {console: usart2},\n"
                          "  pins: {led: PA5}, readings: {level: {variable: level}}}\n"
                          "checks: [never: level == 30 and time > 20000s]\nsteps: [wait: 24h]");
    desk_manikin(desk, FAIL, "run s.yaml");
    assert_true(strlen(desk_read(desk, "manikin-out/s/index.html")) < 5000000);
    browser_open(browser, desk, "manikin-out/s/index.html");
    assert_contains(browser_ask(browser, IN_VIEW), "20000.0");
    assert_null(strstr(browser_ask(browser, "$('#shown-span').textContent"), "thinned"));
    browser_click(browser, "#whole");
    assert_contains(browser_ask(browser, "$('#shown-span').textContent"), "thinned");
    assert_contains(browser_ask(browser, "$$('#plot .scale').map(text => text.textContent)"),
                    ",0,999");
    browser_type(browser, "#event-filter", "!");
    assert_contains(browser_ask(browser, "$('#events').textContent"), "40000.0");
    assert_string_equal(browser_complaints(browser), "");
}

static void hostile_text_stays_text(void **state)
{
    Desk *desk = *state;

    write_scenario(desk, "<b>\".yaml",
                   "name: '" HOSTILE
                   "'\ntags: ['<i>']\ncovers: ['<u>']\nvary: {x: ['<s>']}\nsteps: [" BOOTED
                   "{send: 'say W=" HOSTILE "$x'}, {send: {hex: ff1b0a}}, wait: 20ms,\n"
                   "  {name: '" HOSTILE "', expect: word == 'other'}]");
    desk_manikin(desk, FAIL, "run '<b>\".yaml' --tester '" HOSTILE "\xff'");
    for (const char *const *page = (const char *[]){"", "_b__-x=_s_/", NULL}; *page != NULL;
         page++) {
        browser_open(browser, desk, desk_format(desk, "manikin-out/%sindex.html", *page));
        assert_string_equal(browser_ask(browser, "$$('img, u, s').length"), "0");
        assert_contains(browser_ask(browser, "$('#record').textContent"), HOSTILE);
        assert_contains(browser_ask(browser, "$('h1 ~ *, #runs').closest('main').textContent"),
                        HOSTILE " [x=<s>]");
        assert_string_equal(browser_complaints(browser), "");
    }
    assert_contains(browser_ask(browser, EVENTS), "|W=" HOSTILE "<s>\\xff\\x1b|");
}

static void displays_are_pictured_as_they_were_when_a_check_failed(void **state)
{
    Desk *desk = *state;

    desk_write(desk, "s.yaml",
               "manikin: 1\ndevice:\n  {chip: stm32f407, crystal: 8MHz, firmware: " PROGRAM(
                   "use_board") ",\n  parts: {oled: {model: ssd1306, bus: i2c1, height: 32},\n"
                                "  lcd: {model: hd44780, rs: PB0, enable: PB1, data: [PB4, PB5, "
                                "PB6, PB7]}},\n"
                                "  readings: {shown: {display: lcd, match: '^N=(\\d+)'}}}\n"
                                "checks: [never: shown == 42]\nsteps: [wait: 300ms]");
    desk_manikin(desk, FAIL, "run s.yaml");
    browser_open(browser, desk, "manikin-out/s/index.html");
    assert_contains(browser_ask(browser, "$('.failed pre').textContent"), "N=42");
    assert_contains(browser_ask(browser, "$$('.pictures pre').pop().textContent"), "done");
    assert_string_equal(browser_ask(browser, "$('.failed svg').viewBox.baseVal.height"), "32");
    assert_string_equal(browser_complaints(browser), "");
}

static void lit_pixels_are_drawn_where_they_are(void **state)
{
    static const guint8 lit[] = {0, 1, 1, 1, 1, 0, 0, 1};
    g_autoptr(GBytes) pixels = g_bytes_new_static(lit, sizeof lit);
    g_autoptr(GArray) pictures = g_array_new(FALSE, FALSE, sizeof(MkPicture));
    g_autoptr(GString) page = g_string_new("<!DOCTYPE html>");
    MkPicture picture = {.name = "oled", .pixels = pixels, .width = 4};

    g_array_append_val(pictures, picture);
    mk_section_pictures(page, pictures);
    desk_write(*state, "page.html", page->str);
    browser_open(browser, *state, "page.html");
    assert_string_equal(browser_ask(browser,
                                    "[0, 1, 2, 3, 4, 5, 6, 7].map(i => +$('path').isPointInStroke("
                                    "new DOMPoint(i % 4 + 0.5, i >> 2))).join('')"),
                        "01111001");
}

static void the_network_has_its_events(void **state)
{
    Desk *desk = *state;

    desk_manikin(desk, PASS, "run source/scenarios/ecg-monitor/record.yaml");
    browser_open(browser, desk, "manikin-out/record/index.html");
    assert_contains(browser_ask(browser, EVENTS), "emr: connection opened");
    assert_contains(browser_ask(browser, EVENTS), "emr: got \\x0bMSH|");
    assert_string_equal(browser_complaints(browser), "");
}

static int start(void **state G_GNUC_UNUSED)
{
    browser = browser_start();
    return 0;
}

static int stop(void **state G_GNUC_UNUSED)
{
    g_clear_pointer(&browser, browser_stop);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        desk_test(the_browser_is_heard_when_a_page_misbehaves),
        desk_test(a_suite_puts_failures_first_and_filters_and_tallies),
        desk_test(a_run_opens_at_its_failure_and_zooms),
        desk_test(a_day_fits_in_five_megabytes_with_its_spike_and_its_failure),
        desk_test(hostile_text_stays_text),
        desk_test(displays_are_pictured_as_they_were_when_a_check_failed),
        desk_test(lit_pixels_are_drawn_where_they_are),
        desk_test(the_network_has_its_events),
    };

    return cmocka_run_group_tests(tests, start, stop);
}
