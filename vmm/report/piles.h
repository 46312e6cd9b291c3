/* Runs sorted by some text about them. */
#pragma once

#include "vmm/report/summary.h"

typedef struct {
    char *key;
    GPtrArray *runs; /* MkSummary, borrowed */
} MkPile;

typedef struct {
    GPtrArray *list; /* MkPile, in the order in which their keys first came */
    GHashTable *by_key;
} MkPiles;

MkPiles *mk_piles_new(void);
void mk_piles_free(MkPiles *piles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MkPiles, mk_piles_free)

/* Makes the pile if it is new. `run` may be NULL. */
void mk_piles_add(MkPiles *piles, const char *key, const MkSummary *run);

/* By each text of the list at that offset in MkSummary. */
MkPiles *mk_piles_by(const GPtrArray *runs, gsize list_offset);

/* So that "REQ-2" comes before "REQ-10". */
void mk_piles_sort(MkPiles *piles);
