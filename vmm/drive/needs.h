/* What a run must have had from power-on for a step to work: the pins that are held, the variables
 * that are watched, recordings, named connections, and as much of a signal's past as it looks at.
 */
#pragma once

#include "vmm/scenario/scenario.h"

/* A set with a text for each. `head` is of the draft that has read `steps`, which may be NULL.
 * `signals` holds the guint of those that will be read besides. */
GHashTable *mk_needs_of(const MkScenario *head, GPtrArray *steps, const GArray *signals);
