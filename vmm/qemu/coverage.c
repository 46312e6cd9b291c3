/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the firmware has run, with no instrumented build. Each instruction, and each way that a
 * condition can go, sets a mark of its own. Nothing is counted and nothing belongs to a translated
 * block, so the marks are the same wherever a pause cut a block, whether an instruction was begun
 * twice, and however many passes of a wait loop were skipped. */
#include "vmm/qemu/adapter.h"

#include "exec/exec-all.h"
#include "qemu/bitmap.h"
#include "tcg/tcg-op.h"

#include "exec/helper-head.h"
#include "tcg/tcg-internal.h"

#include "vmm/protocol/coverage.h"
#include "vmm/qemu/coverage.h"
#include "vmm/qemu/hooks.h"

/* More than three for each half word of the largest chip's memories. */
enum { MARK_LIMIT = 1 << 22 };
enum { MATCH_BITS = 15, PAIR_BITS = 16, SITE_BITS = 12, PAIRS_OF_A_SITE = 48 };

/* A mark is SETTLED once the code that sets it has been thrown away. */
enum { SET = 1, SETTLED = 2, INSTRUCTIONS_BETWEEN_SETTLINGS = 1 << 22 };

static MkCover cover;
static uint64_t settled_at;

/* A feature has its mark from its first translation on. */
static uint8_t marks[MARK_LIMIT] QEMU_ALIGNED(8);
static GArray *features;  /* uint32_t, by mark */
static GHashTable *slots; /* feature -> its mark */
static uint32_t translated;

static struct {
    uint8_t matches[1 << MATCH_BITS]; /* by a hash of the instruction and the byte */
    DECLARE_BITMAP(known, 1 << PAIR_BITS);
    uint8_t of_site[1 << SITE_BITS];
    uint32_t count;
} compared QEMU_ALIGNED(8);
static MkComparison pairs[MK_COMPARISON_LIMIT];

/* The first of `count` marks in a row, for this feature and those after it. */
static uint8_t *marks_for(uint32_t feature, uint32_t count)
{
    void *slot = NULL;

    if (!g_hash_table_lookup_extended(slots, GUINT_TO_POINTER(feature), NULL, &slot)) {
        if (features->len + count > MARK_LIMIT) {
            mk_link_fail("the firmware has run more code than coverage can follow");
        }
        slot = GUINT_TO_POINTER(features->len);
        g_hash_table_insert(slots, GUINT_TO_POINTER(feature), slot);
        for (uint32_t next = feature; next != feature + count; next++) {
            g_array_append_val(features, next);
        }
    }
    return &marks[GPOINTER_TO_UINT(slot)];
}

/* A block that cannot be interrupted is translated only to be studied, and never runs. */
static gboolean translates(MkCover least)
{
    return cover >= least && tcg_ctx->exitreq_label != NULL;
}

void mk_hook_translate_instruction(uint32_t pc)
{
    if (!translates(MK_COVER_INSTRUCTIONS)) {
        return;
    }
    translated = mk_memory_unalias(pc);

    const uint8_t *mark = marks_for(translated, 1);
    if (cover != MK_COVER_INSTRUCTIONS || *mark == 0) {
        /* One base for all lets the host keep it in a register. */
        tcg_gen_st8_i32(tcg_constant_i32(SET), tcg_constant_ptr(marks), mark - marks);
    }
}

void mk_hook_translate_condition(uint32_t pc, int condition, TCGv_i32 value)
{
    if (!translates(MK_COVER_EDGES)) {
        return;
    }

    TCGv_i32 outcome = tcg_temp_new_i32();
    TCGv_ptr mark = tcg_temp_new_ptr();

    tcg_gen_setcondi_i32(condition, outcome, value, 0);
    tcg_gen_ext_i32_ptr(mark, outcome);
    tcg_gen_add_ptr(mark, mark, tcg_constant_ptr(marks));
    tcg_gen_st8_i32(tcg_constant_i32(SET), mark,
                    marks_for(mk_memory_unalias(pc) ^ MK_FEATURE_EDGE, 2) - marks);
    tcg_temp_free_ptr(mark);
    tcg_temp_free_i32(outcome);
}

static uint32_t hash(uint32_t first, uint32_t second, unsigned bits)
{
    return ((uint64_t)first << 32 | second) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
}

/* A loop that compares text has the same edges for each byte, so each byte that matches is a
 * feature. A counter would fill the list of pairs, so each instruction has only a share of it. */
static void note_comparison(uint32_t pc, uint32_t left, uint32_t right)
{
    if (cover != MK_COVER_COMPARISONS) {
        return;
    }
    if (left == right) {
        if (left <= UINT8_MAX) {
            compared.matches[hash(pc, left, MATCH_BITS)] = 1;
        }
        return;
    }

    uint8_t *share = &compared.of_site[hash(0, pc, SITE_BITS)];
    if (*share < PAIRS_OF_A_SITE && compared.count < MK_COMPARISON_LIMIT &&
        !test_and_set_bit(hash(hash(0, left, 32), right, PAIR_BITS), compared.known)) {
        pairs[compared.count++] = (MkComparison){left, right};
        ++*share;
    }
}

static const TCGHelperInfo comparison_helper = {note_comparison, "note_comparison", TCG_CALL_NO_RWG,
                                                dh_typemask(void, 0) | dh_typemask(i32, 1) |
                                                    dh_typemask(i32, 2) | dh_typemask(i32, 3)};

void mk_hook_translate_comparison(TCGv_i32 left, TCGv_i32 right)
{
    if (translates(MK_COVER_EDGES)) {
        TCGTemp *arguments[] = {tcgv_i32_temp(tcg_constant_i32((int32_t)translated)),
                                tcgv_i32_temp(left), tcgv_i32_temp(right)};

        tcg_gen_callN(note_comparison, NULL, G_N_ELEMENTS(arguments), arguments);
    }
}

bool mk_coverage_hears_values(void)
{
    return cover == MK_COVER_COMPARISONS;
}

void mk_serve_cover(const MkMessage *message)
{
    MkCover wanted = *(const uint32_t *)message->data;

    if (features == NULL && mk_instruction_count() == 0) {
        features = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        slots = g_hash_table_new(NULL, NULL);
        tcg_add_helper(&comparison_helper);
    } else if (wanted < MK_COVER_EDGES || cover < MK_COVER_EDGES) {
        mk_link_fail("what is covered was settled by the first instruction");
    }
    cover = wanted;
    memset(marks, 0, features->len);
    memset(&compared, 0, sizeof compared);
}

/* Most marks are clear, so eight are passed over at once. */
static guint next_set(const uint8_t *flags, guint from, guint count)
{
    while (from < count && flags[from] == 0) {
        from += from % 8 == 0 && ldq_he_p(&flags[from]) == 0 ? 8 : 1;
    }
    return from;
}

/* A store for each instruction doubles the time of a tight loop. Marks that are never cleared need
 * setting only once, so what has run is translated again without them. */
void mk_coverage_settle(void)
{
    if (cover != MK_COVER_INSTRUCTIONS ||
        mk_instruction_count() - settled_at < INSTRUCTIONS_BETWEEN_SETTLINGS) {
        return;
    }
    settled_at = mk_instruction_count();
    for (guint i = 0; (i = next_set(marks, i, features->len)) < features->len; i++) {
        if (marks[i] == SET) {
            marks[i] = SETTLED;
            tb_invalidate_phys_addr(mk_machine.cpu->as, g_array_index(features, uint32_t, i),
                                    MEMTXATTRS_UNSPECIFIED);
        }
    }
}

void mk_serve_coverage(const MkMessage *message)
{
    guint count = features != NULL ? features->len : 0;
    guint match_count = cover == MK_COVER_COMPARISONS ? sizeof compared.matches : 0;
    g_autofree uint32_t *found = g_new(uint32_t, count + match_count + 1);
    size_t length = 0;

    for (guint i = 0; (i = next_set(marks, i, count)) < count; i++) {
        found[length++] = g_array_index(features, uint32_t, i);
    }
    for (guint i = 0; (i = next_set(compared.matches, i, match_count)) < match_count; i++) {
        found[length++] = MK_FEATURE_MATCH | i;
    }
    mk_link_send(message->type, found, length * sizeof *found);
}

void mk_serve_comparisons(const MkMessage *message)
{
    mk_link_send(message->type, pairs, compared.count * sizeof *pairs);
}
