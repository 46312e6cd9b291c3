/* Finds the values of a `vary` with `each`, by a run in which the fault waits in vain. */
#pragma once

#include "vmm/cli/command.h"
#include "vmm/scenario/scenario.h"

/* How many operations there are in that combination of the other names. At least 1, so that a
 * fault with none is found not to be met; and one more if the run fails without the fault. Each
 * such scenario is checked. */
gboolean mk_count_operations(const MkScenarioFile *file, guint combination,
                             const MkEmulatorSettings *settings, guint *count, GError **error);
