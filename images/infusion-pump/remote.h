/* Takes commands on TCP port 4000, and answers each with OK, or REFUSED and the reason. */
#pragma once

#include "infusion-pump/command.h"
#include "network/stream.h"

enum { REMOTE_CONNECTIONS = 3 };

typedef struct {
    char text[COMMAND_LINE_SIZE];
    size_t length;
    bool spoiled; /* too long, or not text */
} RemoteLine;

typedef struct {
    Listener listener;
    Stream streams[REMOTE_CONNECTIONS];
    RemoteLine lines[REMOTE_CONNECTIONS];
    unsigned turn;
} Remote;

void remote_start(Remote *remote);

/* Call every 10 ms. Takes one command at most. */
void remote_service(Remote *remote, Infusion *infusion, bool typing);
