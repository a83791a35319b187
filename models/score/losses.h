/* Runs the model under an observer, and then says where the overlap that it lacks was lost. */
#ifndef HL_MODELS_SCORE_LOSSES_H
#define HL_MODELS_SCORE_LOSSES_H

#include "models/config/cause.h"
#include "models/score/score.h"

/* The cause as the manual names it, such as "set conflict". */
const char *hl_cause_name(hl_cause cause);

/* Lost overlap. Over all true paths, the totals add up to 1 - overlap. */
typedef struct hl_loss {
    double total, by[HL_CAUSE_COUNT];
} hl_loss;

/* The cause with the largest part of the loss; of equals, the first. */
hl_cause hl_loss_main_cause(const hl_loss *loss);

typedef struct hl_loss_tracker hl_loss_tracker;

/*
 * Makes a detector, and what it takes to track its losses. The caller frees *out, even on failure.
 */
hl_status hl_loss_tracker_create(hl_loss_tracker **out, const hl_config *config, hl_error *err);

/* Runs the trace's next batch through the detector. Fails only when memory runs out. */
hl_status hl_loss_tracker_add(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err);

/* The detector's table, as from hl_detector_read. */
hl_detection hl_loss_tracker_read(const hl_loss_tracker *tracker);

/*
 * Call it after the last batch, with the score of hl_loss_tracker_read against `truth`. Writes a
 * loss for each of the truth's paths to `losses`, which needs room for truth->count.
 */
hl_status hl_loss_tracker_attribute(const hl_loss_tracker *tracker, const hl_truth *truth,
                                    const hl_score *score, hl_loss *losses, hl_error *err);

void hl_loss_tracker_free(hl_loss_tracker *tracker); /* accepts NULL */

#endif
