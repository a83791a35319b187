/*
 * How branches leave a reader: in runs, named by their number in a dictionary.
 *
 * Programs repeat a few thousand short sequences of branches, so a consumer works out what each
 * run means to it once per dictionary, and then takes a whole run per step. One that needs single
 * branches loops over them:
 *
 *     for (size_t i = 0; i < batch->length; i++) {
 *         const hl_run *run = &batch->runs[batch->order[i]];
 *         for (uint32_t j = 0; j < run->count; j++)
 *             take(&run->branches[j]);
 *     }
 */
#ifndef HL_TRACES_FORMAT_BATCH_H
#define HL_TRACES_FORMAT_BATCH_H

#include <stddef.h>

#include "traces/format/branch.h"
#include "traces/format/modules.h"

enum {
    HL_MAX_RUN = 16,
    HL_MAX_THREAD = 1 << 22, /* Linux's own limit on thread ids */
};

/* Consecutive branches of one thread. Only the last can be a back edge or leave the frame. */
typedef struct hl_run {
    const hl_branch *branches;
    uint32_t count; /* 1 to HL_MAX_RUN */
    uint64_t insns; /* summed over the branches */
} hl_run;

/* A place in a trace: how much lies before it, over all threads. */
typedef struct hl_position {
    uint64_t branches, insns;
} hl_position;

/* The place that lies `b` after `a`. */
static inline hl_position hl_position_sum(hl_position a, hl_position b)
{
    return (hl_position){a.branches + b.branches, a.insns + b.insns};
}

/* The place after a run that begins at `start`. */
static inline hl_position hl_position_after(hl_position start, const hl_run *run)
{
    return (hl_position){start.branches + run->count, start.insns + run->insns};
}

/* Consecutive runs of one thread. */
typedef struct hl_batch {
    uint32_t thread;
    hl_position start;
    bool after_gap; /* recording paused before this batch: every thread starts afresh */
    const hl_module_map *modules; /* of the whole trace; may be NULL */

    const uint32_t *order; /* the runs that were executed, as numbers into `runs` */
    size_t length;

    const hl_run *runs;
    size_t run_count;
    uint64_t dictionary; /* never 0; batches of one reader with equal values have equal `runs` */
} hl_batch;

/* Takes up to `length` runs off the front. Both parts keep the `start` of the whole. */
static inline hl_batch hl_batch_take(hl_batch *rest, size_t length)
{
    hl_batch front = *rest;
    if (length < front.length)
        front.length = length;
    rest->order += front.length;
    rest->length -= front.length;
    rest->after_gap = rest->after_gap && !front.length;
    return front;
}

/* Whether nothing can follow this branch in its run. */
static inline bool hl_branch_ends_run(const hl_branch *branch)
{
    return !hl_kind_stays_in_frame(branch->kind) || hl_branch_is_back_edge(branch);
}

#endif
