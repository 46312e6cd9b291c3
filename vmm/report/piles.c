#include "vmm/report/piles.h"

static void free_pile(void *element)
{
    MkPile *pile = element;

    g_free(pile->key);
    g_ptr_array_unref(pile->runs);
    g_free(pile);
}

MkPiles *mk_piles_new(void)
{
    MkPiles *piles = g_new(MkPiles, 1);

    *piles = (MkPiles){g_ptr_array_new_with_free_func(free_pile),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    return piles;
}

void mk_piles_free(MkPiles *piles)
{
    g_hash_table_unref(piles->by_key);
    g_ptr_array_unref(piles->list);
    g_free(piles);
}

void mk_piles_add(MkPiles *piles, const char *key, const MkSummary *run)
{
    MkPile *pile = g_hash_table_lookup(piles->by_key, key);

    if (pile == NULL) {
        pile = g_new(MkPile, 1);
        *pile = (MkPile){g_strdup(key), g_ptr_array_new()};
        g_ptr_array_add(piles->list, pile);
        g_hash_table_insert(piles->by_key, pile->key, pile);
    }
    if (run != NULL) {
        g_ptr_array_add(pile->runs, (void *)run);
    }
}

MkPiles *mk_piles_by(const GPtrArray *runs, gsize list_offset)
{
    MkPiles *piles = mk_piles_new();

    for (guint i = 0; i < runs->len; i++) {
        for (char **key = G_STRUCT_MEMBER(GStrv, runs->pdata[i], list_offset); *key != NULL;
             key++) {
            mk_piles_add(piles, *key, runs->pdata[i]);
        }
    }
    return piles;
}

static int compare_keys(const void *a, const void *b)
{
    return strverscmp((*(MkPile *const *)a)->key, (*(MkPile *const *)b)->key);
}

void mk_piles_sort(MkPiles *piles)
{
    g_ptr_array_sort(piles->list, compare_keys);
}
