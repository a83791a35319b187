/* Finds the branch after which the tables of the model and the RTL first differ. */
#ifndef HL_SIM_ENGINE_DIVERGENCE_H
#define HL_SIM_ENGINE_DIVERGENCE_H

#include "models/detector/detection.h"
#include "traces/format/reader.h"

typedef struct hl_divergence {
    uint64_t number; /* how many branches of the trace come before this one */
    uint32_t thread;
    hl_branch branch;

    size_t entry; /* the first that differs once the branch has had its effect */
    hl_entry model, rtl;
    unsigned model_scale, rtl_scale;
    bool records_differ; /* those drained so far; the entries may then be equal */
    bool after_drops;    /* either side had dropped a path by then */
} hl_divergence;

typedef enum hl_verdict {
    HL_NOT_COMPARED,
    HL_AGREE,
    HL_DISAGREE,
    HL_UNDECIDED, /* the tables differ, but the engines may have dropped different paths */
} hl_verdict;

/* Runs both on the trace, from its start. HL_OK with *out filled in, or HL_END if they agree. */
hl_status hl_divergence_find(hl_divergence *out, const char *trace, const hl_window *window,
                             const hl_config *config, hl_error *err);

#endif
