/* One planned run, from its start to the files in its folder. */
#pragma once

#include "vmm/cli/command.h"
#include "vmm/cli/plan.h"
#include "vmm/report/record.h"

/* What all the jobs of a command share. */
typedef struct {
    const MkEmulatorSettings *settings;
    gboolean json, colour, withhold;
    GCancellable *cancellable;
    MkOpenings *openings;
    MkStatement statement;
} MkJobOptions;

typedef struct {
    const MkPlannedRun *run;
    _Atomic MkTime reached; /* for other threads to watch */

    /* Once it is done. Both texts stay NULL if it was interrupted. */
    MkVerdict verdict;
    guint patient_groups; /* as in MkScenario */
    char *printed, *junit;
} MkJob;

void mk_job_do(MkJob *job, const MkJobOptions *options);
