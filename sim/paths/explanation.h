/* Why a detector falls short on a trace, and what each single change of a key would bring. */
#ifndef HL_SIM_PATHS_EXPLANATION_H
#define HL_SIM_PATHS_EXPLANATION_H

#include "models/config/keys.h"
#include "models/score/losses.h"
#include "sim/engine/trial.h"

#define HL_LEAST_GAIN 0.0005 /* of overlap; less would not show in three decimals */

/* A change of one key, and what came of it. */
typedef struct hl_remedy {
    const hl_config_key *key;
    hl_config config;
    double overlap, drain_rate;
    uint64_t storage_bits;
} hl_remedy;

typedef struct hl_explanation {
    hl_trial trial;          /* its first outcome is that of the configuration itself */
    hl_loss *losses;         /* for each path of that outcome's truth */
    HL_ARRAY(size_t) losers; /* the paths that lost anything, worst first */
    hl_loss total;
    HL_ARRAY(hl_remedy) remedies; /* best first, and the smaller of equals */

    hl_engine tracked_engine; /* lets `tracker` run the points that have its front end */
    hl_loss_tracker *tracker;
} hl_explanation;

/*
 * Runs the trial that `how` describes, of which it uses the reader, the loops, the observer and the
 * progress callback. Any points that `how` has are run too, as the trial's last. The caller frees
 * *out even if this fails, and must not move it.
 */
hl_status hl_explain(hl_explanation *out, const hl_config *config, hl_trial_request how,
                     hl_error *err);

/* The best remedy, which belongs to the explanation; NULL if none gains HL_LEAST_GAIN. */
const hl_remedy *hl_explanation_advice(const hl_explanation *explanation);

/* Frees what it holds, but not the struct itself. */
void hl_explanation_free(hl_explanation *explanation);

#endif
