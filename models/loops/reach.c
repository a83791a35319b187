/* Only a run's first stretch depends on what came before; the others are multiplied out later. */
#include "models/loops/reach.h"

#include <stdlib.h>

#include "common/search.h"

typedef struct hl_reach_run {
    uint64_t uses;
    uint64_t next;
    uint64_t entered_at; /* when it last ran; that gave it the stretch `first` */
    uint32_t first;
    uint32_t inner, inner_count;
} reach_run;

/* From this address on, up to the next level's, every address was reached `count` times. */
typedef struct hl_reach_level {
    uint64_t address, count;
    uint32_t layer;
} level;

static uint64_t address_after(const hl_branch *branch)
{
    return branch->kind == HL_NOT_TAKEN ? branch->pc + 1 : branch->next;
}

static bool number_stretch(hl_reach *reach, const hl_batch *batch, uint64_t start,
                           const hl_branch *end, uint32_t *number)
{
    hl_triple key = {start && start <= end->pc ? start : end->pc, end->pc + (end->kind != HL_TRAP),
                     hl_dictionary_version_layer(&reach->version, batch, end->pc)};
    return hl_numbering_get(&reach->stretches, key, number) &&
           hl_array_extend(&reach->counts, (size_t)*number + 1);
}

static bool prepare(hl_reach *reach, const hl_batch *batch, const hl_run *run, reach_run *prepared)
{
    prepared->next = address_after(&run->branches[run->count - 1]);
    prepared->inner = (uint32_t)reach->inner.count;
    prepared->inner_count = run->count - 1;
    for (uint32_t i = 1, number; i < run->count; i++)
        if (!number_stretch(reach, batch, address_after(&run->branches[i - 1]), &run->branches[i],
                            &number) ||
            !hl_array_push(&reach->inner, number))
            return false;
    return true;
}

static void multiply_out(hl_reach *reach)
{
    for (size_t i = 0; i < reach->runs.count; i++) {
        const reach_run *run = &reach->runs.items[i];
        for (uint32_t j = 0; j < run->inner_count; j++)
            reach->counts.items[reach->inner.items[run->inner + j]] += run->uses;
    }
    reach->runs.count = reach->inner.count = 0;
}

bool hl_reach_add(hl_reach *reach, const hl_batch *batch)
{
    if (hl_dictionary_version_follow(&reach->version, batch))
        multiply_out(reach);
    if (batch->after_gap)
        reach->resumptions.count = 0;
    if (!hl_array_extend(&reach->runs, batch->run_count) ||
        !hl_array_extend(&reach->resumptions, (size_t)batch->thread + 1))
        return false;
    uint64_t at = reach->resumptions.items[batch->thread];
    for (size_t i = 0; i < batch->length; i++) {
        reach_run *prepared = &reach->runs.items[batch->order[i]];
        if (!prepared->uses || prepared->entered_at != at) {
            const hl_run *run = &batch->runs[batch->order[i]];
            if ((!prepared->uses && !prepare(reach, batch, run, prepared)) ||
                !number_stretch(reach, batch, at, run->branches, &prepared->first))
                return false;
            prepared->entered_at = at;
        }
        prepared->uses++;
        reach->counts.items[prepared->first]++;
        at = prepared->next;
    }
    reach->resumptions.items[batch->thread] = at;
    return true;
}

static int compare_levels(const void *left, const void *right)
{
    const level *a = left;
    const level *b = right;
    return a->layer != b->layer ? hl_compare(a->layer, b->layer)
                                : hl_compare(a->address, b->address);
}

/* Each stretch raises the count at its start and lowers it at its end. */
bool hl_reach_finish(hl_reach *reach)
{
    multiply_out(reach);
    if (!hl_array_reserve(&reach->levels, 2 * reach->counts.count + 1))
        return false;
    level *levels = reach->levels.items;
    for (size_t i = 0; i < reach->counts.count; i++) {
        hl_triple key = reach->stretches.keys.items[i];
        levels[reach->levels.count++] = (level){key.a, reach->counts.items[i], (uint32_t)key.c};
        levels[reach->levels.count++] = (level){key.b, -reach->counts.items[i], (uint32_t)key.c};
    }
    qsort(levels, reach->levels.count, sizeof *levels, compare_levels);
    for (size_t i = 1; i < reach->levels.count; i++)
        levels[i].count += levels[i - 1].count;
    return true;
}

uint64_t hl_reach_count(const hl_reach *reach, uint64_t address, uint32_t layer)
{
    const level wanted = {.address = address, .layer = layer};
    size_t low = 0;
    for (size_t high = reach->levels.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_levels(&reach->levels.items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? reach->levels.items[low - 1].count : 0;
}

void hl_reach_free(hl_reach *reach)
{
    hl_numbering_free(&reach->stretches);
    free(reach->counts.items);
    free(reach->runs.items);
    free(reach->inner.items);
    free(reach->resumptions.items);
    free(reach->levels.items);
}
