/* The list of policies, numbered as in rtl/hl_pkg.sv. */
#include "models/policy/policy.h"

#include "common/array.h"

extern const hl_policy hl_admit_policy, hl_lfu_policy, hl_space_saving_policy, hl_lru_policy,
    hl_misra_gries_policy, hl_vote_policy;

static const hl_policy *const policies[] = {
    &hl_admit_policy,
    &hl_lfu_policy,
    &hl_space_saving_policy,
    &hl_lru_policy,
    &hl_misra_gries_policy,
    &hl_vote_policy,
    NULL,
};

const hl_policy *hl_policy_at(uint32_t number)
{
    return number < HL_LENGTH(policies) ? policies[number] : NULL;
}
