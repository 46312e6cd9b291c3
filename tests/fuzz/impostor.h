/* Stands in for the emulator and the network's process, by the linker's --wrap. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The messages of both, as they go over their sockets. Each is said when it is next and its turn
 * has come. Other questions get a harmless answer, so that a run goes on to the next. */
void impostor_say(const uint8_t *messages, size_t size);
