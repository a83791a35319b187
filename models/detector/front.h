/*
 * All of the model that comes before the queue. Nothing behind it can hold it up or change it, so
 * one front can feed any number of tables.
 *
 *     batch --+-- former -- sampler -- filter --> paths
 *             +-- clock ------------------------> moments
 */
#ifndef HL_MODELS_DETECTOR_FRONT_H
#define HL_MODELS_DETECTOR_FRONT_H

#include "models/detector/clock.h"
#include "models/detector/former.h"
#include "models/detector/witness.h"

typedef struct hl_front hl_front;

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
bool hl_front_suits_both(const hl_config *a, const hl_config *b);

hl_status hl_front_create(hl_front **out, const hl_config *config, hl_error *err);
void hl_front_watch(hl_front *front, hl_witness witness);

/* The flow is valid until the next call. */
hl_status hl_front_take(hl_front *front, const hl_batch *batch, hl_flow *flow, hl_error *err);

const hl_clock *hl_front_clock(const hl_front *front);
const hl_shortener *hl_front_shortener(const hl_front *front);

void hl_front_free(hl_front *front); /* accepts NULL */

#endif
