/* The actions of each run in the current dictionary, joined from those of its branches. */
#ifndef HL_MODELS_LOOPS_RUN_ACTIONS_H
#define HL_MODELS_LOOPS_RUN_ACTIONS_H

#include "common/error.h"
#include "models/loops/actions.h"

/* What a branch or a run does. */
typedef struct hl_effect {
    uint64_t increment;    /* that comes after its actions */
    uint32_t first, count; /* its actions */
    uint32_t loop, block;  /* where it starts; HL_NONE if it starts with a trap */
    uint64_t insns;        /* of a run */
} hl_effect;

/* Set the model of `of_branches`, and zero the rest. */
typedef struct hl_run_actions {
    hl_actions of_branches;
    HL_ARRAY(struct hl_branch_actions) branches;

    hl_dictionary_version version;
    HL_ARRAY(hl_action) list;
    HL_ARRAY(hl_effect) runs; /* by number in the dictionary */
} hl_run_actions;

/* Gives `runs` a place for each run of the batch, as yet in no loop. False when memory runs out. */
bool hl_run_actions_follow(hl_run_actions *actions, const hl_batch *batch);

/* A trap has an action, and any other branch is an instruction. */
static inline bool hl_effect_is_known(const hl_effect *run)
{
    return run->insns | run->count;
}

/* Fills in the run of that number, which is not yet known. `list` may move. */
hl_status hl_run_actions_learn(hl_run_actions *actions, const hl_batch *batch, uint32_t number,
                               hl_error *err);

void hl_run_actions_free(hl_run_actions *actions);

#endif
