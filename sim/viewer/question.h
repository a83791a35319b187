/* What a report asks of an endpoint, and the answer in the form in which it is stored. */
#ifndef HL_SIM_VIEWER_QUESTION_H
#define HL_SIM_VIEWER_QUESTION_H

#include "sim/viewer/endpoint.h"

typedef struct hl_question {
    const hl_endpoint *endpoint;
    hl_viewer_input *input; /* NULL if the endpoint takes none */
    json_t *parameters;     /* as a server would get them */
    json_t *packed;         /* the answer, as a string; NULL while there is none */
} hl_question;

/* Zeroed, it is empty. */
typedef struct hl_questions {
    HL_ARRAY(hl_question) all;
    size_t tried; /* so many have been asked; the rest are open */
} hl_questions;

/* Sets `packed` from an answer, which it does not keep. Leaves it NULL when memory runs out. */
void hl_question_settle(hl_question *question, const json_t *answer);

/* Asks the endpoint, and sets `packed`. */
hl_status hl_question_ask(hl_question *question, hl_viewer *viewer, hl_error *err);

/* The one with the same endpoint and parameters, or NULL. */
const hl_question *hl_questions_find(const hl_questions *questions, const hl_question *like);

void hl_questions_free(hl_questions *questions);

#endif
