/* Finds the part of a trace that the block watched, from the counts in its dump. */
#ifndef HL_SIM_HARDWARE_ALIGNMENT_H
#define HL_SIM_HARDWARE_ALIGNMENT_H

#include "sim/hardware/table_dump.h"
#include "traces/format/reader.h"

/* Branches are counted as the block counts them: only those that pass its range. */
typedef struct hl_alignment {
    hl_window window; /* the part to score against */
    uint64_t seen;    /* by the block */
    uint64_t before, inside, after;
    hl_error misfit; /* empty if `inside` equals `seen`, or is close enough to it for a score */
} hl_alignment;

/* Looks within `window`, and keeps all of it if it is too short or no part of it fits the dump. */
hl_status hl_align(hl_alignment *found, const hl_table_dump *dump, const char *trace,
                   const hl_window *window, hl_error *err);

#endif
