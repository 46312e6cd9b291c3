/* The steps that wait for the device to do something, or to go on doing it. */
#include "vmm/checks/evaluate.h"
#include "vmm/runner/steps.h"

void mk_session_watch(const MkSession *session, const MkCondition *condition, MkWatch *watch)
{
    const GArray *variables = session->variable_signals;

    for (guint i = 0; i < condition->signals->len; i++) {
        guint signal = g_array_index(condition->signals, guint, i);
        guint variable = 0;

        while (variable < variables->len && g_array_index(variables, guint, variable) != signal) {
            variable++;
        }
        if (variable < variables->len) {
            mk_flag_add(&watch->variables, variable);
        } else {
            mk_trace_watch(session->trace, signal, watch);
        }
    }
}

/* Runs until the condition is true, or with `wanted` false until it is not, or until the deadline.
 * Returns whether it came to that; the outcome stays inconclusive if the run ends otherwise. */
static gboolean await(MkSession *session, const MkCondition *condition, gboolean wanted,
                      MkTime deadline, MkOutcome *outcome)
{
    MkFollower follower = {.condition = condition};
    MkWatch watch = {0};

    mk_session_watch(session, condition, &watch);
    outcome->verdict = MK_INCONCLUSIVE;
    for (gboolean running = mk_session_settle(session); running;
         running = mk_session_advance(session, MIN(deadline, follower.until), &watch)) {
        MkTime now = mk_session_now(session);
        gboolean is_true = mk_follower_update(&follower, session->trace->signals, now) == MK_TRUE;

        if (is_true == wanted || now >= deadline) {
            outcome->verdict = MK_PASS;
            return is_true == wanted;
        }
    }
    return FALSE;
}

static void fail(MkSession *session, const MkStep *step, MkOutcome *outcome, char *expected,
                 char *seen)
{
    outcome->verdict = MK_FAIL;
    mk_session_end(session, MK_FAIL, &step->label.place, expected, seen);
}

static char *seen_since(const MkSession *session, const MkStep *step, MkTime start)
{
    return mk_describe_signals(session->trace, step->condition, start, mk_session_now(session));
}

static char *expected_in_time(const char *what, const MkStep *step, MkTime start)
{
    if (step->span == 0) {
        return g_strdup_printf("expected %s at %s (the step has no `within`)", what,
                               mk_instant_text(start).text);
    }
    return g_strdup_printf("expected %s within %s of %s", what, mk_span_text(step->span).text,
                           mk_instant_text(start).text);
}

void mk_step_expect(MkSession *session, const MkStep *step, MkOutcome *outcome)
{
    MkTime start = mk_session_now(session);
    gboolean came =
        await(session, step->condition, TRUE, mk_time_after(start, step->span), outcome);
    MkTime now = mk_session_now(session);

    if (came && now - start < step->after) {
        fail(session, step, outcome,
             g_strdup_printf("expected %s no sooner than %s after %s, but it was true at %s",
                             step->condition->text, mk_span_text(step->after).text,
                             mk_instant_text(start).text, mk_instant_text(now).text),
             seen_since(session, step, now));
    } else if (came) {
        mk_outcome_met(outcome, now - start);
    } else if (!session->over) {
        fail(session, step, outcome, expected_in_time(step->condition->text, step, start),
             seen_since(session, step, start));
    }
}

/* A reading without `expires` goes on holding after the firmware has hung. */
static void remark_on_silence(const MkSession *session, const MkStep *step, MkTime start)
{
    const MkSignals *signals = session->trace->signals;

    for (guint i = 0; i < step->condition->signals->len; i++) {
        guint index = g_array_index(step->condition->signals, guint, i);
        const MkSignal *signal = mk_signals_describe(signals, index);
        const MkDeviceReading *reading = signal->source == MK_SIGNAL_READING
                                             ? session->trace->readings[signal->index].reading
                                             : NULL;

        if (reading != NULL && (reading->uart != G_MAXUINT || reading->peer != G_MAXUINT) &&
            reading->expires == MK_NEVER && mk_signals_last_value(signals, index) <= start &&
            mk_signals_value(signals, index, mk_session_now(session)).known) {
            g_ptr_array_add(session->result->remarks,
                            g_strdup_printf("line %d: %s got no new value during this step; "
                                            "`expires` would make it missing",
                                            step->label.place.line, signal->name));
        }
    }
}

void mk_step_keep(MkSession *session, const MkStep *step, MkOutcome *outcome)
{
    MkTime start = mk_session_now(session);

    if (await(session, step->condition, FALSE, mk_time_after(start, step->span), outcome)) {
        MkTime now = mk_session_now(session);

        fail(session, step, outcome,
             g_strdup_printf("expected %s for %s from %s, but it did not hold at %s",
                             step->condition->text, mk_span_text(step->span).text,
                             mk_instant_text(start).text, mk_instant_text(now).text),
             seen_since(session, step, now));
    } else if (!session->over && outcome->count == 1) {
        remark_on_silence(session, step, start);
    }
}

static void fail_receive(MkSession *session, const MkStep *step, MkOutcome *outcome, MkTime start)
{
    const char *uart = NULL;
    const MkTranscript *transcript = mk_trace_transcript(session->trace, step, &uart);
    const char *verb = step->medium == MK_MEDIUM_UART ? "printed" : "got";
    g_autofree char *what = g_strdup_printf("'%s' from %s", outcome->text, uart);
    g_autoptr(GString) tail = mk_transcript_tail(transcript, FALSE);
    g_autofree char *quoted = mk_quote_bytes(tail->str, tail->len);
    char *seen = tail->len > 0
                     ? g_strdup_printf("%s last %s %s", uart, verb, quoted)
                     : g_strdup_printf("%s has %s nothing%s", uart, verb,
                                       transcript->printed > 0 ? " since the last match" : "");

    fail(session, step, outcome, expected_in_time(what, step, start), seen);
}

void mk_step_receive(MkSession *session, const MkStep *step, MkOutcome *outcome)
{
    MkTime start = mk_session_now(session);
    MkTime deadline = mk_time_after(start, step->span);
    MkWatch watch = {0};

    if (step->medium == MK_MEDIUM_UART) {
        memset(&watch.uart_bytes[step->target], UINT8_MAX, sizeof(MkFlagSet));
    }
    outcome->verdict = MK_INCONCLUSIVE;
    for (gboolean running = mk_session_settle(session); running;
         running = mk_session_advance(session, deadline, &watch)) {
        MkTime now = mk_session_now(session);
        MkSearchOutcome search = mk_transcript_search(
            mk_trace_transcript(session->trace, step, NULL), step->pattern, now >= deadline);

        if (search == MK_SEARCH_FOUND) {
            outcome->verdict = MK_PASS;
            mk_outcome_met(outcome, now - start);
            return;
        }
        if (search == MK_SEARCH_TOO_COSTLY) {
            mk_session_end(
                session, MK_INCONCLUSIVE, &step->label.place,
                g_strdup("the pattern is too costly to try on what the firmware printed"), NULL);
        } else if (now >= deadline) {
            fail_receive(session, step, outcome, start);
        }
    }
}
