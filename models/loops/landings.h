/*
 * Finds the pending call that each escape resumes, so that the graph can have an edge from that
 * call to the landing place. It takes a pass of its own, which only traces with escapes need.
 */
#ifndef HL_MODELS_LOOPS_LANDINGS_H
#define HL_MODELS_LOOPS_LANDINGS_H

#include "models/loops/function_map.h"
#include "traces/format/per_thread.h"

/* Set the first two fields, and zero the rest. */
typedef struct hl_landings {
    const hl_branch_set *set;
    hl_function_map *functions;
    hl_numbering found; /* where the frame was suspended, the escape, and the branch after it */
    HL_ARRAY(uint64_t) counts; /* by number in `found` */

    hl_dictionary_version version;
    HL_ARRAY(struct hl_frame_run) runs;
    HL_PER_THREAD(struct hl_landing_thread) threads;
} hl_landings;

/* Follows the trace's next batch. False when memory runs out. */
bool hl_landings_add(hl_landings *landings, const hl_batch *batch);

/* Call once, after the last batch. In the function map, a branch that never landed is no escape. */
void hl_landings_finish(hl_landings *landings);

void hl_landings_free(hl_landings *landings);

#endif
