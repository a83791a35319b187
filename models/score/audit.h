/* Runs the model under an observer, and then says where the overlap that it lacks was lost. */
#ifndef HL_MODELS_SCORE_AUDIT_H
#define HL_MODELS_SCORE_AUDIT_H

#include "models/score/score.h"

/* docs/commands/explain.md defines each. */
typedef enum hl_cause {
    HL_CAPACITY,
    HL_SET_CONFLICT,
    HL_LATE_ADMISSION,
    HL_ALIASING,
    HL_STACK_OVERFLOW,
    HL_COUNTER_SCALING,
    HL_DROPPED_INPUT,
    HL_THREAD_SWITCH,
    HL_FILTERING,
    HL_AGEING,
} hl_cause;

enum {
    HL_CAUSE_COUNT = HL_AGEING + 1
};

const char *hl_cause_name(hl_cause cause);

/* Lost overlap. Over all true paths, the totals add up to 1 - overlap. */
typedef struct hl_loss {
    double total, by[HL_CAUSE_COUNT];
} hl_loss;

hl_cause hl_loss_main_cause(const hl_loss *loss);

typedef struct hl_audit hl_audit;

/* Free it even if this fails. */
hl_status hl_audit_create(hl_audit **out, const hl_config *config, hl_error *err);
hl_status hl_audit_add(hl_audit *audit, const hl_batch *batch, hl_error *err);
hl_detection hl_audit_read(const hl_audit *audit);

/*
 * Fills in a loss for each of the truth's paths. The score is of hl_audit_read against that truth.
 */
void hl_audit_blame(const hl_audit *audit, const hl_truth *truth, const hl_score *score,
                    hl_loss *losses);

void hl_audit_free(hl_audit *audit); /* accepts NULL */

#endif
