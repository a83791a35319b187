/* The sums only save time, so a stretch for which memory runs out just has none. */
#include "models/detector/pick_sums.h"

#include <stdlib.h>

enum {
    LEAST_PICKS_PER_KEY = 4 /* with fewer, the sums would save little, and take much memory */
};

bool hl_pick_sums_restart(hl_pick_sums *sums, size_t numbers)
{
    hl_index_clear(&sums->starts.index);
    sums->starts.keys.count = sums->stretches.count = sums->sums.count = 0;
    return hl_array_extend(&sums->picks_of_key, numbers);
}

static void sum_up(hl_pick_sums *sums, hl_summed_stretch *stretch, const uint32_t *numbers,
                   size_t most, hl_scaler scaler)
{
    hl_picks picks;
    hl_picks_find(&picks, &scaler, most);
    if (!hl_array_reserve(&sums->sums, picks.end + 1))
        return;
    hl_pick_sum *first = sums->sums.items + sums->sums.count, *end = first;
    uint32_t *picks_of_key = sums->picks_of_key.items;
    for (size_t block = picks.first; block < picks.end; block++) {
        end->number = numbers[hl_picks_path(&picks, block)];
        end += !picks_of_key[end->number]++;
    }
    for (hl_pick_sum *sum = first; sum < end; sum++) {
        sum->picks = picks_of_key[sum->number];
        picks_of_key[sum->number] = 0;
    }
    hl_picks_advance(&picks, &scaler, picks.paths);
    stretch->paths = picks.paths;
    stretch->random = scaler.random;
    stretch->first = sums->sums.count;
    stretch->count = (size_t)(end - first);
    stretch->is_summed = stretch->count * LEAST_PICKS_PER_KEY <= picks.end;
    sums->sums.count += stretch->is_summed ? stretch->count : 0;
}

const hl_summed_stretch *hl_pick_sums_find(hl_pick_sums *sums, const uint32_t *numbers, size_t from,
                                           size_t most, const hl_scaler *scaler)
{
    uint64_t tried = (scaler->tries - scaler->tries_at_rescale) & hl_scaler_fraction(scaler);
    hl_triple start = {(uint64_t)from << 32 | most, tried << 8 | scaler->scale, scaler->random};
    uint32_t number;
    if (!hl_numbering_get(&sums->starts, start, &number) ||
        !hl_array_extend(&sums->stretches, (size_t)number + 1))
        return NULL;
    hl_summed_stretch *stretch = &sums->stretches.items[number];
    if (++stretch->askers == 2)
        sum_up(sums, stretch, numbers + from, most, *scaler);
    return stretch->is_summed ? stretch : NULL;
}

void hl_pick_sums_free(hl_pick_sums *sums)
{
    hl_numbering_free(&sums->starts);
    free(sums->stretches.items);
    free(sums->sums.items);
    free(sums->picks_of_key.items);
}
