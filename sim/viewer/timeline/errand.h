/*
 * Answers that need a long read of a trace. Questions are taken one at a time, so these are worked
 * on in turns, and zooms are answered in between. A question with the parameter `turn` gets
 * {"progress": FRACTION} until its answer is ready, and is then asked again with the next number.
 * One that is not asked again costs nothing more.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_ERRAND_H
#define HL_SIM_VIEWER_TIMELINE_ERRAND_H

#include "sim/viewer/timeline/request.h"

/* What an errand's functions are given. `state` is their own, and zeroed at first. */
typedef struct hl_errand {
    const hl_question *question;
    hl_request request;
    hl_window window; /* the request's, unless `start` changes it */
    hl_reader *reader;
    void *state;
} hl_errand;

typedef struct hl_errand_kind {
    size_t state_size;
    hl_status (*start)(hl_errand *errand, hl_error *err);
    hl_status (*add)(void *state, const hl_batch *batch, hl_error *err);
    hl_status (*finish)(hl_errand *errand, json_t **answer, hl_error *err);
    void (*clear)(void *state); /* whatever happened before */
} hl_errand_kind;

hl_status hl_errand_answer(const hl_errand_kind *kind, const hl_question *question, json_t **answer,
                           hl_error *err);

#endif
