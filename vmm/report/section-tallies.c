/* Verdicts by patient group and by requirement. */
#include "vmm/report/html.h"
#include "vmm/report/piles.h"
#include "vmm/report/sections.h"

#include "vmm/evidence/text.h"

#define COUNT_TITLES ">Pass", ">Fail", ">Inconclusive", ">Error"

static void add_tally(GString *page, const char *name, const guint counts[MK_VERDICTS])
{
    static const MkVerdict order[] = {MK_PASS, MK_FAIL, MK_INCONCLUSIVE, MK_BROKEN};
    MkVerdict worst = MK_BROKEN;

    while (worst > MK_PASS && counts[worst] == 0) {
        worst--;
    }
    mk_html(page, "<tr><th>%s</th><td>", name);
    mk_html_badge(page, mk_verdict_name(worst));
    g_string_append(page, "</td>");
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        g_string_append_printf(page, "<td class=\"number%s\">%u</td>",
                               counts[order[i]] == 0 ? " zero" : "", counts[order[i]]);
    }
}

void mk_section_groups(GString *page, const GPtrArray *runs)
{
    g_autoptr(MkPiles) groups = mk_piles_by(runs, offsetof(MkSummary, groups));

    if (groups->list->len == 0) {
        return;
    }
    g_string_append(page, "\n<section id=\"groups\"><h2>Patient groups</h2>");
    mk_html_head(page, (const char *[]){"Group", "Result", COUNT_TITLES, "", NULL});
    for (guint i = 0; i < groups->list->len; i++) {
        const MkPile *group = groups->list->pdata[i];
        guint counts[MK_VERDICTS];

        mk_summaries_count(group->runs, counts);
        add_tally(page, group->key, counts);
        g_string_append(page, "<td class=\"wide\">");
        mk_html_shares(page, counts);
        g_string_append(page, "</td></tr>\n");
    }
    g_string_append(page, "</tbody></table></section>");
}

/* A step that did not run has shown nothing, even in a run that passed. */
static MkVerdict verdict_on(const MkSummary *run, const char *requirement)
{
    return g_strv_contains((const char *const *)run->unreached, requirement)
               ? MAX(run->verdict, MK_INCONCLUSIVE)
               : run->verdict;
}

/* It leads to the worst of the scenario's runs. */
static void add_scenario(GString *page, const MkPile *scenario, const char *requirement)
{
    const MkSummary *worst = scenario->runs->pdata[0];
    g_autofree char *stem = mk_scenario_stem(scenario->key);

    for (guint i = 1; i < scenario->runs->len; i++) {
        const MkSummary *run = scenario->runs->pdata[i];

        worst = verdict_on(run, requirement) > verdict_on(worst, requirement) ? run : worst;
    }
    mk_html_run_link(page, worst, "cell", verdict_on(worst, requirement));
    mk_html(page, "%s", stem);
    if (scenario->runs->len > 1) {
        g_string_append_printf(page, " &times;%u", scenario->runs->len);
    }
    g_string_append(page, "</a>");
}

static void add_requirement(GString *page, const MkPile *requirement)
{
    g_autoptr(MkPiles) scenarios = mk_piles_new();
    guint counts[MK_VERDICTS] = {0};

    for (guint i = 0; i < requirement->runs->len; i++) {
        const MkSummary *run = requirement->runs->pdata[i];

        counts[verdict_on(run, requirement->key)]++;
        mk_piles_add(scenarios, run->scenario, run);
    }
    add_tally(page, requirement->key, counts);
    g_string_append(page, "<td class=\"wide wraps\">");
    for (guint i = 0; i < scenarios->list->len; i++) {
        add_scenario(page, scenarios->list->pdata[i], requirement->key);
    }
    g_string_append(page, "</td></tr>\n");
}

void mk_section_requirements(GString *page, const GPtrArray *runs)
{
    g_autoptr(MkPiles) requirements = mk_piles_by(runs, offsetof(MkSummary, covers));

    for (guint i = 0; i < runs->len; i++) {
        for (char **name = ((MkSummary *)runs->pdata[i])->unreached; *name != NULL; name++) {
            mk_piles_add(requirements, *name, runs->pdata[i]);
        }
    }
    if (requirements->list->len == 0) {
        return;
    }
    mk_piles_sort(requirements);
    g_string_append(page,
                    "\n<section id=\"requirements\"><h2>Requirements and hazards</h2>"
                    "<p class=\"quiet\">Each has the worst verdict of the runs that cover it. "
                    "What no scenario names is not listed.</p>");
    mk_html_head(page, (const char *[]){"Covered", "Result", COUNT_TITLES, "Scenarios", NULL});
    for (guint i = 0; i < requirements->list->len; i++) {
        add_requirement(page, requirements->list->pdata[i]);
    }
    g_string_append(page, "</tbody></table></section>");
}
