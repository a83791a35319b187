/* How `detect` and `decode` show a named loop's iterations on the screen. */
#ifndef HL_SIM_CLI_SUPPORT_NAMED_LOOPS_H
#define HL_SIM_CLI_SUPPORT_NAMED_LOOPS_H

#include <jansson.h>

/* Adds `first` and `second` to the row, from a named loop's own row. That may be NULL or null. */
void cli_add_iteration_cells(json_t *row, const json_t *named);

#define CLI_ITERATIONS_LEGEND                                                                      \
    "first, second: the commonest iterations, with their share of the trips; ? only the code "     \
    "suggests it"

#endif
