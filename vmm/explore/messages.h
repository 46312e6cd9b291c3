/* The bytes that a search sends. */
#pragma once

#include "device-models/sim/random.h"
#include "vmm/protocol/coverage.h"

#include <glib.h>

enum { MK_LONGEST_MESSAGE = 1024 };

/* Each an array of GBytes. */
typedef struct {
    GPtrArray *given; /* by the scenario: its dictionary, and what its steps send */
    GPtrArray *found; /* in the firmware */
} MkWords;

/* Adds the words of the C strings in an image. */
void mk_words_find(GPtrArray *words, GBytes *image);

/* Neither gives an empty message, or one that is too long. */
GByteArray *mk_message_invent(const MkWords *words, MkRandom *random);
void mk_message_mutate(GByteArray *message, const MkWords *words, MkRandom *random);

/* Where the firmware compared a part of the message with something else, the message with that in
 * its place. Returns GByteArray, those for the widest comparisons first. */
GPtrArray *mk_message_variants(const GByteArray *message, const GArray *comparisons);
