#include "vmm/bundle/replay.h"

#include "vmm/evidence/json.h"
#include "vmm/evidence/text.h"
#include "vmm/scenario/units.h"

#include <glib/gstdio.h>

static void take_event(void *context, const MkEvent *event)
{
    MkReplay *replay = context;
    const MkRunOptions *options = replay->options;

    replay->events++;
    if (event->kind == MK_EVENT_UART_OUT && options->printed != NULL) {
        options->printed(options->context, event->channel, (uint8_t)event->value);
    }
    if (replay->event != NULL) {
        replay->event(options->context, event);
    }
}

static void take_frame(void *context, const MkFrame *frame)
{
    MkReplay *replay = context;

    replay->events++;
    if (replay->frame != NULL) {
        replay->frame(replay->options->context, frame);
    }
}

static void take_incident(void *context, const MkIncident *incident)
{
    MkReplay *replay = context;

    if (replay->incident != NULL) {
        replay->incident(replay->options->context, incident);
    }
}

/* The recorded run went a little past its own trace limit, so here that bounds only the logs. */
static gboolean check_limits(void *context, MkPlayer *player, GError **error)
{
    const MkReplay *replay = context;
    const MkRunOptions *options = replay->options;
    MkTime now = mk_player_position(player).stop.time;
    g_autofree char *passed = mk_limits_passed(&options->limits, replay->began,
                                               options->printed != NULL ? replay->events : 0, now);

    if (passed != NULL && now < mk_journal_end(replay->journal)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, passed);
        return FALSE;
    }
    return TRUE;
}

/* A snapshot fits only the very program that made it. */
static MkShelf *open_shelf(const MkBundle *bundle, const char *emulator)
{
    GStatBuf status = {0};

    g_stat(emulator, &status);

    g_autofree char *identity = g_strdup_printf(
        "%s-%jx-%jx-%jx.%lx", bundle->identity, (intmax_t)status.st_ino, (intmax_t)status.st_size,
        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return mk_shelf_open(identity);
}

MkReplay *mk_replay_new(const MkBundle *bundle, const MkRunOptions *options, gboolean seeks,
                        GError **error)
{
    g_autoptr(MkReplay) replay = g_new0(MkReplay, 1);

    replay->bundle = bundle;
    replay->options = options;
    replay->began = g_get_monotonic_time();
    replay->scenario = mk_scenario_new(bundle->scenario_file, bundle->combination);
    replay->recordings = mk_run_list_recordings(replay->scenario);
    replay->journal = mk_bundle_journal(bundle, replay->scenario, error);
    if (replay->journal == NULL) {
        return NULL;
    }
    replay->shelf = seeks ? open_shelf(bundle, options->emulator.program) : NULL;

    MkPlayback playback = {{.program = options->emulator,
                            .device = replay->scenario->device,
                            .seed = bundle->seed,
                            .recordings = replay->recordings,
                            .cancellable = options->cancellable,
                            .event = take_event,
                            .incident = take_incident,
                            .frame = take_frame,
                            .context = replay},
                           replay->journal,
                           replay->shelf,
                           check_limits,
                           NULL};
    replay->player = mk_player_new(&playback, error);
    return replay->player != NULL ? g_steal_pointer(&replay) : NULL;
}

void mk_replay_free(MkReplay *replay)
{
    g_clear_pointer(&replay->player, mk_player_free);
    g_clear_pointer(&replay->judged, json_object_unref);
    g_clear_pointer(&replay->shelf, mk_shelf_free);
    g_clear_pointer(&replay->journal, mk_journal_free);
    g_ptr_array_unref(replay->recordings);
    mk_scenario_free(replay->scenario);
    g_free(replay);
}

gboolean mk_replay_seek(MkReplay *replay, const char *place, GError **error)
{
    const MkJournal *journal = replay->journal;
    g_autoptr(GString) names = g_string_new(NULL);
    MkTime time = 0;

    for (guint i = 0; i < journal->entries->len; i++) {
        const MkCommand *entry = mk_journal_at(journal, i, NULL);
        g_autofree char *name =
            entry->kind == MK_MARK_SNAPSHOT ? mk_journal_text(journal, i) : NULL;

        if (g_strcmp0(name, place) == 0) {
            return mk_player_seek(replay->player, entry->time, i, error);
        }
        if (name != NULL) {
            g_string_append_printf(names, ", or \"%s\"", name);
        }
    }
    if (!mk_duration_parse(place, &time, NULL) || time > mk_journal_end(journal)) {
        return mk_fail_at(error, &(MkPlace){0},
                          "--from: the run has no \"%s\"; give a time with its unit up to %s%s",
                          place, mk_span_text(mk_journal_end(journal)).text, names->str);
    }
    /* The end itself is always left to compare. */
    return mk_player_seek(replay->player, time, journal->entries->len - 1, error);
}

typedef struct {
    MkResult *result;
    MkRunOptions options;
} Judge;

static void *judge(void *context)
{
    Judge *again = context;

    mk_run_scenario(again->result, &again->options);
    return NULL;
}

static char *explain_emulator(const MkReplay *replay)
{
    const MkBundle *bundle = replay->bundle;
    const char *made_by = mk_json_text(bundle->manifest, "manikin", "?");
    const char *made_on = mk_json_text(bundle->manifest, "qemu", "?");
    g_autofree char *qemu = mk_emulator_version(mk_player_emulator(replay->player), NULL);

    if (bundle->timing_revision != MK_TIMING_REVISION) {
        return g_strdup_printf(
            "this is another emulator: the bundle is of timing revision %" G_GINT64_FORMAT
            ", and this is %d; replay it with Manikin %s, or try its scenario here with manikin "
            "run",
            bundle->timing_revision, MK_TIMING_REVISION, made_by);
    }
    if (g_strcmp0(qemu, made_on) != 0) {
        return g_strdup_printf("this is another emulator, with QEMU %s where the bundle's had %s; "
                               "or a file was altered together with its hash",
                               qemu, made_on);
    }
    return g_strdup(
        "the emulator is the same, so a file in the bundle was altered together with its hash "
        "(or else Manikin has a defect)");
}

/* Later releases add fields to a row and reword its messages, but change no fact in it. */
static gboolean has_facts(JsonObject *recorded, JsonObject *judged)
{
    g_autoptr(GList) keys = recorded != NULL ? json_object_get_members(recorded) : NULL;

    for (const GList *key = keys; key != NULL; key = key->next) {
        JsonNode *fact = json_object_get_member(judged, key->data);

        if (!g_strv_contains((const char *[]){"message", "location", NULL}, key->data) &&
            (fact == NULL || !json_node_equal(fact, json_object_get_member(recorded, key->data)))) {
            return FALSE;
        }
    }
    return recorded != NULL;
}

/* The first part of the recorded result that judging it again does not bear out, or NULL. */
static const char *find_false_claim(JsonObject *recorded, JsonObject *judged)
{
    static const char *const wholes[] = {"name",         "chip",          "covers",
                                         "tags",         "vary",          "virtual_seconds",
                                         "instructions", "incident_count"};
    static const char *const lists[] = {"steps",     "checks",    "faults",  "writes",
                                        "snapshots", "incidents", "firmware"};

    for (size_t i = 0; i < G_N_ELEMENTS(wholes); i++) {
        JsonNode *claim = json_object_get_member(recorded, wholes[i]);

        if (claim == NULL || !json_node_equal(claim, json_object_get_member(judged, wholes[i]))) {
            return wholes[i];
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        guint count = mk_json_count(judged, lists[i]);
        gboolean borne_out = mk_json_count(recorded, lists[i]) == count;

        for (guint n = 0; borne_out && n < count; n++) {
            borne_out =
                has_facts(mk_json_row(recorded, lists[i], n), mk_json_row(judged, lists[i], n));
        }
        if (!borne_out) {
            return lists[i];
        }
    }
    return NULL;
}

static char *explain(const MkReplay *replay, const MkResult *again)
{
    const MkBundle *bundle = replay->bundle;
    MkAgreement agreement = mk_player_agreement(replay->player);

    if (agreement.differed != MK_NEVER) {
        g_autofree char *why =
            agreement.altered ? g_strdup("the debugger altered it") : explain_emulator(replay);

        return g_strdup_printf("the run diverged between %s and %s: %s",
                               mk_instant_text(MAX(agreement.agreed, 0)).text,
                               mk_instant_text(agreement.differed).text, why);
    }
    if (agreement.altered) {
        return g_strdup("the debugger altered the run");
    }
    if (again != NULL &&
        (again->verdict != bundle->verdict ||
         g_strcmp0(again->digest, mk_json_text(bundle->result, "digest", "")) != 0)) {
        return g_strdup_printf(
            "the journal repeats, but the bundle's scenario gives %s with the verdict %s, and the "
            "bundle says %s: "
            "its scenario or result was altered, or Manikin %s judged otherwise than " MK_VERSION,
            again->end.time == mk_journal_end(replay->journal) ? "a run as long" : "another run",
            mk_verdict_name(again->verdict), mk_verdict_name(bundle->verdict),
            mk_json_text(bundle->manifest, "manikin", "?"));
    }

    const char *claim =
        replay->judged != NULL ? find_false_claim(bundle->result, replay->judged) : NULL;
    return claim != NULL ? g_strdup_printf("the run repeats, but does not bear out \"%s\" in the "
                                           "bundle's result, which was altered",
                                           claim)
                         : NULL;
}

gboolean mk_replay_finish(MkReplay *replay, gboolean judges, char **divergence, GError **error)
{
    const MkBundle *bundle = replay->bundle;
    MkTime end = mk_journal_end(replay->journal);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(MkResult) result =
        judges ? mk_result_new(mk_scenario_new(bundle->scenario_file, bundle->combination),
                               bundle->seed)
               : NULL;
    /* A scenario that goes on past the journal's end has already shown itself to be another. */
    Judge again = {result,
                   {.emulator = replay->options->emulator,
                    .limits = {replay->options->limits.wall, G_MAXUINT64,
                               end + !mk_json_truth(bundle->manifest, "cut")},
                    .cancellable = cancellable}};
    GThread *thread = judges ? g_thread_new("judge", judge, &again) : NULL;
    gboolean played = TRUE;

    while (played && !mk_player_has_ended(replay->player) &&
           mk_player_agreement(replay->player).differed == MK_NEVER) {
        played = mk_player_advance(replay->player, &(MkRunOrder){.until = end}, error);
    }
    if (!played || !mk_player_has_ended(replay->player)) {
        g_cancellable_cancel(cancellable);
    }
    g_clear_pointer(&thread, g_thread_join);
    if (!played) {
        return FALSE;
    }
    if (judges && !result->interrupted &&
        (result->verdict == MK_BROKEN || (result->cut && result->end.time < end))) {
        g_auto(GStrv) reasons = mk_result_reasons(result);

        g_set_error_literal(error, G_IO_ERROR,
                            result->cut ? G_IO_ERROR_TIMED_OUT : G_IO_ERROR_FAILED, reasons[0]);
        return FALSE;
    }
    if (judges && result->digest != NULL) {
        g_autofree char *document = mk_json_document(result, NULL);
        g_autoptr(GBytes) text = g_bytes_new_static(document, strlen(document));

        replay->judged = mk_json_parse(text, "the result", NULL);
    }
    *divergence = explain(replay, result);
    return TRUE;
}
