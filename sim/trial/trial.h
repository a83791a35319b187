/* One configuration tried on one trace: the truth, what each engine found, and their scores. */
#ifndef HL_SIM_TRIAL_TRIAL_H
#define HL_SIM_TRIAL_TRIAL_H

#include "models/score/score.h"
#include "sim/cosim/divergence.h"
#include "sim/trial/engine.h"

enum {
    HL_MAX_ENGINES = 2
};

typedef struct hl_trial_request {
    const char *trace;
    hl_window window;
    hl_reader *reader; /* freshly opened on those two; the trial reads it to its end */
    hl_config config;
    const hl_engine *engines[HL_MAX_ENGINES]; /* one, or else the model and then the RTL */
    size_t engine_count;

    /* Either may be NULL. Both are called on the caller's thread. */
    hl_notify *notify;
    void (*progress)(double fraction);
} hl_trial_request;

typedef struct hl_trial_result {
    const hl_engine *engine;
    void *detector;
    hl_detection detection;
    hl_score score;
} hl_trial_result;

typedef enum hl_verdict {
    HL_NOT_COMPARED, /* only one engine ran */
    HL_AGREE,
    HL_DISAGREE,
    HL_UNDECIDED, /* the tables differ, but the engines may have dropped different paths */
} hl_verdict;

typedef struct hl_trial {
    hl_profile *profile;
    hl_truth truth;
    hl_trial_result results[HL_MAX_ENGINES];
    size_t result_count;
    hl_verdict verdict;
    hl_divergence divergence; /* when the tables differ */
} hl_trial;

/* A disagreement is a result, not a failure. Free the trial whether or not this succeeds. */
hl_status hl_trial_run(hl_trial *trial, const hl_trial_request *request, hl_error *err);

void hl_trial_free(hl_trial *trial);

#endif
