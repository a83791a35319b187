/* Finds where in a trace a function is first entered. */
#ifndef HL_TRACES_SYMBOLS_START_AT_H
#define HL_TRACES_SYMBOLS_START_AT_H

#include "common/error.h"
#include "traces/format/reader.h"
#include "traces/symbols/binaries.h"

/*
 * Reads the trace, and gives the place just after the first branch of the window that leads into
 * the function. Fails if none does.
 */
hl_status hl_find_first_entry(const char *trace, const hl_binaries *binaries, const char *function,
                              const hl_window *window, hl_position *found, hl_error *err);

#endif
