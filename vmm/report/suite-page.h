/* The page of a suite, made from its runs' results alone. */
#pragma once

#include "vmm/report/changes.h"

/* Writes index.html, and coverage.info unless `coverage` is NULL. `runs` holds MkSummary, whose
 * folders lie in `out`. `changes` may be NULL. Sets MK_ERROR_INTERNAL. */
gboolean mk_suite_page_write(const char *out, const GPtrArray *runs, const MkCoverage *coverage,
                             const MkChanges *changes, GError **error);

/* Removes both, so that nothing old passes for the next command's. */
void mk_suite_page_forget(const char *out);
