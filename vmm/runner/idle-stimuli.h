/* A value on an analogue pin that the firmware never sampled has tested nothing. */
#pragma once

#include "vmm/runner/session.h"

/* Once the run is over, adds a finding or a remark for each such pin. */
void mk_doubt_idle_stimuli(MkSession *session);
