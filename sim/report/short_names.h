/* Results have the full names of functions. Screens and the viewer show them shortened. */
#ifndef HL_SIM_REPORT_SHORT_NAMES_H
#define HL_SIM_REPORT_SHORT_NAMES_H

#include <jansson.h>
#include <stdbool.h>

/* Whether that key of a row holds a function's name. */
bool hl_key_names_function(const char *key);

/*
 * Puts hl_name_shorten on every such name within the result, and on each mention of it in a
 * finding's sentences.
 */
void hl_json_shorten_names(json_t *result);

#endif
