#include "vmm/runner/idle-stimuli.h"

#include "vmm/runner/steps.h"

typedef struct {
    MkSession *session;
    guint position; /* among the result's steps */
    MkFlagSet told; /* the pins that need no further word */
} Walk;

/* A read of a whole port does not tell which of its pins the firmware heeds. On a pin that the chip
 * drives, the value is only where the wire rests. */
static void doubt_pin(MkSession *session, const MkStep *step, guint index)
{
    const MkDevicePin *pin = &g_array_index(session->device->pins, MkDevicePin, index);

    if (mk_flag_is_set(&session->levels_read, index)) {
        g_ptr_array_add(session->result->remarks,
                        g_strdup_printf("line %d: the firmware never sampled %s (%s); at most it "
                                        "drove it, or read it as a level",
                                        step->label.place.line, pin->name, pin->pin));
        return;
    }
    g_ptr_array_add(
        session->result->findings,
        mk_finding_new(MK_INCONCLUSIVE, &step->label.place, mk_session_now(session),
                       g_strdup_printf("%s was set, but the firmware never sampled %s after that",
                                       pin->name, pin->pin),
                       g_strdup("check the wiring in the device file")));
}

static void doubt_step(const MkStep *step, void *context)
{
    Walk *walk = context;
    MkSession *session = walk->session;
    gboolean ran = g_array_index(session->result->steps, MkOutcome, walk->position++).count > 0;

    for (guint i = 0; ran && step->kind == MK_STEP_SET && i < step->settings->len; i++) {
        const MkSignal *signal = mk_signals_describe(
            session->trace->signals, g_array_index(step->settings, MkSetting, i).signal);

        if (signal->source == MK_SIGNAL_ANALOG && !mk_flag_is_set(&walk->told, signal->index)) {
            mk_flag_add(&walk->told, signal->index);
            doubt_pin(session, step, signal->index);
        }
    }
}

void mk_doubt_idle_stimuli(MkSession *session)
{
    mk_steps_visit(session->result->scenario->steps, doubt_step,
                   &(Walk){session, 0, session->sampled});
}
