/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The requests about coverage. */
#pragma once

#include "vmm/protocol/channel.h"

void mk_serve_cover(const MkMessage *message);
void mk_serve_coverage(const MkMessage *message);
void mk_serve_comparisons(const MkMessage *message);
