/* Turns the settings of signals into the corners of their graphs, all in the order of time. */
#pragma once

#include "vmm/trace/signals.h"

typedef struct {
    MkTime time;
    double value; /* NaN while it is missing */
    double slope; /* for each nanosecond, until its next corner */
} MkCorner;

/* `text` is that of a signal that is text, or NULL. A signal that jumps at the end of a slope has
 * two corners at that instant. */
typedef void MkCornerSink(void *context, guint signal, const MkCorner *corner, const char *text);

typedef struct MkSampler MkSampler;

/* Along a slope there is a corner at each multiple of `grain`, unless that is MK_NEVER. */
MkSampler *mk_sampler_new(guint signal_count, MkTime grain, MkCornerSink *sink, void *context);
void mk_sampler_free(MkSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MkSampler, mk_sampler_free)

/* A signal that is never set has no corners. */
void mk_sampler_set(MkSampler *sampler, guint signal, MkTime now, const MkCourse *course);

void mk_sampler_finish(MkSampler *sampler, MkTime end);
