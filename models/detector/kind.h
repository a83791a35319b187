/* What detector.h needs of each kind of detector. The functions are as it describes them. */
#ifndef HL_MODELS_DETECTOR_KIND_H
#define HL_MODELS_DETECTOR_KIND_H

#include "models/detector/observer.h"
#include "traces/format/batch.h"

typedef struct hl_detector_kind {
    /* If it sets *out, the caller frees that even after a failure. */
    hl_status (*create)(void **out, const hl_config *config, hl_error *err);
    void (*watch_table)(void *self, hl_observer observer);
    hl_status (*add)(void *self, const hl_batch *batch, hl_error *err);
    hl_detection (*read)(void *self, size_t which);
    void (*free)(void *self); /* accepts NULL */

    /* All NULL if it has no front end. */
    hl_status (*attach)(void *self, const hl_config *config, hl_error *err);
    void (*watch_front_end)(void *self, hl_observer observer);
    uint64_t (*lost)(const void *self);
} hl_detector_kind;

/* The block's own pipeline, and the rival that samples a branch record. */
extern const hl_detector_kind hl_pipeline_kind, hl_lbr_kind;

#endif
