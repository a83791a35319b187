/* Exact profiles of one trace, one for each rule that is wanted. */
#ifndef HL_MODELS_PROFILE_PROFILE_SET_H
#define HL_MODELS_PROFILE_PROFILE_SET_H

#include "common/array.h"
#include "models/profile/profile.h"

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_profile *) hl_profile_set;

/* The profile that follows this rule, or NULL. */
hl_profile *hl_profile_set_find(const hl_profile_set *set, hl_path_rule rule);

/* Adds an empty profile, unless one follows this rule already. */
hl_status hl_profile_set_require(hl_profile_set *set, hl_path_rule rule, hl_error *err);

/* Frees the profiles too. */
void hl_profile_set_free(hl_profile_set *set);

#endif
