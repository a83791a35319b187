/* Reads a question's parameters. */
#include "sim/viewer/topic.h"

#include <string.h>

#include "common/text.h"

const char *hl_question_text(const hl_question *question, const char *name)
{
    const char *text = json_string_value(json_object_get(question->parameters, name));
    return text && *text ? text : NULL;
}

hl_status hl_question_number(const hl_question *question, const char *name, uint64_t *value,
                             hl_error *err)
{
    const char *text = hl_question_text(question, name);
    if (!text)
        return HL_OK;
    bool is_hex = strncmp(text, "0x", 2) == 0;
    if (!hl_text_digits(is_hex ? text + 2 : text, is_hex ? 16 : 10, value))
        return hl_misuse(err, "%s: '%s' is not a whole number", name, text);
    return HL_OK;
}
