/*
 * Reads debug information on another thread while the first pass goes on. Finding the loops needs
 * their source lines, and unpacking the C library's alone takes as long as 20 million runs.
 */
#ifndef HL_MODELS_LOOPS_SOURCE_PRELOAD_H
#define HL_MODELS_LOOPS_SOURCE_PRELOAD_H

#include <pthread.h>

#include "models/loops/branch_set.h"
#include "traces/symbols/symbols.h"

enum {
    HL_PRELOADED_MODULES = 16
};

/* Zeroed, it has not started. */
typedef struct hl_source_preload {
    hl_symbols *symbols;
    hl_executed_branch latches[HL_PRELOADED_MODULES]; /* one in each module */
    size_t count;
    pthread_t thread;
    bool is_running;
} hl_source_preload;

/* Starts on the modules in which the set has loops so far, unless it has started before. */
void hl_source_preload_start(hl_source_preload *preload, hl_symbols *symbols,
                             const hl_branch_set *set);

/* Waits for the thread, if there is one. */
void hl_source_preload_finish(hl_source_preload *preload);

#endif
