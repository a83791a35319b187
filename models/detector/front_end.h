/*
 * All of the model that comes before the queue. Nothing after it can stall it or change what it
 * does, so one front end can serve any number of tables.
 *
 *     batch -- (intake) --+-- former -- sampler -- filter --> paths
 *                         +-- clock ------------------------> times
 */
#ifndef HL_MODELS_DETECTOR_FRONT_END_H
#define HL_MODELS_DETECTOR_FRONT_END_H

#include "models/detector/clock.h"
#include "models/detector/former.h"
#include "models/detector/observer.h"

typedef struct hl_front_end hl_front_end;

/* Paths in the order in which they finished. */
typedef struct hl_path_batch {
    const hl_finished_path *paths;
    size_t count;
    const hl_branch_time *times; /* by hl_finished_path.run */
} hl_path_batch;

/* The instruction that ended one of the batch's paths, counting from the first that was read. */
static inline uint64_t hl_path_batch_ended_at(const hl_path_batch *finished,
                                              const hl_finished_path *path)
{
    return finished->times[path->run].retired / HL_IPC_UNIT;
}

/* The caller frees *out, which is NULL on failure. */
hl_status hl_front_end_create(hl_front_end **out, const hl_config *config, hl_error *err);

/* From now on, tells the observer of each path that is formed, and of each that is passed on. */
void hl_front_end_watch(hl_front_end *front_end, hl_observer observer);

/*
 * Takes the trace's next batch, and gives the paths that it sends to the queue. They belong to the
 * front end, and are valid until the next call. Fails only when memory runs out.
 */
hl_status hl_front_end_take(hl_front_end *front_end, const hl_batch *batch, hl_path_batch *finished,
                            hl_error *err);

/* A clock for turning its times into cycles. Valid for the life of the front end. */
const hl_clock *hl_front_end_clock(const hl_front_end *front_end);

/* The cycle in which the latest branch to reach the former did so. */
uint64_t hl_front_end_last_cycle(const hl_front_end *front_end);

/* How many branches never reached the former. */
uint64_t hl_front_end_lost(const hl_front_end *front_end);

/* A shortener for its tables to share. Valid for the life of the front end. */
const hl_shortener *hl_front_end_shortener(const hl_front_end *front_end);

void hl_front_end_free(hl_front_end *front_end); /* accepts NULL */

#endif
