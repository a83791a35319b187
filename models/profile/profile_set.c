/* There are few rules, so they are searched in turn. */
#include "models/profile/profile_set.h"

#include <stdlib.h>

hl_profile *hl_profile_set_find(const hl_profile_set *set, hl_path_rule rule)
{
    for (size_t i = 0; i < set->count; i++)
        if (hl_path_rule_equals(hl_profile_rule(set->items[i]), rule))
            return set->items[i];
    return NULL;
}

hl_status hl_profile_set_require(hl_profile_set *set, hl_path_rule rule, hl_error *err)
{
    if (hl_profile_set_find(set, rule))
        return HL_OK;
    if (!hl_array_reserve(set, 1))
        return hl_fail_memory(err);
    HL_TRY(hl_profile_create_under(&set->items[set->count], rule, err));
    set->count++;
    return HL_OK;
}

void hl_profile_set_free(hl_profile_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        hl_profile_free(set->items[i]);
    free(set->items);
}
