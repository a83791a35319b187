/*
 * Each answer is deflated by itself, so that the page unpacks only what is looked at. It is stored
 * as base 64, so that no name in it can be taken for markup.
 */
#include "sim/viewer/question.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "sim/viewer/base64.h"

void hl_question_settle(hl_question *question, const json_t *answer)
{
    char *text = hl_answer_text(answer);
    uLong length = text ? strlen(text) : 0, size = compressBound(length);
    uint8_t *deflated = malloc(size);
    char *encoded = malloc(HL_BASE64_LENGTH(size) + 1);
    if (text && deflated && encoded && compress(deflated, &size, (Bytef *)text, length) == Z_OK) {
        hl_base64_encode(encoded, deflated, size);
        question->packed = json_string_nocheck(encoded);
    }
    free(text);
    free(deflated);
    free(encoded);
}

hl_status hl_question_ask(hl_question *question, hl_viewer *viewer, hl_error *err)
{
    json_t *answer;
    HL_TRY(hl_endpoint_ask(question->endpoint, viewer, question->parameters, &answer, err));
    hl_question_settle(question, answer);
    json_decref(answer);
    return question->packed ? HL_OK : hl_fail_memory(err);
}

const hl_question *hl_questions_find(const hl_questions *questions, const hl_question *like)
{
    for (size_t i = 0; i < questions->all.count; i++) {
        const hl_question *each = &questions->all.items[i];
        if (each->endpoint == like->endpoint && each->input == like->input &&
            json_equal(each->parameters, like->parameters))
            return each;
    }
    return NULL;
}

void hl_questions_free(hl_questions *questions)
{
    for (size_t i = 0; i < questions->all.count; i++) {
        json_decref(questions->all.items[i].parameters);
        json_decref(questions->all.items[i].packed);
    }
    free(questions->all.items);
}
