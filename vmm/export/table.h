/* Signals as CSV: a column each, and a row for each instant at which any has a corner. */
#pragma once

#include "vmm/trace/sampler.h"

#include <stdio.h>

typedef struct MkTable MkTable;

/* `signals` holds MkSignal pointers. It and the file are borrowed. */
MkTable *mk_table_new(FILE *file, const GPtrArray *signals);
void mk_table_take(MkTable *table, guint column, const MkCorner *corner, const char *text);

/* Writes a last row at that time, and frees the table. */
void mk_table_end(MkTable *table, MkTime end);
