/* How close the loops that were named from a table come to the true ones; see docs/scores.md. */
#ifndef HL_MODELS_SCORE_LOOP_SCORE_H
#define HL_MODELS_SCORE_LOOP_SCORE_H

#include "models/naming/naming.h"
#include "models/score/scores.h"
#include "models/score/truth.h"

enum {
    HL_TOP_LOOPS = 10 /* what the two scores look at */
};

/* Makes a speller of the truth's paths, without their weights. Free it even on failure. */
hl_status hl_speller_of_truth(hl_speller *speller, const hl_profile *profile, const hl_truth *truth,
                              hl_error *err);

/* What a naming says of one true loop. */
typedef struct hl_loop_verdict {
    const hl_named_loop *named; /* the loop that stands for it, or NULL */
    bool names_top_two;         /* that has its two commonest iterations */
} hl_loop_verdict;

/*
 * Judges the `count` heaviest loops of `truth`, which must have that many, and more detail than
 * HL_LOOP_NESTING. Fails only when memory runs out.
 */
hl_status hl_loop_verdicts_find(hl_loop_verdict *verdicts, size_t count, const hl_loops *truth,
                                const hl_naming *naming, hl_error *err);

/* Lists the heads of the true loops that the scores look at, and returns how many there are. */
size_t hl_loop_score_list_heads(const hl_loops *truth, hl_location heads[HL_TOP_LOOPS]);

/*
 * Sets `loop_recall` and `top_two_named`, for the true loops whose heads lie from `first` to
 * `last`; to 0 if there are none. Fails only when memory runs out.
 */
hl_status hl_loop_score_compute(hl_scores *scores, const hl_loops *truth, const hl_naming *naming,
                                uint64_t first, uint64_t last, hl_error *err);

#endif
