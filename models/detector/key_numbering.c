/* Numbers keys in the order in which they first come. */
#include "models/detector/key_numbering.h"

#include <stdlib.h>
#include <string.h>

static bool number_key(hl_key_numbering *numbering, const hl_key *key, uint32_t *number)
{
    uint64_t hash = hl_key_hash(key);
    for (hl_probe probe = hl_index_probe(&numbering->index, hash); hl_probe_next(&probe, number);)
        if (hl_key_equals(&numbering->keys.items[*number], key))
            return true;
    *number = (uint32_t)numbering->keys.count;
    return hl_array_push(&numbering->keys, *key) && hl_index_add(&numbering->index, hash, *number);
}

bool hl_key_numbering_build(hl_key_numbering *numbering, const hl_path_batch *finished,
                            const hl_shortener *shortener, unsigned key_bits)
{
    numbering->paths = finished->paths;
    numbering->keys.count = 0;
    hl_index_clear(&numbering->index);
    if (!hl_array_extend(&numbering->numbers, finished->count) ||
        !hl_array_extend(&numbering->ended_at, finished->count))
        return false;
    for (size_t i = 0; i < finished->count; i++) {
        hl_key key = hl_shortener_apply(shortener, &finished->paths[i].key, key_bits);
        numbering->ended_at.items[i] = hl_path_batch_ended_at(finished, &finished->paths[i]);
        if (!number_key(numbering, &key, &numbering->numbers.items[i]))
            return false;
    }
    return true;
}

/* The arrays never shrink, so a stale number in key_of_entry is still an index of entry_of_key. */
bool hl_key_numbering_begin_table(hl_key_numbering *numbering, size_t entries, size_t ways)
{
    size_t count = numbering->keys.count;
    if (!hl_array_extend(&numbering->entry_of_key, count + 1) ||
        !hl_array_extend(&numbering->ways_of_key, count * ways) ||
        !hl_array_extend(&numbering->key_of_entry, entries))
        return false;
    memset(numbering->entry_of_key.items, 0, count * sizeof(hl_entry *));
    return true;
}

void hl_key_numbering_free(hl_key_numbering *numbering)
{
    free(numbering->numbers.items);
    free(numbering->ended_at.items);
    free(numbering->keys.items);
    hl_index_free(&numbering->index);
    free(numbering->entry_of_key.items);
    free(numbering->ways_of_key.items);
    free(numbering->key_of_entry.items);
}
