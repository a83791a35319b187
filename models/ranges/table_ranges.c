/* Cuts each entry's path at its taken branches. */
#include "models/ranges/table_ranges.h"

static bool add_entry(hl_range_profile *profile, const hl_spelled_table *table,
                      const hl_spelled_entry *entry, const hl_module_map *modules)
{
    hl_counted_range range = {.first = entry->head, .count = entry->estimate};
    for (size_t i = 0; i < entry->length; i++) {
        const hl_branch *step = &table->steps.items[entry->first_step + i];
        if (step->kind == HL_NOT_TAKEN)
            continue;
        bool is_unknown =
            hl_kind_returns(step->kind) || (step->kind == HL_IJUMP && table->rule.most_outcomes);
        hl_taken_branch taken = {step->pc, is_unknown ? HL_UNKNOWN_TARGET : step->next,
                                 entry->estimate, step->kind};
        range.last = step->pc;
        if (!hl_range_profile_add_range(profile, modules, entry->seen_at, range) ||
            !hl_range_profile_add_branch(profile, modules, entry->seen_at, taken))
            return false;
        if (step->pc == entry->latch)
            return true;
        range.first = step->next;
    }
    /* The path was cut before a branch that was not taken. */
    range.last = entry->latch;
    range.stops_short = true;
    return hl_range_profile_add_range(profile, modules, entry->seen_at, range);
}

bool hl_range_profile_add_table(hl_range_profile *profile, const hl_spelled_table *table,
                                const hl_module_map *modules)
{
    for (size_t i = 0; i < table->entries.count; i++)
        if (!add_entry(profile, table, &table->entries.items[i], modules))
            return false;
    return true;
}
