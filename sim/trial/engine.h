/* The ways of running a detector, behind one interface. */
#ifndef HL_SIM_TRIAL_ENGINE_H
#define HL_SIM_TRIAL_ENGINE_H

#include "models/detector/detection.h"
#include "sim/cosim/build.h"
#include "traces/format/batch.h"

typedef struct hl_engine {
    const char *name;
    hl_status (*create)(void **out, const hl_config *config, hl_notify *notify, hl_error *err);
    hl_status (*add)(void *detector, const hl_batch *batch, hl_error *err);
    hl_status (*read)(void *detector, hl_detection *detection, hl_error *err);
    void (*free)(void *detector); /* accepts NULL */
} hl_engine;

extern const hl_engine hl_model_engine, hl_rtl_engine;

#endif
