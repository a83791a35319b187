/*
 * Holds a thread's branches back, in bounded memory, while the outcome of one is unknown. That
 * happens when a log shows a trap handler right after a branch:
 *
 *     0x100  beq 0x140
 *     0x800  the handler's first instruction
 *     0x820  mret
 *     0x140
 *
 * Only the last line tells that the beq was taken, and so that the trap came at 0x140.
 */
#ifndef HL_TRACES_IMPORT_PENDING_H
#define HL_TRACES_IMPORT_PENDING_H

#include "traces/import/job.h"

/* Entries refer to each other by their place in `held`, where 0 is never a trap. */
typedef struct hl_pending_branch {
    hl_branch branch;
    uint64_t target; /* of a conditional branch that is unresolved */

    /* Of a trap: */
    uint32_t outer;   /* the open trap around it, or 0 */
    uint32_t chained; /* an earlier trap, whose return it interrupted, or 0 */
    bool unresolved;  /* whether the branch before it still awaits its outcome */
} hl_pending_branch;

/* Zero it, and set the first two fields. */
typedef struct hl_pending {
    hl_import_job *job;
    uint32_t thread;
    HL_ARRAY(hl_pending_branch) held;
    uint32_t open; /* the innermost trap that has not returned; 0 while nothing is held */
} hl_pending;

/*
 * Adds a branch whose outcome is known. It goes straight to the job unless some are held. A trap's
 * return resolves the branch before that trap.
 */
hl_status hl_pending_add(hl_pending *pending, hl_branch branch, hl_error *err);

/*
 * Adds a branch and a trap to `handler` right after it; `target` is where a conditional branch
 * leads if taken. Give the branch as it is to be written if the handler never returns: as not
 * taken, or else as leading to the handler itself, in which case the trap is dropped.
 */
hl_status hl_pending_add_unresolved(hl_pending *pending, hl_branch branch, uint64_t target,
                                    uint64_t handler, hl_error *err);

/* Gives the job all that is held, resolved or not. */
hl_status hl_pending_flush(hl_pending *pending, hl_error *err);

/* Frees its memory. What was not flushed is lost. */
void hl_pending_free(hl_pending *pending);

#endif
