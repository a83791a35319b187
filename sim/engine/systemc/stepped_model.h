/* The model's parts, joined as the block needs them: a branch at a time, on the caller's clock. */
#ifndef HL_SIM_ENGINE_SYSTEMC_STEPPED_MODEL_H
#define HL_SIM_ENGINE_SYSTEMC_STEPPED_MODEL_H

#include "models/detector/detection.h"

typedef struct hl_stepped_model hl_stepped_model;

/* What one branch did. */
typedef struct hl_branch_effect {
    bool formed, dropped;   /* a path; or it was lost itself */
    uint64_t before, after; /* the estimate that it raised; both 0 if it raised none */
    uint32_t place;         /* of that estimate's entry in the table */
    bool admitted;          /* its path had no entry before */
    hl_entry record;        /* that it drained; the count is 0 if there is none */
} hl_branch_effect;

/* The configuration must outlive the model. The caller frees *out, which is NULL on failure. */
hl_status hl_stepped_model_create(hl_stepped_model **out, const hl_config *config, hl_error *err);

/*
 * Takes a branch that arrives in `cycle`, with at most `retire_width` in each. `flush` first
 * discards the open path and the stack. Fails only when memory runs out.
 */
hl_status hl_stepped_model_take(hl_stepped_model *model, const hl_branch *branch, bool flush,
                                uint64_t cycle, hl_branch_effect *effect, hl_error *err);

/* The table, without `cycles` and `dropped`. Its entries remain the model's, and change with it. */
hl_detection hl_stepped_model_read(const hl_stepped_model *model);

/* As hl_table_forget. */
void hl_stepped_model_forget(hl_stepped_model *model, size_t place);

void hl_stepped_model_free(hl_stepped_model *model); /* accepts NULL */

#endif
