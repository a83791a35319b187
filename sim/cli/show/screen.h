/* The results of `show`, for people. */
#ifndef HL_SIM_CLI_SHOW_SCREEN_H
#define HL_SIM_CLI_SHOW_SCREEN_H

#include "sim/report/listing.h"

/* Prints a path's, an iteration's or a loop's result, and changes its rows to do so. */
void show_print_screen(json_t *document, const hl_listing *listing);

#endif
