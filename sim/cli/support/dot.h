/* Prints a loop's control-flow graph in Graphviz's language. */
#ifndef HL_SIM_CLI_SUPPORT_DOT_H
#define HL_SIM_CLI_SUPPORT_DOT_H

#include "models/loops/loops.h"
#include "sim/paths/hot_paths.h"
#include "traces/symbols/sources.h"

/*
 * Prints the loop that `path` lies in on standard output. `flaw` is NULL, or says why the trace is
 * incomplete. Fails if the path is too long to draw.
 */
hl_status cli_print_loop_graph(const hl_profile *profile, const hl_loops *loops,
                               const hl_path *path, hl_sources *sources, const char *flaw,
                               hl_error *err);

/*
 * The same for a loop with its commonest iterations, each inner loop as one block. `first` may be
 * NULL, or is an iteration to be drawn whole, in the first colour.
 */
hl_status cli_print_iteration_graph(const hl_loops *loops, const hl_loop *loop,
                                    const hl_iteration *first, hl_sources *sources,
                                    const char *flaw, hl_error *err);

#endif
