/* Gives the loop scores of many tables, when their loops themselves are not wanted. */
#ifndef HL_MODELS_SCORE_LOOP_SCORER_H
#define HL_MODELS_SCORE_LOOP_SCORER_H

#include "models/score/loop_score.h"

/* Zeroed, it is ready. It serves tables of one truth and one speller. */
typedef struct hl_loop_scorer {
    HL_ARRAY(struct hl_scored_table) tables;
    HL_ARRAY(struct hl_scored_entry) entries; /* of all those */
} hl_loop_scorer;

/* Sets the scores that hl_naming_run_spelling and hl_loop_score_compute would give together. */
hl_status hl_loop_scorer_score(hl_loop_scorer *scorer, hl_scores *scores, const hl_loops *truth,
                               hl_code_graph *code, const hl_speller *speller,
                               const hl_config *config, const hl_detection *detection,
                               hl_error *err);

/* Frees what it holds, and zeroes it. */
void hl_loop_scorer_free(hl_loop_scorer *scorer);

#endif
