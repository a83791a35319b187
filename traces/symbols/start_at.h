/* Finds where in a trace a function is first entered. */
#ifndef HL_TRACES_SYMBOLS_START_AT_H
#define HL_TRACES_SYMBOLS_START_AT_H

#include "common/error.h"
#include "traces/format/batch.h"

/* The place just after the first branch that leads into it, on `thread` or, if that is 0, on any.
 */
hl_status hl_find_first_entry(const char *trace, const char *function, uint32_t thread,
                              hl_position *found, hl_error *err);

#endif
