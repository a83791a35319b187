/*
 * An interpreter with a computed `goto` ends each handler in an indirect jump of its own, and any
 * handler can follow any other. Those jumps are led through one dispatch block, which makes the
 * tangle one loop, with a trip for each dispatch:
 *
 *     add <--> load              add    load
 *        \    /         =>         \\   //
 *        store                    dispatch == store
 */
#ifndef HL_MODELS_LOOPS_DISPATCH_H
#define HL_MODELS_LOOPS_DISPATCH_H

#include "models/loops/graph.h"

/* Adds the dispatch blocks and their edges, before hl_forest_build. False when memory runs out. */
bool hl_graph_add_dispatch_blocks(hl_graph *graph);

#endif
