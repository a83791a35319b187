/* Runs the model under an observer, and then says where the overlap that it lacks was lost. */
#ifndef HL_MODELS_SCORE_LOSSES_H
#define HL_MODELS_SCORE_LOSSES_H

#include "models/config/cause.h"
#include "models/detector/observer.h"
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
 * Makes a detector, and what it takes to track the losses of the first configuration. The others
 * share its front end, as by hl_detector_attach. The caller frees *out, even on failure.
 */
hl_status hl_loss_tracker_create(hl_loss_tracker **out, const hl_config *configs, size_t count,
                                 hl_error *err);

/* From now on, tells the observer of the first table's raises and falls. */
void hl_loss_tracker_watch(hl_loss_tracker *tracker, hl_observer observer);

/* Runs the trace's next batch through the detector. Fails only when memory runs out. */
hl_status hl_loss_tracker_add(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err);

/* Whether threads took turns. What that cost is found in a second pass, of the same batches. */
bool hl_loss_tracker_wants_pass(const hl_loss_tracker *tracker);
hl_status hl_loss_tracker_add_again(hl_loss_tracker *tracker, const hl_batch *batch, hl_error *err);

/* One of the detector's tables, as from hl_detector_read_table. */
hl_detection hl_loss_tracker_read(const hl_loss_tracker *tracker, size_t which);

/*
 * Call it after the last pass, with the score of the first table against `truth`. Writes a
 * loss for each of the truth's paths to `losses`, which needs room for truth->count.
 */
hl_status hl_loss_tracker_attribute(const hl_loss_tracker *tracker, const hl_truth *truth,
                                    const hl_score *score, hl_loss *losses, hl_error *err);

void hl_loss_tracker_free(hl_loss_tracker *tracker); /* accepts NULL */

#endif
