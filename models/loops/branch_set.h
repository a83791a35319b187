/* The distinct branches that ran, with their counts: all that a control-flow graph is made from. */
#ifndef HL_MODELS_LOOPS_BRANCH_SET_H
#define HL_MODELS_LOOPS_BRANCH_SET_H

#include "common/numbering.h"
#include "traces/format/dictionary_version.h"
#include "traces/format/per_thread.h"

/*
 * An address with its layer above bit 48, so that two libraries that lay at the same address at
 * different times have different locations. docs/paths.md defines a layer, under "Path ids".
 */
typedef uint64_t hl_location;

static inline hl_location hl_location_of(uint64_t address, uint32_t layer)
{
    return address + ((uint64_t)layer << 48);
}

/* Stands for no branch, block, edge or call. */
#define HL_NONE UINT32_MAX

/* A branch with one outcome. */
typedef struct hl_executed_branch {
    hl_branch branch; /* a not-taken one whose target is unknown leads to its own second byte */
    uint32_t followers[2]; /* the latest in a run that was taken, or not; to spare a search */
    hl_location from, to;
    hl_location module; /* where the module that holds it starts; 0 if there is none */
    bool leaves_module;
    uint64_t seen_at; /* a branch number at which its code was mapped */

    uint64_t count;
    uint64_t followed;                /* the executions after which the trace goes on */
    uint64_t instructions;            /* the sum of its `insns` */
    uint64_t openings, opening_insns; /* the executions that a thread's trace starts with */
    uint32_t insns_after;             /* from its target through the next branch; 0 if unknown */
    uint32_t latest_call; /* the call that had not returned when it first ran, or HL_NONE */
} hl_executed_branch;

/* Zeroed, it is empty. */
typedef struct hl_branch_set {
    HL_ARRAY(hl_executed_branch) branches;
    hl_numbering numbers;

    hl_dictionary_version version;
    HL_ARRAY(struct hl_counted_run) runs;
    HL_ARRAY(struct hl_run_branch) members;
    HL_PER_THREAD(struct hl_counted_thread) threads;
} hl_branch_set;

/* Counts the trace's next batch. False when memory runs out. */
bool hl_branch_set_add(hl_branch_set *set, const hl_batch *batch);

/* Call once, after the last batch. Completes the counts. */
void hl_branch_set_finish(hl_branch_set *set);

/*
 * Gives the numbers of a run's branches, or false if the set lacks one. The version must have
 * followed the batch.
 */
bool hl_branch_set_find(const hl_branch_set *set, const hl_dictionary_version *version,
                        const hl_batch *batch, const hl_run *run, uint32_t numbers[HL_MAX_RUN]);

void hl_branch_set_free(hl_branch_set *set);

#endif
