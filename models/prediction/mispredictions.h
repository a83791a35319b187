/*
 * Runs a trace through a branch predictor, and counts its misses for each branch. gshare predicts
 * conditional branches. An indirect jump or call is predicted to go where it went last. The others,
 * returns included, never miss. Threads share all but the history, as those of one core do.
 */
#ifndef HL_MODELS_PREDICTION_MISPREDICTIONS_H
#define HL_MODELS_PREDICTION_MISPREDICTIONS_H

#include "models/loops/branch_set.h"
#include "models/prediction/gshare.h"

/* A conditional or an indirect branch, with all its outcomes. */
typedef struct hl_predicted_branch {
    hl_location location;
    uint64_t pc, seen_at;
    uint64_t runs, taken, mispredictions;
    uint64_t target; /* the latest, if it is indirect */
    hl_kind kind;    /* HL_TAKEN, HL_IJUMP or HL_ICALL */
} hl_predicted_branch;

/* Zeroed, it is empty, and predicts every branch. */
typedef struct hl_mispredictions {
    bool may_sample;  /* set it to predict only a sixteenth of a long trace, after its start */
    bool is_estimate; /* it has left something out */
    HL_ARRAY(hl_predicted_branch) branches;

    hl_numbering numbers; /* by location */
    hl_gshare *gshare;
    HL_PER_THREAD(uint16_t) histories;
    uint64_t runs_seen;
    hl_dictionary_version version;
    HL_ARRAY(struct hl_predicted_run) runs;
    HL_ARRAY(struct hl_outcome_in_run) outcomes;
} hl_mispredictions;

/* Takes the trace's next batch. False when memory runs out. */
bool hl_mispredictions_add(hl_mispredictions *found, const hl_batch *batch);

/*
 * Call once, after the last batch. Completes the counts. If it may sample, give it the finished set
 * of the same batches: then only `mispredictions` are estimates. Otherwise that may be NULL.
 * False when memory runs out.
 */
bool hl_mispredictions_finish(hl_mispredictions *found, const hl_branch_set *all);

/* NULL if no branch there was predicted. */
const hl_predicted_branch *hl_mispredictions_find(const hl_mispredictions *found,
                                                  hl_location location);

/*
 * Whether it misses one time in ten, and at least 100 times. After random branches, gshare misses
 * even one that always goes the same way, as each new history picks an untrained counter. So a
 * conditional branch must also go its rarer way one time in twenty.
 */
static inline bool hl_is_hard_to_predict(const hl_predicted_branch *branch)
{
    uint64_t runs = branch->runs;
    bool is_one_sided = branch->kind == HL_TAKEN &&
                        (branch->taken * 20 < runs || (runs - branch->taken) * 20 < runs);
    return branch->mispredictions >= 100 && branch->mispredictions * 10 >= runs && !is_one_sided;
}

void hl_mispredictions_free(hl_mispredictions *found);

#endif
