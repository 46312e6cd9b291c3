/* The cells of the CSV that we write. */
#pragma once

#include "device-models/sim/time.h"

#include <stdio.h>

/* Quoted and printable. What a spreadsheet would take for a formula gets a ' before it. */
void mk_csv_text(FILE *file, const char *text);

/* In seconds, exactly. */
void mk_csv_time(FILE *file, MkTime time);
