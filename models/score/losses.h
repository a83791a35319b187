/* Runs the model under an observer, and then says where the overlap that it lacks was lost. */
#ifndef HL_MODELS_SCORE_LOSSES_H
#define HL_MODELS_SCORE_LOSSES_H

#include "models/config/cause.h"
#include "models/score/score.h"

const char *hl_cause_name(hl_cause cause);

/* Lost overlap. Over all true paths, the totals add up to 1 - overlap. */
typedef struct hl_loss {
    double total, by[HL_CAUSE_COUNT];
} hl_loss;

hl_cause hl_loss_main_cause(const hl_loss *loss);

typedef struct hl_loss_tracker hl_loss_tracker;

/* Free it even if this fails. */
hl_status hl_loss_tracker_create(hl_loss_tracker **out, const hl_config *config, hl_error *err);
hl_status hl_loss_tracker_add(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err);
hl_detection hl_loss_tracker_read(const hl_loss_tracker *tracker);

/*
 * Fills in a loss for each of the truth's paths. The score is of hl_loss_tracker_read against that
 * truth.
 */
void hl_loss_tracker_attribute(const hl_loss_tracker *tracker, const hl_truth *truth,
                               const hl_score *score, hl_loss *losses);

void hl_loss_tracker_free(hl_loss_tracker *tracker); /* accepts NULL */

#endif
