/* Guesses, from what each move did alone, which moves will do best together. */
#ifndef HL_SIM_STUDY_TUNE_PREDICTION_H
#define HL_SIM_STUDY_TUNE_PREDICTION_H

#include "sim/study/tune_space.h"
#include "sim/study/tune_target.h"

/* effects[i] is what came of moves->items[i]. Appends a few dozen configurations to `proposals`. */
hl_status hl_tune_predict(hl_proposals *proposals, const hl_tune_target *target,
                          const hl_candidate *centre, const hl_proposals *neighbours,
                          const hl_candidate *effects, hl_error *err);

#endif
