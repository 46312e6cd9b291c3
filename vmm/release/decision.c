#include "vmm/release/decision.h"

#include "vmm/evidence/text.h"

typedef struct {
    const MkPolicy *policy;
    const MkWitness *runs;
    guint count;
    gboolean *accepted; /* for each run: it is a known anomaly */
    GArray *rulings;
} Hearing;

static gboolean lists(JsonObject *object, const char *key, const char *word)
{
    for (guint i = 0; i < mk_json_count(object, key); i++) {
        if (g_strcmp0(mk_json_item(object, key, i), word) == 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_anomaly(const MkAnomaly *anomaly, const MkWitness *run)
{
    gboolean fits = g_str_equal(anomaly->run, run->folder) ||
                    g_str_equal(anomaly->run, mk_json_text(run->result, "name", ""));

    for (guint i = 0; anomaly->finding != NULL && i < mk_json_count(run->result, "reasons"); i++) {
        fits &= strstr(mk_json_item(run->result, "reasons", i), anomaly->finding) != NULL;
    }
    return fits && run->verdict != MK_PASS;
}

static void rule_on_anomalies(Hearing *hearing)
{
    for (guint n = 0; n < hearing->policy->anomalies->len; n++) {
        const MkAnomaly *anomaly = &g_array_index(hearing->policy->anomalies, MkAnomaly, n);
        gboolean used = FALSE;

        for (guint i = 0; i < hearing->count; i++) {
            const MkWitness *run = &hearing->runs[i];

            if (is_anomaly(anomaly, run)) {
                hearing->accepted[i] = used = TRUE;
                mk_rule(hearing->rulings, MK_RULING_NOTE, "anomaly", "%s: %s, accepted by %s: %s",
                        run->folder, mk_verdict_name(run->verdict), anomaly->owner,
                        anomaly->reason);
            }
        }
        if (!used) {
            mk_rule(hearing->rulings, MK_RULING_NOTE, "anomaly",
                    "\"%s\" fits no run that did not pass", anomaly->run);
        }
    }
}

static gboolean falls_under(const MkThreshold *threshold, const MkWitness *run)
{
    return threshold->tag != NULL ? lists(run->result, "tags", threshold->tag)
                                  : lists(run->result, "patient_groups", threshold->group);
}

/* Whether so many of a total reach a share. The slack is less than one in any real total. */
static gboolean reaches(guint64 part, guint64 total, double percent)
{
    return total > 0 && (double)part * 100 >= percent * (double)total * (1 - 1e-12);
}

static void rule_on_threshold(const Hearing *hearing, const MkThreshold *threshold)
{
    guint passed = 0;
    guint total = 0;

    for (guint i = 0; i < hearing->count; i++) {
        if (!hearing->accepted[i] && falls_under(threshold, &hearing->runs[i])) {
            total++;
            passed += hearing->runs[i].verdict == MK_PASS;
        }
    }
    mk_rule(hearing->rulings,
            mk_holds(total >= threshold->runs && reaches(passed, total, threshold->percent)),
            "threshold", "%s %s: %u of %u runs passed; it takes %g%% of at least %u",
            threshold->tag != NULL ? "tag" : "group",
            threshold->tag != NULL ? threshold->tag : threshold->group, passed, total,
            threshold->percent, threshold->runs);
}

/* A run under a threshold is that threshold's to judge. Any other must pass. */
static void rule_on_verdicts(const Hearing *hearing)
{
    const GArray *thresholds = hearing->policy->thresholds;
    guint passed = 0;

    for (guint i = 0; i < hearing->count; i++) {
        const MkWitness *run = &hearing->runs[i];
        const char *reason = mk_json_item(run->result, "reasons", 0);
        gboolean tolerated = FALSE;

        for (guint n = 0; n < thresholds->len; n++) {
            const MkThreshold *threshold = &g_array_index(thresholds, MkThreshold, n);

            tolerated |= threshold->percent < 100 && falls_under(threshold, run);
        }
        passed += run->verdict == MK_PASS;
        if (run->verdict != MK_PASS && !hearing->accepted[i]) {
            mk_rule(hearing->rulings, tolerated ? MK_RULING_NOTE : MK_RULING_FAIL, "verdict",
                    "%s: %s%s: %s", run->folder, mk_verdict_name(run->verdict),
                    tolerated ? ", under a threshold" : "", reason != NULL ? reason : "");
        }
    }
    mk_rule(hearing->rulings,
            passed == 0                ? MK_RULING_FAIL
            : passed == hearing->count ? MK_RULING_OK
                                       : MK_RULING_NOTE,
            "verdict", "%u of %u runs passed", passed, hearing->count);
    for (guint n = 0; n < thresholds->len; n++) {
        rule_on_threshold(hearing, &g_array_index(thresholds, MkThreshold, n));
    }
}

/* Whether a step or check has that outcome and, unless it is NULL, covers the requirement. */
static gboolean has_outcome(const MkWitness *run, const char *outcome, const char *requirement)
{
    static const char *const keys[] = {"steps", "checks"};

    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
        for (guint i = 0; i < mk_json_count(run->result, keys[k]); i++) {
            JsonObject *row = mk_json_row(run->result, keys[k], i);

            if (g_str_equal(mk_json_text(row, "outcome", ""), outcome) &&
                (requirement == NULL || lists(row, "covers", requirement))) {
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean covers_requirement(const MkWitness *run, const char *requirement)
{
    return lists(run->result, "covers", requirement) || has_outcome(run, "pass", requirement) ||
           has_outcome(run, "done", requirement);
}

static gboolean covers_class(const MkWitness *run, const char *class)
{
    if (g_str_has_prefix(class, "class-")) {
        return lists(run->result, "tags", class);
    }
    for (guint i = 0; i < mk_json_count(run->result, "faults"); i++) {
        JsonObject *fault = mk_json_row(run->result, "faults", i);

        if (g_ascii_strcasecmp(mk_json_text(fault, "fault", ""), class) == 0 &&
            mk_json_truth(fault, "met") && mk_json_whole(fault, "meetings", 0) > 0) {
            return TRUE;
        }
    }
    return FALSE;
}

/* A scenario that only waits passes, but shows nothing. */
static void rule_on_cover(const Hearing *hearing, const char *topic, char **names,
                          gboolean (*covers)(const MkWitness *run, const char *name))
{
    for (; names != NULL && *names != NULL; names++) {
        guint count = 0;

        for (guint i = 0; i < hearing->count; i++) {
            const MkWitness *run = &hearing->runs[i];

            count +=
                run->verdict == MK_PASS && has_outcome(run, "pass", NULL) && covers(run, *names);
        }
        if (count == 0) {
            mk_rule(hearing->rulings, MK_RULING_FAIL, topic,
                    "%s is covered by no run that passed a check", *names);
        } else {
            mk_rule(hearing->rulings, MK_RULING_OK, topic, "%s is covered by %u passing run%s",
                    *names, count, count == 1 ? "" : "s");
        }
    }
}

static void rule_on_egress(const Hearing *hearing)
{
    gboolean any = FALSE;

    for (guint i = 0; i < hearing->count; i++) {
        const MkWitness *run = &hearing->runs[i];
        gint64 attempts = mk_json_whole(run->result, "egress_count", 0);

        if (attempts > 0) {
            any = TRUE;
            mk_rule(hearing->rulings,
                    hearing->policy->allows_egress ? MK_RULING_NOTE : MK_RULING_FAIL, "egress",
                    "%s: attempts to reach what is not declared: %" G_GINT64_FORMAT, run->folder,
                    attempts);
        }
    }
    if (!any) {
        mk_rule(hearing->rulings, MK_RULING_OK, "egress", "none");
    }
}

/* `pattern` matches a record of LCOV's, and its group is the count of executions. */
static void rule_on_coverage(GBytes *lcov, const char *what, const char *pattern, double least,
                             GArray *rulings)
{
    if (least < 0) {
        return;
    }
    if (lcov == NULL) {
        mk_rule(rulings, MK_RULING_FAIL, "coverage", "%s were not measured; run with --coverage",
                what);
        return;
    }

    g_autoptr(GRegex) record = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *text = g_bytes_get_data(lcov, NULL);
    guint reached = 0;
    guint total = 0;

    for (g_regex_match(record, text != NULL ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *count = g_match_info_fetch(match, 1);

        total++;
        reached += g_ascii_strtoull(count, NULL, 10) > 0;
    }
    mk_rule(rulings, mk_holds(reaches(reached, total, least)), "coverage",
            "%u of %u %s ran; it takes %g%%", reached, total, what, least);
}

/* A share says little if an image is not in the total. Such notes open the file. */
static void rule_on_unmeasured(GBytes *lcov, GArray *rulings)
{
    const char *line = lcov != NULL ? g_bytes_get_data(lcov, NULL) : NULL;

    while (line != NULL && g_str_has_prefix(line, "# ")) {
        int length = (int)strcspn(line + 2, "\n");

        mk_rule(rulings, MK_RULING_NOTE, "coverage", "%.*s", length, line + 2);
        line += 2 + length;
        line += *line == '\n';
    }
}

void mk_decide(const MkPolicy *policy, const MkResults *results, GArray *rulings)
{
    GBytes *lcov = g_tree_lookup(results->files, "coverage.info");
    g_autofree gboolean *accepted = g_new0(gboolean, results->runs->len);
    Hearing hearing = {policy, (const MkWitness *)results->runs->data, results->runs->len, accepted,
                       rulings};

    rule_on_anomalies(&hearing);
    rule_on_verdicts(&hearing);
    rule_on_cover(&hearing, "requirement", policy->requirements, covers_requirement);
    rule_on_cover(&hearing, "fault class", policy->fault_classes, covers_class);
    rule_on_coverage(lcov, "lines", "^DA:\\d+,(\\d+)", policy->coverage.lines, rulings);
    rule_on_coverage(lcov, "functions", "^FNDA:(\\d+),", policy->coverage.functions, rulings);
    rule_on_unmeasured(lcov, rulings);
    rule_on_egress(&hearing);
}
