#include "tests/boards/bench.h"

#include "vmm/bundle/replay.h"

#define BUNDLE "manikin-out/s/replay.zip"
#define DETOUR (150 * MK_MILLISECOND)

JsonObject *run_board(Desk *desk, int code, const char *device, const char *rest)
{
    desk_write(desk, "s.yaml", desk_format(desk, "manikin: 1\ndevice: {%s}\n%s\n", device, rest));
    desk_manikin(desk, code, "run s.yaml");
    return desk_read_json(desk, "manikin-out/s/result.json");
}

static void go_back_and_finish(MkReplay *replay, MkTime time)
{
    MkPosition limit = {{.time = time, .instructions = G_MAXUINT64}, G_MAXUINT64, 0};
    MkTime end = mk_journal_end(replay->journal);

    assert_true(mk_player_approach(replay->player, &limit, NULL));
    assert_int_equal(mk_player_position(replay->player).stop.time, time);
    assert_true(mk_player_play(replay->player, end, G_MAXUINT, NULL));
    assert_int_equal(mk_player_agreement(replay->player).differed, MK_NEVER);
    assert_int_equal(mk_player_agreement(replay->player).agreed, end);
}

void assert_replays_from(Desk *desk, const char *const *times)
{
    MkRunOptions options = {.emulator.program = desk_path(desk, "build/manikin-qemu"),
                            .limits = {MK_NEVER, G_MAXUINT64, 0}};
    g_autoptr(MkBundle) bundle = mk_bundle_open(desk_path(desk, BUNDLE), NULL);

    assert_true(bundle != NULL && mk_bundle_load(bundle, NULL, NULL));
    for (; *times != NULL; times++) {
        g_autoptr(MkReplay) first = mk_replay_new(bundle, &options, TRUE, NULL);

        assert_true(mk_replay_seek(first, *times, NULL));

        MkTime time = mk_player_position(first->player).stop.time;
        assert_true(mk_player_play(first->player,
                                   MIN(time + DETOUR, mk_journal_end(first->journal) - 1),
                                   G_MAXUINT, NULL));
        go_back_and_finish(first, time);

        g_autoptr(MkReplay) second = mk_replay_new(bundle, &options, TRUE, NULL);
        go_back_and_finish(second, time);
    }
}
