/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When to look for a wait loop, and how many passes to skip. A skip is exact, so none of this can
 * change a run, and none of it is in a snapshot. */
#include "vmm/qemu/loops/pass.h"

#include "vmm/qemu/coverage.h"

/* In instructions. Looks are close together after a skip, and ever further apart without one. */
enum { SHORTEST_GAP = 40, LONGEST_GAP = 60000, GAP_SHARE = 4, LEAST_ROOM = 256 };

/* What following an instruction and translating one take, in instructions that could have run. */
enum { STEP_COST = 40, TRANSLATION_COST = 1500 };

/* Where no loop is known, looking may take one part in so many of the time. Skipped instructions
 * take none, and count for little. */
enum { PATIENCE = 100, SKIPPED_DISCOUNT = 32, MOST_CREDIT = 1 << 27 };

/* A loop in which something moves is followed several times, which fewer passes do not repay. */
enum { FEWEST_PASSES = 64 };

/* How many more looks at an address may fail before it counts as unknown again. */
enum { HALF_WORDS = 1 << 17, HOPE = 3 };
static uint8_t hopes[HALF_WORDS];

static int64_t credit = MOST_CREDIT;
static int64_t until_look;
static uint64_t since_skip = LONGEST_GAP / GAP_SHARE;
static uint32_t looks;

void mk_loops_note_run(uint32_t count)
{
    credit = MIN(credit + count, MOST_CREDIT);
    until_look -= count;
    since_skip += count;
}

/* The gaps are uneven, so that looks do not keep in step with the firmware. */
static void plan_look(void)
{
    until_look = CLAMP(since_skip / GAP_SHARE, SHORTEST_GAP, LONGEST_GAP) + looks++ * 7 % 17;
}

uint64_t mk_loops_gap(uint64_t room)
{
    if (until_look <= 0) {
        plan_look();
    }
    return mk_machine.setup.no_skip || room < (uint64_t)until_look + LEAST_ROOM
               ? room
               : (uint64_t)until_look;
}

/* The passes that surely repeat, or 0; and in `doubtful`, how many after them hold the loop's end.
 */
static uint64_t count_passes(MkPass *pass, uint64_t room, uint64_t *doubtful)
{
    uint64_t too_many = room / pass->length;
    uint64_t enough = FEWEST_PASSES;

    if (pass->steady) {
        return too_many;
    }
    if (too_many < enough || mk_coverage_hears_values() || !mk_pass_repeats(pass, enough)) {
        return 0;
    }
    if (mk_pass_repeats(pass, too_many)) {
        return too_many;
    }
    while (too_many - enough > FEWEST_PASSES) {
        uint64_t middle = enough + (too_many - enough) / 2;

        *(mk_pass_repeats(pass, middle) ? &enough : &too_many) = middle;
    }
    *doubtful = too_many - enough;
    return enough;
}

static uint8_t *hope_at(uint32_t address)
{
    return &hopes[address / 2 % HALF_WORDS];
}

static void remember_loop(const MkPass *pass)
{
    for (uint32_t i = 0; i < pass->length; i++) {
        *hope_at(pass->addresses[i]) |= 1;
    }
    *hope_at(pass->anchor.pc) = HOPE;
    since_skip = 0;
}

MkSkip mk_loops_skip(uint64_t room)
{
    static MkPass pass;
    uint8_t *hope = hope_at(mk_machine.env->regs[MK_REGISTER_PC]);

    if (mk_machine.setup.no_skip || room < LEAST_ROOM) {
        return (MkSkip){0};
    }
    plan_look();
    if (*hope == 0 && credit < 0) {
        return (MkSkip){0};
    }

    uint64_t doubtful = 0;
    uint64_t passes = mk_pass_find(&pass, room) ? count_passes(&pass, room, &doubtful) : 0;
    uint64_t skipped = passes > 0 ? (passes - 1) * pass.length : 0;

    if (skipped > (uint64_t)pass.steps * STEP_COST / 8) {
        remember_loop(&pass);
        credit += (int64_t)skipped / SKIPPED_DISCOUNT;
        until_look = SHORTEST_GAP + (int64_t)(doubtful + 1) * pass.length;
    } else if (*hope > 0) {
        --*hope;
    } else {
        credit -=
            PATIENCE * (pass.steps * STEP_COST + (int64_t)pass.translations * TRANSLATION_COST);
    }
    if (skipped == 0) {
        return (MkSkip){0};
    }
    mk_pass_advance(&pass, passes - 1);
    return (MkSkip){skipped, pass.length};
}
