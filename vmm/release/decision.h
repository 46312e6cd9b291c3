/* Holds results to a policy. Only a pass counts as passed. */
#pragma once

#include "vmm/release/policy.h"
#include "vmm/release/results.h"

void mk_decide(const MkPolicy *policy, const MkResults *results, GArray *rulings);
