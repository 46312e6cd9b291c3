#include "vmm/trace/reading-meter.h"

#include <math.h>

enum { SHOWN_ODDITY = 40 };

void mk_reading_meter_init(MkReadingMeter *meter, MkSignals *signals,
                           const MkDeviceReading *reading, guint index)
{
    *meter = (MkReadingMeter){
        .reading = reading,
        .signals = signals,
        .signal = mk_signals_find(signals, MK_SIGNAL_READING, index),
        .record = g_string_new(NULL),
    };
}

void mk_reading_meter_clear(MkReadingMeter *meter)
{
    g_string_free(meter->record, TRUE);
    g_free(meter->oddity);
}

static gboolean parse_number(const char *text, gsize length, double *number)
{
    char *end = NULL;

    *number = g_ascii_strtod(text, &end);
    return end != text && end + strspn(end, " \t") == text + length && isfinite(*number);
}

/* Returns whether it matched. `expires` counts from now. */
static gboolean match_record(MkReadingMeter *meter, MkTime now, const char *record, gsize length,
                             MkTime expires)
{
    const MkDeviceReading *reading = meter->reading;
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    int start = -1;
    int end = -1;

    if (meter->costly_tries == MK_COSTLY_TRIES) {
        mk_signals_set(meter->signals, meter->signal, now, &(MkCourse){.known = FALSE});
        return FALSE;
    }
    if (!g_regex_match_full(reading->match, record, (gssize)length, 0, 0, &match, &error)) {
        if (error != NULL) {
            meter->costly_tries++;
            meter->trouble = "its `match` is too costly to try on what the firmware printed";
        }
        return FALSE;
    }
    meter->matched = TRUE;
    g_match_info_fetch_pos(match, 1, &start, &end);

    g_autofree char *group = start >= 0 ? g_strndup(record + start, end - start) : NULL;
    MkCourse course = {.known = group != NULL};
    if (mk_signals_describe(meter->signals, meter->signal)->type == MK_TYPE_TEXT) {
        course.text = group;
    } else if (course.known) {
        course.known = parse_number(group, end - start, &course.ramp.to);
        if (!course.known && meter->oddity == NULL &&
            (strpbrk(group, G_CSET_DIGITS) != NULL || !isfinite(course.ramp.to))) {
            meter->oddity = g_strndup(group, SHOWN_ODDITY);
        }
    }
    if (course.known && expires != MK_NEVER) {
        course.lapses = mk_time_after(now, expires);
    }
    mk_signals_set(meter->signals, meter->signal, now, &course);
    return TRUE;
}

void mk_reading_meter_show(MkReadingMeter *meter, MkTime now, const char *text)
{
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    GString *shown = meter->record;

    for (char **row = rows; *row != NULL; row++) {
        if (match_record(meter, now, *row, strlen(*row), MK_NEVER)) {
            g_string_assign(shown, *row);
            return;
        }
    }
    if (shown->len > 0) {
        match_record(meter, now, shown->str, shown->len, meter->reading->expires);
        g_string_truncate(shown, 0);
    }
}

/* Whether the record is now whole, and how many of its bytes are the ending. */
static gboolean is_whole(const MkReadingMeter *meter, gsize *ending)
{
    const GString *record = meter->record;
    const MkDeviceReading *reading = meter->reading;

    if (reading->frame != 0) {
        *ending = 0;
        return record->len == reading->frame;
    }
    if (reading->end == NULL) {
        *ending = 1;
        return record->str[record->len - 1] == '\n' || record->str[record->len - 1] == '\r';
    }

    const void *end = g_bytes_get_data(reading->end, ending);
    return record->len >= *ending && memcmp(record->str + record->len - *ending, end, *ending) == 0;
}

void mk_reading_meter_take(MkReadingMeter *meter, MkTime now, uint8_t byte)
{
    GString *record = meter->record;
    gsize ending = 0;

    g_string_append_c(record, (char)byte);
    if (is_whole(meter, &ending)) {
        if (!meter->overlong && record->len > ending) {
            match_record(meter, now, record->str, record->len - ending, meter->reading->expires);
        }
        meter->overlong = FALSE;
        g_string_truncate(record, 0);
    } else if (record->len > MK_LONGEST_RECORD) {
        meter->overlong = TRUE;
        meter->trouble = "the firmware printed over 64 KiB without ending the line or record";
        g_string_erase(record, 0, MK_LONGEST_RECORD / 2);
    }
}

void mk_reading_meter_end_line(MkReadingMeter *meter, MkTime now)
{
    if (meter->reading->frame == 0 && meter->reading->end == NULL) {
        mk_reading_meter_take(meter, now, '\n');
    }
}

void mk_reading_meter_take_record(MkReadingMeter *meter, MkTime now, const char *text)
{
    match_record(meter, now, text, strlen(text), meter->reading->expires);
}

void mk_reading_meter_restart(MkReadingMeter *meter, MkTime now)
{
    meter->overlong = FALSE;
    g_string_truncate(meter->record, 0);
    mk_signals_set(meter->signals, meter->signal, now, &(MkCourse){.known = FALSE});
}

void mk_reading_meter_watch(const MkReadingMeter *meter, MkFlagSet *bytes)
{
    const MkDeviceReading *reading = meter->reading;

    if (reading->frame != 0) {
        memset(bytes, UINT8_MAX, sizeof *bytes);
    } else if (reading->end != NULL) {
        gsize size = 0;
        const uint8_t *end = g_bytes_get_data(reading->end, &size);

        mk_flag_add(bytes, end[size - 1]);
    } else {
        mk_flag_add(bytes, '\n');
        mk_flag_add(bytes, '\r');
    }
}
