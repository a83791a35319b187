/* Finds the program's own line in a stack, past std::mutex, std::vector and the system's libraries.
 */
#ifndef HL_TRACES_EVENTS_SITE_H
#define HL_TRACES_EVENTS_SITE_H

#include "traces/events/event.h"
#include "traces/symbols/symbols.h"

typedef struct hl_site {
    uint64_t address; /* 0 for an empty stack */
    uint32_t index;   /* of that address in the stack */
    hl_frame frame;   /* the function, which may have been inlined, and the line in it */
} hl_site;

/* The innermost frame that is the program's own, or else the innermost of all. Not quick. */
hl_site hl_site_of(hl_symbols *symbols, hl_stack stack, uint64_t position);

#endif
