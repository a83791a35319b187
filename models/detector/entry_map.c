/* A key that is new to the numbering may be in the table already, as numbers can start afresh. */
#include "models/detector/entry_map.h"

#include <stdlib.h>

/* An entry that has halved to 0 still matches its key. */
static void look_up(hl_entry_map *map, const hl_key *key, uint32_t number, const hl_entry *entries,
                    uint32_t ways)
{
    map->place_of_key.items[number] = HL_KEY_ABSENT;
    for (uint32_t way = 0; way < ways; way++) {
        hl_entry_place place = map->ways_of_key[(size_t)number * ways + way];
        if (!map->key_at_place.items[place] && hl_key_equals(&entries[place].key, key)) {
            hl_entry_map_put(map, number, place);
            return;
        }
    }
}

bool hl_entry_map_update(hl_entry_map *map, hl_key_numbering *numbering, const hl_config *config,
                         const hl_entry *entries)
{
    if (map->generation != numbering->generation)
        map->place_of_key.count = map->key_at_place.count = 0;
    map->generation = numbering->generation;
    size_t known = map->place_of_key.count;
    map->ways_of_key = hl_key_numbering_places(numbering, config);
    if (!map->ways_of_key || !hl_array_extend(&map->key_at_place, config->entries) ||
        !hl_array_extend(&map->place_of_key, numbering->keys.count))
        return false;
    for (size_t number = known ? known : 1; number < numbering->keys.count; number++)
        look_up(map, &numbering->keys.items[number], (uint32_t)number, entries,
                hl_config_ways(config));
    return true;
}

void hl_entry_map_free(hl_entry_map *map)
{
    free(map->place_of_key.items);
    free(map->key_at_place.items);
}
