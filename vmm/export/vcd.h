/* Signals as a value change dump (IEEE 1364), in nanoseconds. */
#pragma once

#include "vmm/trace/sampler.h"

#include <stdio.h>

/* `signals` holds MkSignal pointers. It and the file are borrowed. */
typedef struct {
    FILE *file;
    const GPtrArray *signals;
    MkTime stamped;
} MkVcd;

MkVcd mk_vcd_begin(FILE *file, const GPtrArray *signals);
void mk_vcd_take(MkVcd *vcd, guint column, const MkCorner *corner);
void mk_vcd_end(MkVcd *vcd, MkTime end);
