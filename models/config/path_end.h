/*
 * Where a path ends. The exact profile, the former and the decoders of entries all follow this one
 * rule, which docs/paths.md puts in words. It is freestanding, since the block's driver has it too.
 *
 * Cut to 3 outcomes, the branches T N T N N N T make these paths:
 *
 *     T N T    ends with the third, and the next starts at its target
 *     N N      ends just before the third, whose next address hardware is not told
 *     N T ...  starts at that branch
 */
#ifndef HL_MODELS_CONFIG_PATH_END_H
#define HL_MODELS_CONFIG_PATH_END_H

#include <stddef.h>

#include "traces/format/branch.h"

typedef enum hl_path_scope {
    HL_SCOPE_LOOPS,
    HL_SCOPE_ALL,
} hl_path_scope;

/* Zeroed, paths run from one back edge to the next. */
typedef struct hl_path_rule {
    hl_path_scope scope;
    uint32_t most_outcomes; /* in a path, at least 2; 0 if paths are not cut */
} hl_path_rule;

typedef enum hl_path_end {
    HL_END_NONE,
    HL_END_BACK_EDGE,
    HL_END_RETURN,        /* from a call or a trap; where it led is no part of the path */
    HL_END_INDIRECT_JUMP, /* nor is where this led */
    HL_END_TAKEN_BRANCH,  /* a forward one, whose outcome was the last that fitted */
    HL_END_BEFORE_BRANCH, /* a not-taken one, which is the next path's head and first step */
} hl_path_end;

/* Whether the next conditional branch ends a path that has this many outcomes. */
static inline bool hl_path_is_full(hl_path_rule rule, size_t outcomes)
{
    return outcomes + 1 == rule.most_outcomes;
}

/* How the branch ends the open path, if it does. */
static inline hl_path_end hl_path_end_at(hl_path_rule rule, const hl_branch *branch, bool is_full)
{
    if (hl_kind_returns(branch->kind))
        return rule.scope == HL_SCOPE_ALL ? HL_END_RETURN : HL_END_NONE;
    if (rule.most_outcomes && branch->kind == HL_IJUMP)
        return HL_END_INDIRECT_JUMP;
    if (hl_branch_is_back_edge(branch))
        return HL_END_BACK_EDGE;
    if (!is_full || !hl_kind_is_conditional(branch->kind))
        return HL_END_NONE;
    return branch->kind == HL_TAKEN ? HL_END_TAKEN_BRANCH : HL_END_BEFORE_BRANCH;
}

#endif
