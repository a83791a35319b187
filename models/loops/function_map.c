/* Finds the calls that returned, then the routines that never do, and then the functions. */
#include "models/loops/function_map.h"

#include <stdlib.h>

#include "common/search.h"

enum {
    LONGEST_STUB = 4 /* instructions; a jump that escapes needs more to restore the registers */
};

typedef struct call_site {
    hl_location from;
    uint32_t branch;
} call_site;

/* Ascending. An indirect call is there once for each target. */
typedef HL_ARRAY(call_site) call_sites;

static bool is_call(hl_kind kind)
{
    return kind == HL_CALL || kind == HL_ICALL;
}

static bool list_calls(call_sites *calls, const hl_branch_set *set)
{
    for (uint32_t i = 0; i < set->branches.count; i++)
        if (is_call(set->branches.items[i].branch.kind) &&
            !hl_array_push(calls, (call_site){set->branches.items[i].from, i}))
            return false;
    hl_array_sort_by_key(calls);
    return true;
}

static void match_returns(hl_function_map *map, const hl_branch_set *set, const call_sites *calls)
{
    for (size_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *ret = &set->branches.items[i];
        size_t end = ret->branch.kind == HL_RET ? hl_array_count_up_to(calls, ret->to - 1) : 0;
        hl_location site = end ? calls->items[end - 1].from : 0;
        bool follows =
            end && hl_resumption_matches(hl_resumption_at(ret->to, HL_BY_CALL), site, HL_BY_CALL);
        map->roles.items[i].call = follows ? calls->items[end - 1].branch : HL_NONE;
        for (; follows && end && calls->items[end - 1].from == site; end--) {
            hl_branch_role *call = &map->roles.items[calls->items[end - 1].branch];
            follows = !call->has_returned;
            call->has_returned = true;
        }
    }
}

static bool ran_in_endless_call(const hl_function_map *map, const hl_branch_set *set,
                                const hl_executed_branch *branch)
{
    return branch->latest_call != HL_NONE &&
           is_call(set->branches.items[branch->latest_call].branch.kind) &&
           !map->roles.items[branch->latest_call].has_returned;
}

/* No stub ends in a return, and Arm's longjmp has few instructions before its own. */
static bool may_end_stub(const hl_branch *branch)
{
    return branch->kind == HL_IJUMP && branch->insns <= LONGEST_STUB;
}

/* One ordinary use clears an instruction: the dynamic linker's jump also leads to `exit`. */
static bool suspect_escapes(hl_function_map *map, const hl_branch_set *set)
{
    hl_numbering ordinary = {0};
    uint32_t number;
    bool fits = true;
    for (size_t i = 0; fits && i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        if (each->branch.kind != HL_IJUMP && each->branch.kind != HL_RET)
            continue;
        if (!may_end_stub(&each->branch) && ran_in_endless_call(map, set, each))
            map->roles.items[i].escapes = true;
        else
            fits = hl_numbering_get(&ordinary, (hl_triple){.a = each->from}, &number);
    }
    for (size_t i = 0; i < set->branches.count; i++)
        if (map->roles.items[i].escapes &&
            hl_numbering_find(&ordinary, (hl_triple){.a = set->branches.items[i].from}, &number))
            map->roles.items[i].escapes = false;
    hl_numbering_free(&ordinary);
    return fits;
}

static bool list_entries(hl_function_map *map, const hl_branch_set *set)
{
    hl_location module = 0;
    for (size_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        bool enters = hl_kind_stays_in_frame(each->branch.kind)
                          ? each->leaves_module && !map->roles.items[i].escapes
                          : !hl_kind_returns(each->branch.kind);
        if ((enters && !hl_array_push(&map->entries, each->to)) ||
            (each->module && each->module != module && !hl_array_push(&map->entries, each->module)))
            return false;
        module = each->module;
    }
    hl_array_sort_by_key(&map->entries);
    return true;
}

/* An escape leads into the middle of another function, which makes calls or is interrupted. */
static void keep_plausible_escapes(hl_function_map *map, const hl_branch_set *set)
{
    for (size_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        hl_branch_role *role = &map->roles.items[i];
        role->escapes = role->escapes && !hl_function_map_is_entry(map, each->to) &&
                        !hl_function_map_holds_both(map, each->from, each->to);
        map->escapes += role->escapes;
    }
}

bool hl_function_map_build(hl_function_map *map, const hl_branch_set *set)
{
    call_sites calls = {0};
    bool fits = hl_array_reserve(&calls, 1) && hl_array_extend(&map->roles, set->branches.count) &&
                list_calls(&calls, set);
    if (fits)
        match_returns(map, set, &calls);
    free(calls.items);
    if (!fits || !suspect_escapes(map, set) || !list_entries(map, set))
        return false;
    keep_plausible_escapes(map, set);
    return true;
}

bool hl_function_map_is_entry(const hl_function_map *map, hl_location location)
{
    size_t count = hl_array_count_up_to(&map->entries, location);
    return count && map->entries.items[count - 1] == location;
}

bool hl_function_map_holds_both(const hl_function_map *map, hl_location a, hl_location b)
{
    return hl_array_count_up_to(&map->entries, a) == hl_array_count_up_to(&map->entries, b);
}

hl_resumption hl_function_map_landing(const hl_function_map *map, hl_location location)
{
    size_t count = hl_array_count_up_to(&map->entries, location);
    return hl_resumption_of_landing(count ? map->entries.items[count - 1] : 0,
                                    count < map->entries.count ? map->entries.items[count] : 0);
}

void hl_function_map_free(hl_function_map *map)
{
    free(map->entries.items);
    free(map->roles.items);
}
