/* Draws single steps. A draw has a number, and each source makes of that number a ticket and its
 * values from its own stream. So a source that comes or goes changes only the draws that it wins.
 */
#pragma once

#include "vmm/explore/space.h"

/* Of that kind, or with MK_SOURCE_KINDS of any. NULL if there is none. */
const MkSource *mk_move_source(const MkSpace *space, MkSourceKind kind, guint64 draw);

/* `longest` is about how long its effect may last. */
MkYaml *mk_move_step(const MkSpace *space, const MkSource *source, MkTime longest, guint64 draw);
