/* The model's parts, joined as the block needs them: a branch at a time, on the caller's clock. */
#ifndef HL_SIM_ENGINE_SYSTEMC_CORE_H
#define HL_SIM_ENGINE_SYSTEMC_CORE_H

#include "models/detector/detection.h"

typedef struct hl_core hl_core;

/* What one branch did. */
typedef struct hl_core_news {
    bool formed, dropped;
    uint64_t before, after; /* the estimate that it raised; both 0 if it raised none */
} hl_core_news;

/* The configuration must outlive the core. On failure *out is NULL. */
hl_status hl_core_create(hl_core **out, const hl_config *config, hl_error *err);

/* Cycles must rise. */
hl_status hl_core_take(hl_core *core, const hl_branch *branch, bool flush, uint64_t cycle,
                       hl_core_news *news, hl_error *err);

/* All but cycles and drops. */
hl_detection hl_core_read(const hl_core *core);

void hl_core_free(hl_core *core); /* accepts NULL */

#endif
