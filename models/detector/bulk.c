/* Adds a stretch's sums if it can, and otherwise goes through its picks in order. */
#include "models/detector/bulk.h"

#include "models/policy/counting_loop.h"

/* False, with nothing added, if a key has no count to add to, or would overflow. */
static bool add_sums(const hl_bulk_table *table, const hl_pick_sum *sums, size_t count)
{
    const hl_entry_place *places = table->map->place_of_key.items;
    for (size_t i = count; i--;) { /* the rarest keys come last, and are the likeliest to fail */
        hl_entry_place place = places[sums[i].number];
        uint64_t before = place == HL_KEY_ABSENT ? 0 : table->entries[place].count;
        if (!before || sums[i].picks > table->max_count - before)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        table->entries[places[sums[i].number]].count += sums[i].picks;
    return true;
}

static size_t count_in_order(const hl_bulk_table *table, const hl_key_numbering *numbering,
                             size_t from, size_t most)
{
    hl_picks picks;
    hl_picks_find(&picks, table->scaler, most);
    size_t block = table->policy->count(&(hl_counting){
        .entries = table->entries,
        .map = table->map,
        .way_count = table->way_count,
        .max_count = table->max_count,
        .tries = table->scaler->tries,
        .picks = &picks,
        .keys = numbering->keys.items,
        .numbers = numbering->numbers.items + from,
        .ended_at = numbering->ended_at.items + from,
    });
    size_t done = block < picks.end ? hl_picks_path(&picks, block) : picks.paths;
    hl_picks_advance(&picks, table->scaler, done);
    return done;
}

size_t hl_bulk_count(const hl_bulk_table *table, hl_key_numbering *numbering, size_t from,
                     size_t most)
{
    if (table->policy->used) /* the order of hits matters to it */
        return count_in_order(table, numbering, from, most);
    const hl_summed_stretch *summed =
        hl_pick_sums_find(&numbering->sums, numbering->numbers.items, from, most, table->scaler);
    if (!summed || !add_sums(table, numbering->sums.sums.items + summed->first, summed->count))
        return count_in_order(table, numbering, from, most);
    table->scaler->tries += summed->paths;
    table->scaler->random = summed->random;
    return summed->paths;
}
