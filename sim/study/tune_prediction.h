/* Predicts, from what each change of a configuration did alone, which will do best together. */
#ifndef HL_SIM_STUDY_TUNE_PREDICTION_H
#define HL_SIM_STUDY_TUNE_PREDICTION_H

#include "sim/study/tune_space.h"
#include "sim/study/tune_target.h"

/*
 * `neighbours` are those of `centre`, from hl_tune_neighbours, and effects[i] is how number i
 * scored. Appends 16 configurations to `proposals`, not all different. Fails only when memory runs
 * out.
 */
hl_status hl_tune_predict(hl_proposals *proposals, const hl_tune_target *target,
                          const hl_candidate *centre, const hl_proposals *neighbours,
                          const hl_candidate *effects, hl_error *err);

#endif
