/* The path former: turns branches into finished paths, with a call stack of limited size. */
#ifndef HL_MODELS_DETECTOR_FORMER_H
#define HL_MODELS_DETECTOR_FORMER_H

#include "models/config/path_rule.h"
#include "models/detector/key.h"

typedef struct hl_former hl_former;

/* One execution of a path. */
typedef struct hl_finished_path {
    hl_key key;
    uint64_t weight;
    uint32_t run;   /* it finished in the run batch->order[run] */
    uint32_t early; /* by so many branches before that run's last; 0 unless it was cut */
} hl_finished_path;

/*
 * A former with no open path and an empty stack. The caller frees *out, which is NULL on failure.
 */
hl_status hl_former_create(hl_former **out, const hl_config *config, hl_error *err);

/*
 * Takes the trace's next batch. Writes the paths that finish in it to `paths`, which needs room for
 * batch->length times hl_paths_per_run, and their number to *count. A change of thread, or a gap,
 * first discards the open path and the stack. Fails only when memory runs out.
 */
hl_status hl_former_take(hl_former *former, const hl_batch *batch, hl_finished_path *paths,
                         size_t *count, hl_error *err);

void hl_former_free(hl_former *former); /* accepts NULL */

#endif
