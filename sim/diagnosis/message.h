/*
 * Fills in a rule's messages from a row of its query. "{column}" or "{column:style}" is replaced by
 * a value, and a part in square brackets is left out if a value in it is null. A doubled brace or
 * bracket is plain text. With share 0.25 and a null function:
 *
 *     "It takes {share:percent}[ in {function}]."  ->  "It takes 25.0%."
 */
#ifndef HL_SIM_DIAGNOSIS_MESSAGE_H
#define HL_SIM_DIAGNOSIS_MESSAGE_H

#include <jansson.h>

#include "common/error.h"

typedef enum hl_message_use {
    HL_MESSAGE_PROSE,
    HL_MESSAGE_LINK, /* values are plain and percent-encoded */
} hl_message_use;

/*
 * `row` is an object of columns. A mistake anywhere in the pattern is HL_MISUSE, even in a part
 * that is left out. The caller frees *out, which is NULL on failure.
 */
hl_status hl_message_fill(char **out, const char *pattern, const json_t *row, hl_message_use use,
                          hl_error *err);

#endif
