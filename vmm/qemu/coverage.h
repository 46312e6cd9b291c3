/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The requests about coverage. */
#pragma once

#include "vmm/protocol/channel.h"

void mk_serve_cover(const MkMessage *message);
void mk_serve_coverage(const MkMessage *message);
void mk_serve_comparisons(const MkMessage *message);

/* Whether it notes the values that are compared, so that no pass may be skipped in which they move.
 */
bool mk_coverage_hears_values(void);

/* Call it at each stop. */
void mk_coverage_settle(void);
