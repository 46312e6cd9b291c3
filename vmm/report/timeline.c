#include "vmm/report/timeline.h"

#include "vmm/evidence/text.h"
#include "vmm/runner/diagnosis.h"
#include "vmm/scenario/fault-targets.h"

enum { PICTURE_LIMIT = 16 };

/* A line of a UART also ends with so long a silence, for protocols that have no lines. */
#define LINE_GAP (50 * MK_MILLISECOND)

typedef struct {
    MkTime start, end;
    GString *text;
    MkTrack *track;
    const char *style;
} Line;

typedef struct {
    MkFaultOrder order;
    MkTime start;
    MkTrack *track;
} OpenFault;

struct MkRecorder {
    const MkDevice *device;
    MkSampler *sampler;
    GHashTable *tracks; /* the label, signal or text that each is about -> MkTrack */
    Line *lines;        /* two a UART: from the chip, and to it */
    GArray *faults;     /* OpenFault */
    MkTrack *steps, *resets, *network;
};

static MkTime focus_of(MkTimeline *timeline)
{
    const GPtrArray *findings = timeline->result->findings;

    for (guint i = 0; timeline->focus == MK_NEVER && i < findings->len; i++) {
        const MkFinding *finding = findings->pdata[i];

        timeline->focus = finding->verdict == MK_FAIL ? finding->time : MK_NEVER;
    }
    return timeline->focus;
}

static MkTrack *track_for(MkTimeline *timeline, const void *subject, const char *kind,
                          const char *name)
{
    MkTrack *track = g_hash_table_lookup(timeline->recorder->tracks, subject);

    if (track == NULL) {
        track = mk_track_new(kind, name);
        g_ptr_array_add(timeline->tracks, track);
        g_hash_table_insert(timeline->recorder->tracks, (void *)subject, track);
    }
    return track;
}

static void mark(MkTimeline *timeline, MkTrack *track, MkTime start, MkTime end, const char *style,
                 const char *text)
{
    mk_track_add(track, start, end, style, text, focus_of(timeline));
}

static void take_corner(void *context, guint index, const MkCorner *corner, const char *text)
{
    MkTimeline *timeline = context;
    const MkSignal *signal = &g_array_index(timeline->recorder->device->signals, MkSignal, index);

    if (signal->type != MK_TYPE_TEXT) {
        mk_series_add(&timeline->series[index], corner, focus_of(timeline));
    } else if (text != NULL || corner->time > 0) {
        mark(timeline, track_for(timeline, signal, "text", signal->name), corner->time,
             corner->time, text != NULL ? "out" : "missing", text != NULL ? text : "");
    }
}

static void take_setting(void *context, guint signal, MkTime now, const MkCourse *course)
{
    mk_sampler_set(((MkTimeline *)context)->recorder->sampler, signal, now, course);
}

static void append_byte(GString *text, uint8_t byte)
{
    static const char digits[] = "0123456789abcdef";

    if (g_ascii_isprint(byte)) {
        g_string_append_c(text, (char)byte);
    } else {
        g_string_append_len(text, (char[]){'\\', 'x', digits[byte / 16], digits[byte % 16]}, 4);
    }
}

static void end_line(MkTimeline *timeline, Line *line)
{
    if (line->text->len > 0) {
        mark(timeline, line->track, line->start, line->end, line->style, line->text->str);
        g_string_truncate(line->text, 0);
    }
}

static void take_byte(MkTimeline *timeline, Line *line, MkTime time, uint8_t byte)
{
    gboolean ends = byte == '\n' || byte == '\r';

    if (time - line->end > LINE_GAP || line->text->len + strlen("\\x00") > MK_MARK_TEXT_LIMIT) {
        end_line(timeline, line);
    }
    line->start = line->text->len == 0 ? time : line->start;
    line->end = time;
    if (ends) {
        end_line(timeline, line);
    } else {
        append_byte(line->text, byte);
    }
}

static void take_event(void *context, const MkEvent *event)
{
    MkTimeline *timeline = context;
    MkRecorder *recorder = timeline->recorder;

    if (event->kind == MK_EVENT_UART_OUT || event->kind == MK_EVENT_UART_IN) {
        take_byte(timeline,
                  &recorder->lines[2 * event->channel + (event->kind == MK_EVENT_UART_IN)],
                  event->time, (uint8_t)event->value);
    } else if (event->kind == MK_EVENT_SUPPLY) {
        mark(timeline, recorder->resets, event->time, event->time, "in",
             event->value != 0 ? "the supply came back" : "a fault took the supply away");
    }
}

static void take_incident(void *context, const MkIncident *incident)
{
    MkTimeline *timeline = context;
    gboolean allowed = (timeline->result->scenario->allowed & mk_incident_flag(incident)) != 0;

    mark(timeline, timeline->recorder->resets, incident->time, incident->time,
         allowed ? "out" : "fail", mk_incident_name(incident));
}

static void end_faults(MkTimeline *timeline, MkTime time, const MkFaultOrder *order)
{
    GArray *faults = timeline->recorder->faults;

    for (guint i = faults->len; i-- > 0;) {
        const OpenFault *fault = &g_array_index(faults, OpenFault, i);

        if (order == NULL || mk_fault_orders_clash(order, &fault->order)) {
            mark(timeline, fault->track, fault->start, time, "fault", "");
            g_array_remove_index(faults, i);
        }
    }
}

static void take_fault(void *context, MkTime time, const MkFaultChange *change)
{
    MkTimeline *timeline = context;
    const MkFaultType *type = mk_fault_type(change->order.fault);

    end_faults(timeline, time, &change->order);
    if (!change->starts) {
        return;
    }

    g_autofree char *target =
        mk_fault_target_name(timeline->recorder->device, change->order.target);
    g_autofree char *name = g_strdup_printf("%s: %s", target, type->name);
    OpenFault fault = {change->order, time,
                       track_for(timeline, g_intern_string(name), "fault", name)};
    g_array_append_val(timeline->recorder->faults, fault);
    if (type->manner == MK_FAULT_HAPPENS) {
        end_faults(timeline, time, &change->order);
    }
}

static MkTrack *track_of_check(MkTimeline *timeline, const MkOutcome *outcome)
{
    MkTrack *track = g_hash_table_lookup(timeline->recorder->tracks, outcome->label);

    if (track == NULL) {
        g_autofree char *written = g_strjoin(" ", outcome->kind, outcome->text, NULL);

        track = track_for(timeline, outcome->label, "check",
                          outcome->label->name != NULL ? outcome->label->name : written);
        track->line = outcome->label->place.line;
        track->limit = outcome->limit;
    }
    return track;
}

static void take_duty(void *context, const MkOutcome *check, MkTime arose, MkTime met)
{
    mark(context, track_of_check(context, check), arose, met, "pass", "");
}

static void take_step(void *context, const MkStep *step, const MkOutcome *outcome, MkTime start,
                      MkTime end)
{
    static const char *const power[] = {
        [MK_POWER_OFF] = "power off", [MK_POWER_ON] = "power on", [MK_POWER_CYCLE] = "power cycle"};
    MkTimeline *timeline = context;
    char text[MK_MARK_TEXT_LIMIT];

    if (outcome->judges) {
        mark(timeline, track_of_check(timeline, outcome), start, end,
             mk_verdict_name(outcome->verdict), "");
    } else if (step->kind != MK_STEP_WAIT) {
        g_snprintf(text, sizeof text, "%s, line %d",
                   step->kind == MK_STEP_POWER ? power[step->power] : outcome->kind,
                   step->label.place.line);
        mark(timeline,
             step->kind == MK_STEP_POWER || step->kind == MK_STEP_RESET ? timeline->recorder->resets
                                                                        : timeline->recorder->steps,
             start, end, "in", text);
    }
}

static void clear_picture(void *element)
{
    MkPicture *picture = element;

    g_free(picture->name);
    g_free(picture->rows);
    g_bytes_unref(picture->pixels);
}

static gboolean is_news(const GArray *pictures, const MkDisplay *display, MkTime time,
                        gboolean failed)
{
    for (guint i = pictures->len; i-- > 0;) {
        const MkPicture *last = &g_array_index(pictures, MkPicture, i);

        if (g_str_equal(last->name, display->name)) {
            return !g_str_equal(last->rows, display->rows) ||
                   (failed && (!last->failed || last->time != time));
        }
    }
    return TRUE;
}

/* When there are too many, the first and the last stay, and those of failures. */
static void take_displays(void *context, MkTime time, int line, gboolean failed,
                          const GArray *displays)
{
    GArray *pictures = ((MkTimeline *)context)->pictures;

    for (guint i = 0; i < displays->len; i++) {
        const MkDisplay *display = &g_array_index(displays, MkDisplay, i);
        guint spare = PICTURE_LIMIT / 2;

        if (!is_news(pictures, display, time, failed)) {
            continue;
        }

        MkPicture picture = {time,
                             line,
                             failed,
                             g_strdup(display->name),
                             g_strdup(display->rows),
                             display->pixels != NULL ? g_bytes_ref(display->pixels) : NULL,
                             display->width};
        g_array_append_val(pictures, picture);
        if (pictures->len > PICTURE_LIMIT) {
            while (spare < PICTURE_LIMIT && g_array_index(pictures, MkPicture, spare).failed) {
                spare++;
            }
            g_array_remove_index(pictures, spare);
        }
    }
}

void mk_timeline_take_network(MkTimeline *timeline, const MkNetworkEvent *event,
                              const uint8_t *bytes)
{
    static const struct {
        const char *words, *style;
        gboolean quotes;
    } kinds[MK_NETWORK_EVENT_KINDS] = {
        [MK_NETWORK_OPENED] = {"connection opened", "in", FALSE},
        [MK_NETWORK_REFUSED] = {"connection refused", "in", FALSE},
        [MK_NETWORK_CLOSED] = {"connection closed", "in", FALSE},
        [MK_NETWORK_UNSENT] = {"could not send", "in", FALSE},
        [MK_NETWORK_RECEIVED] = {"got ", "out", TRUE},
        [MK_NETWORK_OBSERVATION] = {"stored ", "out", TRUE},
        [MK_NETWORK_EGRESS] = {"the device tried to ", "fail", TRUE},
    };
    const GArray *streams = timeline->recorder->device->streams;

    if (kinds[event->kind].words == NULL) {
        return;
    }

    g_autoptr(GString) text = g_string_new(NULL);
    if (event->kind != MK_NETWORK_EGRESS && event->peer < streams->len) {
        g_string_printf(text, "%s: ", g_array_index(streams, MkDeviceStream, event->peer).name);
    }
    g_string_append(text, kinds[event->kind].words);
    for (guint i = 0;
         kinds[event->kind].quotes && i < event->size && text->len < MK_MARK_TEXT_LIMIT; i++) {
        append_byte(text, bytes[i] == '\0' && event->kind != MK_NETWORK_RECEIVED ? ' ' : bytes[i]);
    }
    mark(timeline, timeline->recorder->network, event->time, event->time, kinds[event->kind].style,
         text->str);
}

MkTimeline *mk_timeline_new(const MkResult *result)
{
    const MkDevice *device = result->scenario->device;
    MkTimeline *timeline = g_new(MkTimeline, 1);
    MkRecorder *recorder = g_new(MkRecorder, 1);

    *timeline =
        (MkTimeline){.result = result,
                     .series = g_new(MkSeries, device->signals->len),
                     .tracks = g_ptr_array_new_with_free_func((GDestroyNotify)mk_track_free),
                     .pictures = g_array_new(FALSE, FALSE, sizeof(MkPicture)),
                     .focus = MK_NEVER,
                     .recorder = recorder};
    *recorder = (MkRecorder){
        .device = device,
        .sampler = mk_sampler_new(device->signals->len, MK_NEVER, take_corner, timeline),
        .tracks = g_hash_table_new(NULL, NULL),
        .lines = g_new(Line, 2 * (gsize)device->uarts->len),
        .faults = g_array_new(FALSE, FALSE, sizeof(OpenFault))};
    g_array_set_clear_func(timeline->pictures, clear_picture);
    for (guint i = 0; i < device->signals->len; i++) {
        timeline->series[i] = mk_series_init();
    }
    recorder->steps = track_for(timeline, &recorder->steps, "steps", "steps");
    recorder->resets = track_for(timeline, &recorder->resets, "resets", "resets and power");
    for (guint i = 0; i < 2 * device->uarts->len; i++) {
        const MkDeviceUart *uart = &g_array_index(device->uarts, MkDeviceUart, i / 2);

        recorder->lines[i] = (Line){.text = g_string_new(NULL),
                                    .track = track_for(timeline, uart, "log", uart->name),
                                    .style = i % 2 == 0 ? "out" : "in"};
    }
    recorder->network = track_for(timeline, &recorder->network, "log", MK_NETWORK_NAME);
    return timeline;
}

void mk_timeline_free(MkTimeline *timeline)
{
    MkRecorder *recorder = timeline->recorder;

    for (guint i = 0; i < recorder->device->signals->len; i++) {
        mk_series_clear(&timeline->series[i]);
    }
    for (guint i = 0; i < 2 * recorder->device->uarts->len; i++) {
        g_string_free(recorder->lines[i].text, TRUE);
    }
    mk_sampler_free(recorder->sampler);
    g_hash_table_unref(recorder->tracks);
    g_free(recorder->lines);
    g_array_unref(recorder->faults);
    g_free(recorder);
    g_free(timeline->series);
    g_ptr_array_unref(timeline->tracks);
    g_array_unref(timeline->pictures);
    g_free(timeline);
}

MkObserver mk_timeline_observer(MkTimeline *timeline)
{
    return (MkObserver){.context = timeline,
                        .set = take_setting,
                        .event = take_event,
                        .incident = take_incident,
                        .fault = take_fault,
                        .met = take_duty,
                        .stepped = take_step,
                        .shown = take_displays};
}

static const MkFinding *finding_of(const MkResult *result, const MkLabel *label)
{
    for (guint i = 0; i < result->findings->len; i++) {
        const MkFinding *finding = result->findings->pdata[i];

        if (finding->place.line == label->place.line &&
            finding->place.column == label->place.column) {
            return finding;
        }
    }
    return NULL;
}

/* A check that has no duties spans all the time for which it held. */
static void mark_check(MkTimeline *timeline, const MkOutcome *check)
{
    const MkFinding *finding = finding_of(timeline->result, check->label);
    MkTrack *track = track_of_check(timeline, check);
    MkTime end = finding != NULL ? finding->time : timeline->result->end.time;

    if (check->limit < 0 || check->verdict != MK_PASS) {
        mark(timeline, track,
             check->limit < 0            ? 0
             : check->verdict == MK_FAIL ? MAX(end - check->limit, 0)
                                         : end,
             end, mk_verdict_name(check->verdict), "");
    }
}

static int compare_pictures(const void *a, const void *b)
{
    MkTime first = ((const MkPicture *)a)->time, second = ((const MkPicture *)b)->time;

    return (first > second) - (first < second);
}

void mk_timeline_finish(MkTimeline *timeline)
{
    const MkResult *result = timeline->result;
    MkRecorder *recorder = timeline->recorder;

    if (result->findings->len > 0) {
        timeline->focus = ((const MkFinding *)result->findings->pdata[0])->time;
    }
    mk_sampler_finish(recorder->sampler, result->end.time);
    end_faults(timeline, result->end.time, NULL);
    for (guint i = 0; i < 2 * recorder->device->uarts->len; i++) {
        end_line(timeline, &recorder->lines[i]);
    }
    for (guint i = 0; i < result->checks->len; i++) {
        mark_check(timeline, &g_array_index(result->checks, MkOutcome, i));
    }
    g_array_sort(timeline->pictures, compare_pictures);
    take_displays(timeline, result->end.time, 0, FALSE, result->displays);
}
