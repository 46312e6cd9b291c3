#include "vmm/release/witness.h"

#include "vmm/bundle/archive.h"
#include "vmm/bundle/replay.h"

static gboolean repeat(MkWitness *witness, const MkWitnessOptions *options, GError **error)
{
    const MkPlace nowhere = {0};

    if (witness->result_file == NULL) {
        return mk_fail_at(error, &nowhere, "it has no result.json, so its result is missing");
    }
    if (witness->bundle_file == NULL) {
        return mk_fail_at(error, &nowhere,
                          "it has no replay.zip: that is missing, or the run "
                          "ended in an error");
    }

    g_autoptr(MkBundle) bundle = mk_bundle_parse("replay.zip", witness->bundle_file, error);
    if (bundle == NULL || !mk_bundle_supply(bundle, options->supplied, error) ||
        !mk_bundle_load(bundle, NULL, error)) {
        return FALSE;
    }
    if (!g_bytes_equal(witness->result_file, mk_members_find(bundle->members, "result.json"))) {
        return mk_fail_at(error, &nowhere, "its result.json is not the one in its replay.zip");
    }

    g_autoptr(MkReplay) replay = mk_replay_new(bundle, &options->run, FALSE, error);
    if (replay == NULL || !mk_replay_finish(replay, TRUE, &witness->objection, error)) {
        return FALSE;
    }
    if (witness->objection != NULL) {
        return TRUE;
    }
    if (replay->judged == NULL) {
        return mk_fail_at(error, &nowhere, "it could not be judged again");
    }
    witness->result = json_object_ref(replay->judged);
    witness->manifest = json_object_ref(bundle->manifest);
    witness->verdict = bundle->verdict;
    witness->sweep_size = mk_scenario_file_count(bundle->scenario_file);
    return TRUE;
}

static void hear(void *element, void *options)
{
    MkWitness *witness = element;

    if (!repeat(witness, options, &witness->trouble) &&
        g_error_matches(witness->trouble, MK_ERROR, MK_ERROR_INPUT)) {
        witness->objection = g_strdup(witness->trouble->message);
        g_clear_error(&witness->trouble);
    }
}

void mk_witnesses_hear(GArray *witnesses, const MkWitnessOptions *options)
{
    GThreadPool *pool = g_thread_pool_new(hear, (void *)options, (int)options->jobs, FALSE, NULL);

    for (guint i = 0; i < witnesses->len; i++) {
        g_thread_pool_push(pool, &g_array_index(witnesses, MkWitness, i), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
}

void mk_witness_clear(void *element)
{
    MkWitness *witness = element;

    g_free(witness->objection);
    g_clear_error(&witness->trouble);
    g_clear_pointer(&witness->result, json_object_unref);
    g_clear_pointer(&witness->manifest, json_object_unref);
}
