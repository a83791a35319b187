/* Lets an analysis watch what becomes of each path's weight inside the model. */
#ifndef HL_MODELS_DETECTOR_OBSERVER_H
#define HL_MODELS_DETECTOR_OBSERVER_H

#include "models/detector/detection.h"

typedef enum hl_path_event {
    HL_FORMED,   /* by the former */
    HL_PASSED,   /* by the sampler and the filter, if there are any */
    HL_DROPPED,  /* at a full queue */
    HL_STEPPED,  /* looked up, with its weight as scaling rounded it */
    HL_GATED,    /* missed, and held back by the gate */
    HL_ADMITTED, /* given an entry; the weight is 0 */
    HL_EVICTED,  /* the weight is the estimate that it had */
    HL_DRAINED,  /* left the table as a record, of this weight */
    HL_HALVED,   /* the weight is what the lowest bit stood for */
    HL_AGED,     /* the weight is what was forgotten */
} hl_path_event;

enum {
    HL_PATH_EVENT_COUNT = HL_AGED + 1
};

/* The table has counted a path. */
typedef struct hl_raise {
    const hl_entry *entry; /* as it now is; if the table drains, it may last only for the call */
    uint64_t step;         /* what the path added to its count */
    unsigned scale;
    uint64_t time; /* the instruction at which the path ended */
} hl_raise;

struct hl_finished_path;

/* Keys are as the table stores them. Weights are in the truth's units. Any call may be NULL. */
typedef struct hl_observer {
    void (*on_event)(void *context, hl_path_event event, const hl_key *key, uint64_t weight);
    void *context;

    void (*on_raise)(void *context, const hl_raise *raise);

    /* Eviction, halving, ageing or the policy may have lowered the key's estimate to this. */
    void (*on_fall)(void *context, const hl_key *key, uint64_t estimate);

    /* The front end's HL_FORMED events in bulk, which costs far less. These keys are still whole.
     */
    void (*on_formed)(void *context, const struct hl_finished_path *paths, size_t count);
} hl_observer;

/* Does nothing if the observer is zeroed. */
static inline void hl_observer_notify(const hl_observer *observer, hl_path_event event,
                                      const hl_key *key, uint64_t weight)
{
    if (observer->on_event)
        observer->on_event(observer->context, event, key, weight);
}

#endif
