/*
 * All of the model that comes before the queue. Nothing behind it can hold it up or change it, so
 * one front can feed any number of tables.
 *
 *     batch --+-- former -- sampler -- filter --> paths
 *             +-- clock ------------------------> moments
 */
#ifndef HL_MODELS_DETECTOR_FRONT_END_H
#define HL_MODELS_DETECTOR_FRONT_END_H

#include "models/detector/clock.h"
#include "models/detector/former.h"
#include "models/detector/observer.h"

typedef struct hl_front_end hl_front_end;

/* Paths in the order in which they finished. */
typedef struct hl_flow {
    const hl_finished *paths;
    size_t count;
    const hl_moment *moments; /* by hl_finished.run */
} hl_flow;

/* The instruction that ended a path of the flow, counting from the first that was read. */
static inline uint64_t hl_flow_time(const hl_flow *flow, const hl_finished *path)
{
    return flow->moments[path->run].retired / HL_IPC_UNIT;
}

/* Whether two configurations have the same front. */
bool hl_front_end_suits_both(const hl_config *a, const hl_config *b);

hl_status hl_front_end_create(hl_front_end **out, const hl_config *config, hl_error *err);
void hl_front_end_watch(hl_front_end *front, hl_observer observer);

/* The flow is valid until the next call. */
hl_status hl_front_end_take(hl_front_end *front, const hl_batch *batch, hl_flow *flow,
                            hl_error *err);

const hl_clock *hl_front_end_clock(const hl_front_end *front);
const hl_shortener *hl_front_end_shortener(const hl_front_end *front);

void hl_front_end_free(hl_front_end *front); /* accepts NULL */

#endif
