/* The ways of running a detector, behind one interface. */
#ifndef HL_SIM_ENGINE_ENGINE_H
#define HL_SIM_ENGINE_ENGINE_H

#include "models/detector/detection.h"
#include "sim/engine/rtl_build.h"
#include "traces/format/batch.h"

typedef struct hl_engine hl_engine;

struct hl_engine {
    const char *name;
    const char *file_hash; /* of a user's shared object, in hexadecimal; else NULL */

    /* Refuses what the engine lacks, such as a baseline in the RTL. NULL if it lacks nothing. */
    hl_status (*check)(const hl_config *config, hl_error *err);

    /* Whether one instance can run both. NULL if each needs its own. */
    bool (*shares)(const hl_config *a, const hl_config *b);

    /* If it sets *out, that is freed even after a failure. */
    hl_status (*create)(void **out, const hl_engine *engine, const hl_config *configs, size_t count,
                        hl_notify *notify, hl_error *err);
    hl_status (*add)(void *instance, const hl_batch *batch, hl_error *err);
    hl_status (*read)(void *instance, size_t which, hl_detection *detection, hl_error *err);
    void (*free)(void *instance); /* accepts NULL */
};

/* One detector to run on a trace: a configuration, and the engine that runs it. */
typedef struct hl_point {
    hl_config config;
    const hl_engine *engine;
} hl_point;

extern const hl_engine hl_model_engine, hl_rtl_engine, hl_systemc_engine;

/* Those that are built in. Ends with NULL. */
extern const hl_engine *const hl_engines[];

/* Whether the configuration is possible at all, and then whether this engine can run it. */
hl_status hl_engine_check(const hl_engine *engine, const hl_config *config, hl_error *err);

#endif
