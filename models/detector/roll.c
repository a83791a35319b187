/* Numbers keys in the order in which they first come. */
#include "models/detector/roll.h"

#include <stdlib.h>
#include <string.h>

static bool number_key(hl_roll *roll, const hl_key *key, uint32_t *number)
{
    uint64_t hash = hl_key_hash(key);
    for (hl_probe probe = hl_index_probe(&roll->index, hash); hl_probe_next(&probe, number);)
        if (hl_key_equals(&roll->keys.items[*number], key))
            return true;
    *number = (uint32_t)roll->keys.count;
    return hl_array_push(&roll->keys, *key) && hl_index_add(&roll->index, hash, *number);
}

bool hl_roll_take(hl_roll *roll, const hl_flow *flow, const hl_shortener *shortener,
                  unsigned key_bits)
{
    roll->paths = flow->paths;
    roll->keys.count = 0;
    hl_index_clear(&roll->index);
    if (!hl_array_extend(&roll->numbers, flow->count) ||
        !hl_array_extend(&roll->times, flow->count))
        return false;
    for (size_t i = 0; i < flow->count; i++) {
        hl_key key = hl_shortener_apply(shortener, &flow->paths[i].key, key_bits);
        roll->times.items[i] = hl_flow_time(flow, &flow->paths[i]);
        if (!number_key(roll, &key, &roll->numbers.items[i]))
            return false;
    }
    return true;
}

/* The notes never shrink, so a holder left from an earlier turn is still within `homes`. */
bool hl_roll_turn_to(hl_roll *roll, size_t entries, size_t ways)
{
    size_t count = roll->keys.count;
    if (!hl_array_extend(&roll->homes, count + 1) || !hl_array_extend(&roll->ways, count * ways) ||
        !hl_array_extend(&roll->holders, entries))
        return false;
    memset(roll->homes.items, 0, count * sizeof(hl_entry *));
    return true;
}

void hl_roll_free(hl_roll *roll)
{
    free(roll->numbers.items);
    free(roll->times.items);
    free(roll->keys.items);
    hl_index_free(&roll->index);
    free(roll->homes.items);
    free(roll->ways.items);
    free(roll->holders.items);
}
