/* The ways of running a detector, behind one interface. */
#ifndef HL_SIM_ENGINE_ENGINE_H
#define HL_SIM_ENGINE_ENGINE_H

#include "models/detector/observer.h"
#include "sim/engine/rtl_build.h"
#include "traces/format/batch.h"

typedef struct hl_engine hl_engine;

/* An instance of an engine runs one or more configurations on one trace. */
struct hl_engine {
    const char *name;
    const char *file_hash;       /* of a user's shared object, in hexadecimal; else NULL */
    const hl_rtl_recipe *recipe; /* NULL unless it builds the RTL */

    /* Refuses what the engine lacks, such as a baseline in the RTL. NULL if it lacks nothing. */
    hl_status (*check)(const hl_config *config, hl_error *err);

    /* Whether one instance can run both. NULL if each needs its own. */
    bool (*shares)(const hl_config *a, const hl_config *b);
    bool is_undivided; /* all that can share an instance must, however many cores there are */

    /*
     * Makes an instance for `count` configurations that have passed `check`, and of which `shares`
     * holds. If it sets *out, the caller frees that even after a failure.
     */
    hl_status (*create)(void **out, const hl_engine *engine, const hl_config *configs, size_t count,
                        hl_notify *notify, hl_error *err);

    /* From now on, tells the observer of its first table. NULL if it cannot. */
    void (*watch)(void *instance, hl_observer observer);

    /* Lets the instance keep a second core busy. NULL if it cannot. */
    void (*allow_second_core)(void *instance);

    /* Runs the trace's next batch through all of them. */
    hl_status (*add)(void *instance, const hl_batch *batch, hl_error *err);

    /*
     * The table of configuration `which`. It belongs to the instance, until the next add or read.
     */
    hl_status (*read)(void *instance, size_t which, hl_detection *detection, hl_error *err);

    /* Accepts NULL. */
    void (*free)(void *instance);
};

/* One detector to run on a trace: a configuration, and the engine that runs it. */
typedef struct hl_point {
    hl_config config;
    const hl_engine *engine;
} hl_point;

extern const hl_engine hl_model_engine, hl_rtl_engine, hl_systemc_engine;

/* hl_rtl_engine runs the detector as two halves. This runs its top module, to check that. */
extern const hl_engine hl_whole_rtl_engine;

/* Those that are built in. Ends with NULL. */
extern const hl_engine *const hl_engines[];

/* HL_MISUSE, with the reason, if the configuration is impossible or this engine cannot run it. */
hl_status hl_engine_check(const hl_engine *engine, const hl_config *config, hl_error *err);

#endif
