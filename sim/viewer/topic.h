/*
 * A topic answers one kind of question from the page with JSON. A new one is one file and one line
 * in topics.h. Questions come one at a time.
 */
#ifndef HL_SIM_VIEWER_TOPIC_H
#define HL_SIM_VIEWER_TOPIC_H

#include "sim/report/values.h"
#include "sim/viewer/viewer.h"

typedef struct hl_question {
    hl_viewer *viewer;
    hl_viewer_input *input;   /* what the parameter "input" names; NULL if the topic takes none */
    const json_t *parameters; /* an object of strings. Never take a file's path from it. */
} hl_question;

/* A topic's part of a report, while it is being filled. */
typedef struct hl_embedding hl_embedding;

typedef struct hl_topic {
    const char *name;
    unsigned kinds; /* the hl_input_kinds that it speaks of; 0 if it is about no one input */

    /* HL_MISUSE for a question that makes no sense. Sets *answer only on success. */
    hl_status (*answer)(const hl_question *question, json_t **answer, hl_error *err);

    /*
     * Calls hl_embed for what a report should hold, the most wanted first. HL_END is success.
     * If NULL, a report holds the answer to the question without parameters.
     */
    hl_status (*embed)(hl_embedding *embedding, hl_viewer_input *input, hl_error *err);

    /* Its share of a report's room, against other topics'; 0 counts as 1. The lightest go first,
     * and what they leave goes to the rest. */
    unsigned weight;

    /* If it fails, the file cannot be read, and no report is made. Others fail by themselves. */
    bool essential;
} hl_topic;

/* NULL if it is absent or empty. */
const char *hl_question_text(const hl_question *question, const char *name);

/* Decimal, or hexadecimal after "0x". Leaves *value alone if the parameter is absent. */
hl_status hl_question_number(const hl_question *question, const char *name, uint64_t *value,
                             hl_error *err);

/*
 * Asks the topic, and puts the answer into the report. Takes over `parameters`: NULL, or an object
 * of strings and integers, without "input". The page must ask with just those. If `answer` is not
 * NULL, it gets a reference to the answer on success. HL_END if there is no room for it; the report
 * then says that this topic was bounded.
 */
hl_status hl_embed(hl_embedding *embedding, json_t *parameters, json_t **answer, hl_error *err);

/* The bytes left to the topic. Answers are compressed, often to a fifth. */
size_t hl_embedding_room(const hl_embedding *embedding);

/* Tells the reader what was left out, in a sentence: "Only the 50 hottest loops can be opened." */
void hl_embedding_note(hl_embedding *embedding, const char *format, ...) HL_PRINTF(2, 3);

#endif
