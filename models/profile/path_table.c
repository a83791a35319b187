/* Numbers steps, stores paths, and gives each path its id. */
#include "models/profile/path_table.h"

#include <endian.h>
#include <stdlib.h>
#include <xxhash.h>

/* Some traces do not say where a not-taken branch leads, so that is no part of its identity. */
static uint64_t target_of(const hl_branch *branch)
{
    return branch->kind == HL_NOT_TAKEN ? 0 : branch->next;
}

bool hl_path_table_number_step(hl_path_table *table, const hl_branch *branch, uint32_t layer,
                               uint32_t *number)
{
    uint64_t hash = hl_hash(hl_hash(hl_hash(0, branch->pc), target_of(branch)), layer);
    for (hl_probe probe = hl_index_probe(&table->step_index, hash);
         hl_probe_next(&probe, number);) {
        const hl_step *step = &table->steps.items[*number];
        if (step->branch.pc == branch->pc && step->branch.kind == branch->kind &&
            target_of(&step->branch) == target_of(branch) && step->layer == layer)
            return true;
    }
    hl_step step = {{branch->pc, branch->next, 0, branch->kind}, layer};
    *number = (uint32_t)table->steps.count;
    return hl_array_push(&table->steps, step) && hl_index_add(&table->step_index, hash, *number);
}

/* Users keep ids in scripts and notes, so this must never change. docs/paths.md spells it out. */
uint64_t hl_path_id_extend(uint64_t id, const hl_step *step)
{
    uint64_t words[] = {htole64(step->branch.pc), htole64(target_of(&step->branch)),
                        htole64((uint64_t)step->layer << 32 | step->branch.kind)};
    return XXH64(words, sizeof words, id);
}

static uint64_t id_of(const hl_path_table *table, hl_path_key key)
{
    uint64_t id = key.head;
    for (size_t i = 0; i < key.length; i++)
        id = hl_path_id_extend(id, &table->steps.items[key.steps[i]]);
    return id;
}

hl_path *hl_path_table_add(hl_path_table *table, hl_path_key key, hl_path_end end, uint64_t latch,
                           uint64_t time)
{
    const hl_branch *last = &table->steps.items[key.steps[key.length - 1]].branch;
    hl_path path = {
        .id = id_of(table, key),
        .head = key.head,
        .latch = latch,
        .seen_at = time,
        .first_step = table->contents.count,
        .length = (uint32_t)key.length,
        .end = end,
        .closed = end == HL_END_BACK_EDGE && last->next == key.head,
    };
    if (key.length > UINT32_MAX || !hl_array_reserve(&table->contents, key.length) ||
        !hl_array_reserve(&table->paths, 1) ||
        !hl_index_add(&table->path_index, key.hash, table->paths.count))
        return NULL;
    for (size_t i = 0; i < key.length; i++)
        table->contents.items[table->contents.count++] = key.steps[i];
    table->paths.items[table->paths.count] = path;
    return &table->paths.items[table->paths.count++];
}

void hl_path_table_free(hl_path_table *table)
{
    free(table->steps.items);
    hl_index_free(&table->step_index);
    free(table->paths.items);
    hl_index_free(&table->path_index);
    free(table->contents.items);
}
