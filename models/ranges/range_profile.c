/* Turns addresses into offsets in files, and adds up what is equal. */
#include "models/ranges/range_profile.h"

#include <stdlib.h>
#include <string.h>

bool hl_module_ranges_add_range(hl_module_ranges *module, hl_counted_range range)
{
    hl_triple key = {range.first, range.last, 2U * range.after_return + range.stops_short};
    uint32_t number;
    if (!hl_array_reserve(&module->ranges, 1) ||
        !hl_numbering_get(&module->range_numbers, key, &number))
        return false;
    if (number == module->ranges.count)
        module->ranges.items[module->ranges.count++] = range;
    else
        module->ranges.items[number].count += range.count;
    return true;
}

bool hl_module_ranges_add_branch(hl_module_ranges *module, hl_taken_branch branch)
{
    hl_triple key = {branch.from, branch.to, branch.kind};
    uint32_t number;
    if (!hl_array_reserve(&module->branches, 1) ||
        !hl_numbering_get(&module->branch_numbers, key, &number))
        return false;
    if (number == module->branches.count)
        module->branches.items[module->branches.count++] = branch;
    else
        module->branches.items[number].count += branch.count;
    return true;
}

void hl_module_ranges_free(hl_module_ranges *module)
{
    free(module->path);
    free(module->ranges.items);
    free(module->branches.items);
    hl_numbering_free(&module->range_numbers);
    hl_numbering_free(&module->branch_numbers);
    *module = (hl_module_ranges){0};
}

hl_module_ranges *hl_range_profile_find(const hl_range_profile *profile, const hl_module *module)
{
    for (size_t i = 0; i < profile->count; i++) {
        hl_module_ranges *each = &profile->items[i];
        if (hl_file_id_equal(&each->id, &module->id) &&
            (module->id.kind != HL_ID_NONE || strcmp(each->path, module->path) == 0))
            return each;
    }
    return NULL;
}

typedef struct file_place {
    size_t module; /* in the profile */
    uint64_t offset;
} file_place;

static bool locate(hl_range_profile *profile, const hl_module_map *map, uint64_t time,
                   uint64_t address, file_place *place)
{
    static const hl_module no_file = {.path = ""};
    const hl_mapped_module *mapped = map ? hl_module_map_find(map, address, time) : NULL;
    const hl_module *module = mapped && *mapped->module.path ? &mapped->module : &no_file;
    const hl_module_ranges *known = hl_range_profile_find(profile, module);
    *place = (file_place){known ? (size_t)(known - profile->items) : profile->count,
                          address - module->start + module->offset};
    if (known)
        return true;
    char *path = strdup(module->path);
    if (path && hl_array_push(profile, (hl_module_ranges){.path = path, .id = module->id}))
        return true;
    free(path);
    return false;
}

bool hl_range_profile_add_range(hl_range_profile *profile, const hl_module_map *map, uint64_t time,
                                hl_counted_range range)
{
    file_place first, last;
    if (range.first > range.last || (range.first == range.last && range.stops_short))
        return true;
    if (!locate(profile, map, time, range.first, &first) ||
        !locate(profile, map, time, range.last, &last))
        return false;
    if (first.module != last.module || last.offset - first.offset != range.last - range.first)
        return true;
    range.first = first.offset;
    range.last = last.offset;
    return hl_module_ranges_add_range(&profile->items[first.module], range);
}

bool hl_range_profile_add_branch(hl_range_profile *profile, const hl_module_map *map, uint64_t time,
                                 hl_taken_branch branch)
{
    file_place from, to;
    if (!locate(profile, map, time, branch.from, &from))
        return false;
    if (branch.to == HL_UNKNOWN_TARGET)
        to = (file_place){from.module, HL_UNKNOWN_TARGET};
    else if (!locate(profile, map, time, branch.to, &to))
        return false;

    bool crosses = from.module != to.module;
    hl_taken_branch leaving = {from.offset, crosses ? HL_IN_OTHER_MODULE : to.offset, branch.count,
                               branch.kind};
    hl_taken_branch arriving = {HL_IN_OTHER_MODULE, to.offset, branch.count, branch.kind};
    return hl_module_ranges_add_branch(&profile->items[from.module], leaving) &&
           (!crosses || hl_module_ranges_add_branch(&profile->items[to.module], arriving));
}

void hl_range_profile_free(hl_range_profile *profile)
{
    for (size_t i = 0; i < profile->count; i++)
        hl_module_ranges_free(&profile->items[i]);
    free(profile->items);
    *profile = (hl_range_profile){0};
}
