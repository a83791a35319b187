/*
 * Tells an OpenMP runtime's busy waiting from work. It changes only how paths and loops are
 * presented: the profile, and so every score, counts them as hardware would.
 */
#ifndef HL_SIM_PATHS_SPINNING_H
#define HL_SIM_PATHS_SPINNING_H

#include "models/loops/loops.h"
#include "traces/symbols/symbols.h"

/* Whether the path is a turn of a busy-wait loop in the OpenMP runtime. */
bool hl_path_spins(const hl_profile *profile, const hl_path *path, hl_symbols *symbols);

/* The same for a loop, judged by its commonest iteration. */
bool hl_loop_spins(const hl_loops *loops, const hl_loop *loop, hl_symbols *symbols);

#endif
