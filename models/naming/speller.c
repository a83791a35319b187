/* Takes the entries that one path has first, since they help to choose for the others. */
#include "models/naming/speller.h"

#include <stdlib.h>

#include "common/numbering.h"

bool hl_speller_add(hl_speller *speller, const hl_path *path, const hl_key *key)
{
    return hl_index_add(&speller->by_key, hl_key_hash(key), speller->known.count) &&
           hl_array_push(&speller->known, (hl_spelling){*key, path});
}

typedef struct head_weights {
    hl_numbering heads;
    HL_ARRAY(uint64_t) weights; /* by number in `heads` */
} head_weights;

static uint64_t weight_of(const head_weights *known, const hl_path *path)
{
    uint32_t number;
    return known->weights.count &&
                   hl_numbering_find(&known->heads, (hl_triple){.a = path->head}, &number)
               ? known->weights.items[number]
               : 0;
}

static bool add_weight(head_weights *known, const hl_path *path, uint64_t estimate)
{
    uint32_t number;
    if (!hl_numbering_get(&known->heads, (hl_triple){.a = path->head}, &number) ||
        !hl_array_extend(&known->weights, (size_t)number + 1))
        return false;
    known->weights.items[number] += estimate;
    return true;
}

/* Short paths are fewer than long ones, and so each is likelier to be hot. */
static bool is_likelier(const head_weights *known, const hl_path *a, const hl_path *b)
{
    if (weight_of(known, a) != weight_of(known, b))
        return weight_of(known, a) > weight_of(known, b);
    return a->length != b->length ? a->length < b->length : a->id < b->id;
}

/* Returns how many paths have the key. */
static size_t find(const hl_speller *speller, const head_weights *known, const hl_key *key,
                   const hl_path **likeliest)
{
    size_t count = 0;
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&speller->by_key, hl_key_hash(key));
         hl_probe_next(&probe, &item);) {
        const hl_spelling *each = &speller->known.items[item];
        if (hl_key_equals(&each->key, key) &&
            (!count++ || is_likelier(known, each->path, *likeliest)))
            *likeliest = each->path;
    }
    return count;
}

bool hl_speller_spell(const hl_speller *speller, const hl_detection *detection,
                      hl_spelled_table *table)
{
    head_weights known = {0};
    const hl_path *path;
    bool fits = true;
    for (size_t i = 0; fits && i < detection->entry_count; i++)
        if (detection->entries[i].count &&
            find(speller, &known, &detection->entries[i].key, &path) == 1)
            fits = add_weight(&known, path, hl_detection_estimate(detection, i));
    for (size_t i = 0; fits && i < detection->entry_count; i++)
        if (detection->entries[i].count && find(speller, &known, &detection->entries[i].key, &path))
            fits = hl_spelled_table_add(table, speller->profile, path,
                                        hl_detection_estimate(detection, i));
    hl_numbering_free(&known.heads);
    free(known.weights.items);
    return fits;
}

void hl_speller_free(hl_speller *speller)
{
    free(speller->known.items);
    hl_index_free(&speller->by_key);
    *speller = (hl_speller){0};
}
