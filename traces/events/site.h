/* Finds the program's own lines in a stack, past std::mutex and the system's libraries. */
#ifndef HL_TRACES_EVENTS_SITE_H
#define HL_TRACES_EVENTS_SITE_H

#include "traces/events/event.h"
#include "traces/symbols/symbols.h"

typedef struct hl_site {
    uint64_t address; /* 0 for an empty stack */
    uint32_t index;   /* of that address in the stack */
    hl_frame frame;   /* the function, which may have been inlined, and the line in it */
} hl_site;

/*
 * The innermost frame that is the program's own (traces/symbols/own_code.h), or else the innermost
 * of all. Its texts live as long as the symbols. It reads debug information, so keep the result.
 */
hl_site hl_site_of(hl_symbols *symbols, hl_stack stack, uint64_t position);

/*
 * Whether a list of callers should leave this one out: it only starts a process or a thread, or is
 * a wrapper of the C, C++ or OpenMP runtime or of hotloop. Other libraries' frames stay.
 */
bool hl_site_is_runtime(const char *module, const char *function, const char *file);

/* The name in `omp critical(name)`, if the variable is that section's lock; or NULL. */
const char *hl_site_critical_name(const char *variable);

#endif
