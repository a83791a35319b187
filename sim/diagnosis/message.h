/*
 * Fills in a rule's messages from a row of its query. "{column}" or "{column:style}" is a value,
 * and a part in square brackets is left out if a value in it is null. Doubled, all four are plain
 * text.
 */
#ifndef HL_SIM_DIAGNOSIS_MESSAGE_H
#define HL_SIM_DIAGNOSIS_MESSAGE_H

#include <jansson.h>

#include "common/error.h"

typedef enum hl_message_use {
    HL_MESSAGE_PROSE,
    HL_MESSAGE_LINK, /* values are plain and percent-encoded */
} hl_message_use;

/* Fails on a fault anywhere in the pattern, whatever the row's values. The caller frees *out. */
hl_status hl_message_fill(char **out, const char *pattern, const json_t *row, hl_message_use use,
                          hl_error *err);

#endif
