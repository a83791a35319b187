/*
 * The rival that processors have: a record of the last few taken branches (Intel's LBR, Arm's BRBE,
 * RISC-V's CTR), which software reads out now and then, and turns into paths.
 */
#ifndef HL_MODELS_BASELINE_LBR_H
#define HL_MODELS_BASELINE_LBR_H

#include "models/detector/observer.h"
#include "traces/format/batch.h"

typedef struct hl_lbr hl_lbr;

/* `lbr_entries` must not be 0. The caller frees *out, even if this fails. */
hl_status hl_lbr_create(hl_lbr **out, const hl_config *config, hl_error *err);

/* From now on, tells the observer of each estimate that a sample raises. */
void hl_lbr_watch(hl_lbr *lbr, hl_observer observer);

/* Takes the trace's next batch. Fails only when memory runs out. */
hl_status hl_lbr_add(hl_lbr *lbr, const hl_batch *batch, hl_error *err);

/* The sum of the samples so far. Its entries are valid until the next add or read. */
hl_detection hl_lbr_read(hl_lbr *lbr);

void hl_lbr_free(hl_lbr *lbr); /* accepts NULL */

#endif
