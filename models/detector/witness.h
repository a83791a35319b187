/* Lets an analysis watch what becomes of each path's weight inside the model. */
#ifndef HL_MODELS_DETECTOR_WITNESS_H
#define HL_MODELS_DETECTOR_WITNESS_H

#include "models/detector/key.h"

typedef enum hl_event {
    HL_FORMED,
    HL_PASSED,  /* by the sampler and the filter, if there are any */
    HL_DROPPED, /* at a full queue */
    HL_STEPPED, /* looked up, with its weight as scaling rounded it */
    HL_GATED,   /* missed, and held back by the gate */
    HL_ADMITTED,
    HL_EVICTED,
    HL_HALVED, /* the weight is what the lowest bit stood for */
    HL_AGED,   /* the weight is what was forgotten */
} hl_event;

enum {
    HL_EVENT_COUNT = HL_AGED + 1
};

/* Keys are as the table stores them. Weights are in the truth's units. */
typedef struct hl_witness {
    void (*see)(void *context, hl_event event, const hl_key *key, uint64_t weight);
    void *context;
} hl_witness;

static inline void hl_witness_tell(const hl_witness *witness, hl_event event, const hl_key *key,
                                   uint64_t weight)
{
    if (witness->see)
        witness->see(witness->context, event, key, weight);
}

#endif
