/* One run's result, borne out by repeating its bundle and judging it again. */
#pragma once

#include "vmm/input/json.h"
#include "vmm/runner/run.h"

typedef struct {
    MkRunOptions run;
    char **supplied; /* files that bundles may have withheld; or NULL */
    guint jobs;
} MkWitnessOptions;

typedef struct {
    const char *folder;
    GBytes *result_file, *bundle_file; /* borrowed; NULL if it is missing */

    /* Either of these, */
    char *objection; /* why the result does not count */
    GError *trouble; /* Manikin failed, or ran out of time */

    /* or all of these. */
    JsonObject *result; /* of judging it again: nothing in it comes from the files' claims */
    JsonObject *manifest;
    MkVerdict verdict;
    guint sweep_size;
} MkWitness;

/* Takes an array of MkWitness that have their first three members. */
void mk_witnesses_hear(GArray *witnesses, const MkWitnessOptions *options);
void mk_witness_clear(void *element);
