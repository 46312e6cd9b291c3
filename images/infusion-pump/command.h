/* A command from the network is one line, LENGTH BODY TAG. BODY is NUMBER EXPIRY ORDER, and has
 * LENGTH bytes. TAG is the first half of BODY's HMAC-SHA-256, in lower-case hexadecimal. */
#pragma once

#include "infusion-pump/infusion.h"

enum { COMMAND_LINE_SIZE = 112 };

/* NULL if the line was obeyed, and otherwise why not. `typing` is whether someone is at the keys.
 * Takes 1 ms, and up to 50 ms for an authentic new command. */
const char *command_obey(const char *line, Infusion *infusion, bool typing);
