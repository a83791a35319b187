/*
 * Follows every thread through the loops of a finished forest. It counts entries, trips and time,
 * and hands each trip on to the table of iterations.
 */
#ifndef HL_MODELS_LOOPS_WALKER_H
#define HL_MODELS_LOOPS_WALKER_H

#include "common/error.h"
#include "models/loops/actions.h"
#include "models/loops/iterations.h"
#include "models/loops/trips.h"

typedef struct hl_loop_walker hl_loop_walker;

typedef struct hl_loop_visits {
    hl_trips trips;
    uint64_t inclusive; /* instructions; under recursion, each counts once */
} hl_loop_visits;

/* The model and the iterations must outlive the walker. NULL when memory runs out. */
hl_loop_walker *hl_loop_walker_create(hl_loop_model model, hl_iterations *iterations);

/* Follows the trace's next batch. The batches must be those that the model was made from. */
hl_status hl_loop_walker_add(hl_loop_walker *walker, const hl_batch *batch, hl_error *err);

/* Call once, after the last batch. Ends the entries that are under way. False without memory. */
bool hl_loop_walker_finish(hl_loop_walker *walker);

/* That loop's trips and instructions, in all threads. Call it only after hl_loop_walker_finish. */
const hl_loop_visits *hl_loop_walker_visits(const hl_loop_walker *walker, uint32_t loop);

void hl_loop_walker_free(hl_loop_walker *walker); /* accepts NULL */

#endif
