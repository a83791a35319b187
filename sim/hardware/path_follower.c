/* It calls no library, and shifts no 64-bit value by a variable. */
#include "sim/hardware/path_follower.h"

/*
 * Uses up an outcome if the instruction is conditional. False if the outcomes do not allow it. A
 * full path with none left ended just before a branch that was not taken.
 */
static bool take_outcome(hl_follower *follower, const hl_insn *insn, bool is_full,
                         hl_branch *branch)
{
    *branch = (hl_branch){insn->pc, hl_insn_has_target(insn) ? insn->target : 0, 1, insn->kind};
    bool falls_through = hl_insn_has_target(insn) && insn->target == insn->after;
    if (insn->kind != HL_TAKEN) {
        branch->kind = falls_through ? hl_kind_falling_through(insn->kind) : insn->kind;
        return true;
    }
    char outcome = follower->outcomes[follower->used];
    follower->used += outcome != 0;
    if (outcome == 'T')
        return !falls_through;
    *branch = (hl_branch){insn->pc, insn->after, 1, HL_NOT_TAKEN};
    return is_full ? !outcome : outcome == 'N';
}

hl_fit hl_follower_take(hl_follower *follower, const hl_insn *insn, hl_branch *branch)
{
    hl_path_rule rule = follower->rule;
    bool is_full = hl_path_is_full(rule, follower->used);
    if (!take_outcome(follower, insn, is_full, branch))
        return HL_DOES_NOT_FIT;
    if (branch->kind == HL_IJUMP && !rule.most_outcomes) /* it would have folded */
        return HL_DOES_NOT_FIT;
    hl_path_end end = hl_path_end_at(rule, branch, is_full);
    if (!end)
        return hl_kind_returns(branch->kind) ? HL_DOES_NOT_FIT : HL_FIT_UNDECIDED;
    bool closed =
        end == HL_END_BACK_EDGE && !((branch->next ^ follower->head) & follower->head_mask);
    bool is_spent = !follower->outcomes[follower->used];
    return is_spent && (closed || !follower->closed_only) ? HL_FITS : HL_DOES_NOT_FIT;
}
