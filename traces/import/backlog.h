/*
 * Where a log shows a handler right after a branch, it hides where that branch led; only the
 * handler's return tells. A backlog holds a thread's branches back until then, in bounded memory.
 */
#ifndef HL_TRACES_IMPORT_BACKLOG_H
#define HL_TRACES_IMPORT_BACKLOG_H

#include "traces/import/conversion.h"

/* Entries refer to each other by their place in the backlog, where 0 is never a trap. */
typedef struct hl_held_branch {
    hl_branch branch;
    uint64_t target; /* of a conditional branch in doubt */

    /* Of a trap: */
    uint32_t outer;   /* the open trap around it, or 0 */
    uint32_t chained; /* an earlier trap, whose return it cut into, or 0 */
    bool in_doubt;    /* whether the branch before it still awaits its outcome */
} hl_held_branch;

/* Zero it, and set the first two fields. */
typedef struct hl_backlog {
    hl_conversion *conversion;
    uint32_t thread;
    HL_ARRAY(hl_held_branch) held;
    uint32_t open; /* the innermost trap that has not returned; 0 while nothing is held */
} hl_backlog;

hl_status hl_backlog_add(hl_backlog *backlog, hl_branch branch, hl_error *err);

/*
 * Adds a branch and a trap to `handler` right after it. The branch is given as it stands if the
 * handler never returns: as not taken, or else as leading to the handler itself, without a trap.
 */
hl_status hl_backlog_add_in_doubt(hl_backlog *backlog, hl_branch branch, uint64_t target,
                                  uint64_t handler, hl_error *err);

/* Stops waiting, and passes on all that is held. */
hl_status hl_backlog_flush(hl_backlog *backlog, hl_error *err);

void hl_backlog_free(hl_backlog *backlog);

#endif
