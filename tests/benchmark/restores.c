/* How often in a second a bundle's run can be restored at a time and run for a millisecond, against
 * launching an emulator afresh. Usage: restores EMULATOR BUNDLE TIME */
#include "vmm/bundle/replay.h"

#include <stdio.h>

enum { RESTORES = 20000, LAUNCHES = 100 };

static void require(gboolean done, GError **error)
{
    if (!done) {
        fprintf(stderr, "restores: %s\n",
                *error != NULL ? (*error)->message : "the digests differ");
        exit(EXIT_FAILURE);
    }
}

static double per_second(int count, gint64 began)
{
    return count * (double)G_USEC_PER_SEC / (double)(g_get_monotonic_time() - began);
}

static void run_to(MkEmulator *emulator, MkTime time, GError **error)
{
    while (mk_emulator_position(emulator).time < time) {
        require(mk_emulator_run(emulator, &(MkRunOrder){.until = time}, error), error);
    }
}

int main(int count, char **arguments)
{
    g_autoptr(GError) error = NULL;

    if (count != 4) {
        return EXIT_FAILURE;
    }

    MkRunOptions options = {.emulator.program = arguments[1], .limits = {MK_NEVER, G_MAXUINT64, 0}};
    g_autoptr(MkBundle) bundle = mk_bundle_open(arguments[2], &error);
    require(bundle != NULL && mk_bundle_load(bundle, NULL, &error), &error);

    g_autoptr(MkReplay) replay = mk_replay_new(bundle, &options, TRUE, &error);
    require(replay != NULL && mk_replay_seek(replay, arguments[3], &error), &error);

    MkEmulator *emulator = mk_player_emulator(replay->player);
    MkStop start = mk_emulator_position(emulator);
    g_autoptr(GBytes) snapshot = mk_emulator_save(emulator, &error);
    require(snapshot != NULL, &error);
    run_to(emulator, start.time + MK_MILLISECOND, &error);

    g_autofree char *straight = mk_emulator_digest(emulator, &error);
    gint64 began = g_get_monotonic_time();
    for (int i = 0; i < RESTORES; i++) {
        require(mk_emulator_restore(emulator, snapshot, &start, &error), &error);
        run_to(emulator, start.time + MK_MILLISECOND, &error);
    }

    double restores = per_second(RESTORES, began);
    g_autofree char *restored = mk_emulator_digest(emulator, &error);
    require(g_strcmp0(straight, restored) == 0, &error);

    began = g_get_monotonic_time();
    for (int i = 0; i < LAUNCHES; i++) {
        g_autoptr(MkReplay) fresh = mk_replay_new(bundle, &options, FALSE, &error);

        require(fresh != NULL && mk_player_play(fresh->player, MK_MILLISECOND, G_MAXUINT, &error),
                &error);
    }
    printf("%.0f restores a second, each running 1 ms (%" G_GUINT64_FORMAT
           " instructions); %.0f fresh launches\n",
           restores, mk_emulator_position(emulator).instructions - start.instructions,
           per_second(LAUNCHES, began));
    return EXIT_SUCCESS;
}
