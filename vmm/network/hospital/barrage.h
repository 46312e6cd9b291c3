/* The faults that send frames of their own: floods, and malformed frames. */
#pragma once

#include "vmm/network/hospital/wire.h"

enum { MK_KNOWN_PORT_LIMIT = 16 };

typedef struct MkBarrage MkBarrage;

MkBarrage *mk_barrage_new(MkSite *site, MkWire *wire);
void mk_barrage_free(MkBarrage *barrage);

/* Starts the fault's frames, if it is of such a kind. They stop when it is no longer in force. */
void mk_barrage_begin(MkBarrage *barrage, MkLiveFault *fault);

/* Drops the deadlines of faults that have ended. */
void mk_barrage_tidy(MkBarrage *barrage);

/* A port on which the device may be listening. */
void mk_barrage_note_port(MkBarrage *barrage, uint16_t port);

/* A server is sending this reply; a spoiled copy may get there first. */
void mk_barrage_race(MkBarrage *barrage, MkLayer layer, const MkEnds *ends, MkOctets reply);
