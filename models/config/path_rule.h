/* The rule by which a detector's paths start and end, and what follows from it. */
#ifndef HL_MODELS_CONFIG_PATH_RULE_H
#define HL_MODELS_CONFIG_PATH_RULE_H

#include "models/config/config.h"
#include "traces/format/batch.h"

/* The rule that a detector follows. */
static inline hl_path_rule hl_config_path_rule(const hl_config *config)
{
    return (hl_path_rule){(hl_path_scope)config->scope,
                          config->cut_paths ? config->signature_bits - 1 : 0};
}

/* Whether both make the same paths. */
static inline bool hl_path_rule_equals(hl_path_rule a, hl_path_rule b)
{
    return a.scope == b.scope && a.most_outcomes == b.most_outcomes;
}

/* Whether the branch ends some path, for one who does not know how many outcomes that has. */
static inline bool hl_path_may_end_at(hl_path_rule rule, const hl_branch *branch)
{
    return hl_path_end_at(rule, branch, rule.most_outcomes != 0) != HL_END_NONE;
}

/* Whether a path starts at the branch's target even if none was open, and no frame is resumed. */
static inline bool hl_path_always_starts_at(hl_path_rule rule, const hl_branch *branch)
{
    bool leaves =
        !hl_kind_stays_in_frame(branch->kind) || (rule.most_outcomes && branch->kind == HL_IJUMP);
    return hl_branch_is_back_edge(branch) || (rule.scope == HL_SCOPE_ALL && leaves);
}

/* The most paths that can end in one run. */
static inline size_t hl_paths_per_run(hl_path_rule rule)
{
    return rule.most_outcomes ? HL_MAX_RUN : 1;
}

#endif
