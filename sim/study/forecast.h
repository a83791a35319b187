/* Guesses, from what each move did alone, which moves will do best together. */
#ifndef HL_SIM_STUDY_FORECAST_H
#define HL_SIM_STUDY_FORECAST_H

#include "sim/study/moves.h"
#include "sim/study/target.h"

/* effects[i] is what came of moves->items[i]. Appends a few dozen configurations to `proposals`. */
hl_status hl_forecast_propose(hl_moves *proposals, const hl_target *target,
                              const hl_candidate *centre, const hl_moves *moves,
                              const hl_candidate *effects, hl_error *err);

#endif
