/* Notes say what a diagnosis could not judge, so that a lack of findings is not taken for health.
 */
#ifndef HL_SIM_DIAGNOSIS_NOTES_H
#define HL_SIM_DIAGNOSIS_NOTES_H

#include <jansson.h>
#include <stdbool.h>

#include "sim/report/fields.h"
#include "sim/study/database.h"

extern const hl_fields hl_note_fields;

/* What a database of facts is about. */
typedef enum hl_notes_scope {
    HL_NOTES_ON_INPUT,
    HL_NOTES_ON_DATABASE, /* that the user gave: it may tell of many files, so notes name them */
    HL_NOTES_ON_PROGRAM,  /* a further one of the input's run, whose flaw has been noted already */
} hl_notes_scope;

/*
 * Appends to the result's `notes`, and clears its `complete` if any facts are from an incomplete
 * run.
 */
hl_status hl_notes_add(json_t *result, hl_database *db, const char *input, hl_notes_scope scope,
                       hl_error *err);

/* Appends one note to the result's `notes`, and frees `text`. */
void hl_notes_add_text(json_t *result, const char *input, char *text);

#endif
