/*
 * Cuts a trace into rounds: as much work as is worth waking threads for.
 *
 * A boundary is the end of the warm-up or of an interval. A round never spans one, so that the
 * tables can be scored exactly there.
 */
#ifndef HL_SIM_ENGINE_ROUND_H
#define HL_SIM_ENGINE_ROUND_H

#include "models/score/scores.h"
#include "traces/format/reader.h"

/* free(batches.items) releases it. */
typedef struct hl_round {
    HL_ARRAY(hl_batch) batches; /* all with one dictionary */
    uint64_t boundary;          /* the one that comes right after these batches; else 0 */
    bool is_last;               /* the trace ends here */

    hl_reader *reader;
    hl_batch rest;          /* what is left of the reader's latest batch */
    uint64_t clock;         /* instructions handed out; kept only while a boundary lies ahead */
    uint64_t next_boundary; /* 0 if there is none */
    uint64_t interval;
} hl_round;

/* An empty round, before the first. Borrows a reader that is at the start of its window. */
hl_round hl_round_start(hl_reader *reader, const hl_scoring *scoring);

/*
 * Moves on to the next part of the trace. A run comes before a boundary if it ends at or before it.
 * Fails if the reader does, or memory runs out.
 */
hl_status hl_round_next(hl_round *round, hl_error *err);

#endif
