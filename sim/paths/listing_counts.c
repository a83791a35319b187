/* Counts how often each branch of a listing ran, and how often it went the way that is listed. */
#include "common/index.h"
#include "sim/paths/listing.h"

static bool index_branches(const hl_listing *listing, hl_index *by_pc)
{
    for (size_t i = 0; i < listing->rows.count; i++)
        if (listing->rows.items[i].has_branch &&
            !hl_index_add(by_pc, hl_hash(0, listing->rows.items[i].address), i))
            return false;
    return true;
}

static bool is_call(hl_kind kind)
{
    return kind == HL_CALL || kind == HL_ICALL;
}

static void count_in_row(hl_listing_row *row, const hl_branch *branch, uint64_t count)
{
    if (branch->kind == HL_TRAP) /* it struck before the row's branch ran */
        return;
    row->ran += count;
    if (is_call(branch->kind) && count > row->went_this_way) {
        row->branch = *branch;
        row->went_this_way = count;
    } else if (hl_kind_stays_in_frame(branch->kind) && branch->kind == row->branch.kind &&
               (branch->kind == HL_NOT_TAKEN || branch->next == row->branch.next)) {
        row->went_this_way += count;
    }
}

static void count_branch(hl_listing *listing, const hl_index *by_pc, const hl_branch *branch,
                         uint64_t seen_at, uint64_t count)
{
    uint32_t row;
    for (hl_probe probe = hl_index_probe(by_pc, hl_hash(0, branch->pc));
         hl_probe_next(&probe, &row);)
        if (listing->rows.items[row].address == branch->pc &&
            hl_symbols_same_code(listing->sources->symbols, branch->pc, seen_at, listing->time))
            count_in_row(&listing->rows.items[row], branch, count);
}

hl_status hl_listing_count_paths(hl_listing *listing, const hl_profile *profile, hl_error *err)
{
    hl_index by_pc = {0};
    bool fits = index_branches(listing, &by_pc);
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    for (const hl_path *path = paths; fits && path < paths + count; path++)
        for (size_t step = 0; step < path->length; step++)
            count_branch(listing, &by_pc, hl_profile_step(profile, path, step), path->seen_at,
                         path->count);
    hl_index_free(&by_pc);
    return fits ? HL_OK : hl_fail_memory(err);
}

hl_status hl_listing_count_branches(hl_listing *listing, const hl_branch_set *set, hl_error *err)
{
    hl_index by_pc = {0};
    bool fits = index_branches(listing, &by_pc);
    for (size_t i = 0; fits && i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        count_branch(listing, &by_pc, &each->branch, each->seen_at, each->count);
    }
    hl_index_free(&by_pc);
    return fits ? HL_OK : hl_fail_memory(err);
}

void hl_listing_count_mispredictions(hl_listing *listing, const hl_mispredictions *counted)
{
    const hl_module_map *modules = hl_symbols_modules(listing->sources->symbols);
    for (size_t i = 0; i < listing->rows.count; i++) {
        hl_listing_row *row = &listing->rows.items[i];
        if (!row->has_branch || row->branch.kind == HL_TRAP)
            continue;
        const hl_mapped_module *module = hl_module_map_find(modules, row->address, listing->time);
        const hl_predicted_branch *branch = hl_mispredictions_find(
            counted, hl_location_of(row->address, module ? module->layer : 0));
        row->predictions = branch ? branch->runs : 0;
        row->mispredictions = branch ? branch->mispredictions : 0;
        row->is_hard_to_predict = branch && hl_is_hard_to_predict(branch);
    }
}
