/* Notes say what a diagnosis could not judge, so that a lack of findings is not taken for health.
 */
#ifndef HL_SIM_DIAGNOSIS_NOTES_H
#define HL_SIM_DIAGNOSIS_NOTES_H

#include <jansson.h>
#include <stdbool.h>

#include "sim/report/fields.h"
#include "sim/study/database.h"

extern const hl_fields hl_note_fields;

/*
 * Appends to the result's `notes`, and clears its `complete` if any facts are from an incomplete
 * run. `name_subjects` is for a database that the user gave, which may tell of many files.
 */
hl_status hl_notes_add(json_t *result, hl_database *db, const char *input, bool name_subjects,
                       hl_error *err);

/* Appends one note to the result's `notes`, and frees `text`. */
void hl_notes_add_text(json_t *result, const char *input, char *text);

#endif
