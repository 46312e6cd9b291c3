/* How an emulator that is not the controller's child gets its descriptors. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* In its environment: the name of the abstract socket to call. */
#define MK_HANDOVER_VARIABLE "MANIKIN_SOCKET"

typedef struct {
    int output;
    int lifeline; /* a pipe that is never written, and that only the controller has open to write */
} MkHandover;

/* The controller's side. The first returns a descriptor, or -1. */
int mk_handover_listen(const char *name);
bool mk_handover_give(int socket, MkHandover handover);

/* The emulator's side. Returns the socket, or -1. */
int mk_handover_take(const char *name, MkHandover *handover);
