/* Numbers keys in the order in which they first come. */
#include "models/detector/key_numbering.h"

#include <stdlib.h>

#include "models/detector/placement.h"

enum {
    MOST_KEYS = 1 << 15 /* kept from one batch to the next; each table has a place for each */
};

static bool number_key(hl_key_numbering *numbering, const hl_key *key, uint32_t *number)
{
    uint64_t hash = hl_key_hash(key);
    for (hl_probe probe = hl_index_probe(&numbering->index, hash); hl_probe_next(&probe, number);)
        if (hl_key_equals(&numbering->keys.items[*number], key))
            return true;
    *number = (uint32_t)numbering->keys.count;
    return hl_array_push(&numbering->keys, *key) && hl_index_add(&numbering->index, hash, *number);
}

void hl_key_numbering_restart(hl_key_numbering *numbering)
{
    if (!numbering->keys.count)
        return;
    numbering->generation++;
    numbering->keys.count = 0;
    hl_index_clear(&numbering->index);
    for (size_t i = 0; i < numbering->placements.count; i++)
        numbering->placements.items[i].places.count = 0;
}

bool hl_key_numbering_add(hl_key_numbering *numbering, const hl_path_batch *finished,
                          const hl_shortener *shortener, unsigned key_bits)
{
    if (numbering->keys.count > MOST_KEYS)
        hl_key_numbering_restart(numbering);
    numbering->paths = finished->paths;
    if (!hl_array_extend(&numbering->keys, 1) ||
        !hl_array_extend(&numbering->numbers, finished->count) ||
        !hl_array_extend(&numbering->ended_at, finished->count))
        return false;
    for (size_t i = 0; i < finished->count; i++) {
        hl_key key = hl_shortener_apply(shortener, &finished->paths[i].key, key_bits);
        numbering->ended_at.items[i] = hl_path_batch_ended_at(finished, &finished->paths[i]);
        if (!number_key(numbering, &key, &numbering->numbers.items[i]))
            return false;
    }
    return hl_pick_sums_restart(&numbering->sums, numbering->keys.count);
}

static hl_key_placement *placement_for(hl_key_numbering *numbering, const hl_config *config)
{
    hl_key_placement shape = {config->hash, hl_config_index_bits(config), hl_config_ways(config),
                              .places = {0}};
    for (size_t i = 0; i < numbering->placements.count; i++) {
        hl_key_placement *known = &numbering->placements.items[i];
        if (known->hash == shape.hash && known->index_bits == shape.index_bits &&
            known->ways == shape.ways)
            return known;
    }
    return hl_array_push(&numbering->placements, shape)
               ? &numbering->placements.items[numbering->placements.count - 1]
               : NULL;
}

const hl_entry_place *hl_key_numbering_places(hl_key_numbering *numbering, const hl_config *config)
{
    hl_key_placement *of = placement_for(numbering, config);
    if (!of)
        return NULL;
    size_t placed = of->places.count / of->ways;
    if (!hl_array_extend(&of->places, numbering->keys.count * of->ways))
        return NULL;
    for (size_t number = placed; number < numbering->keys.count; number++) {
        for (uint32_t way = 0; way < of->ways; way++) {
            uint32_t set =
                hl_key_set(&numbering->keys.items[number], of->hash, of->index_bits, way);
            of->places.items[number * of->ways + way] = (hl_entry_place)(set * of->ways + way);
        }
    }
    return of->places.items;
}

void hl_key_numbering_free(hl_key_numbering *numbering)
{
    free(numbering->keys.items);
    hl_index_free(&numbering->index);
    for (size_t i = 0; i < numbering->placements.count; i++)
        free(numbering->placements.items[i].places.items);
    free(numbering->placements.items);
    free(numbering->numbers.items);
    free(numbering->ended_at.items);
    hl_pick_sums_free(&numbering->sums);
}
