/* The order in which code stands in the source. Inlined code stands where it is called. */
#ifndef HL_MODELS_LOOPS_SOURCE_ORDER_H
#define HL_MODELS_LOOPS_SOURCE_ORDER_H

#include <pthread.h>

#include "models/loops/graph.h"
#include "traces/symbols/symbols.h"

/* Where one piece of code stands, seen from another. */
typedef enum hl_source_relation {
    HL_EARLIER_LINE = -2,
    HL_EARLIER_COLUMN,
    HL_SAME_PLACE,
    HL_LATER_COLUMN,
    HL_LATER_LINE,
    HL_UNKNOWN_PLACE,
} hl_source_relation;

/*
 * The places that have been looked up. Graphs of one program can share it, on any threads. Start it
 * as HL_SOURCE_CACHE(symbols). If those are NULL, no place is known.
 */
typedef struct hl_source_cache {
    hl_symbols *symbols;
    pthread_mutex_t lock;
    hl_numbering locations;
    HL_ARRAY(size_t) ends;           /* by number in `locations`: where its levels end */
    HL_ARRAY(hl_source_line) levels; /* of inlining, outermost first */
} hl_source_cache;

#define HL_SOURCE_CACHE(of) ((hl_source_cache){.symbols = (of), .lock = PTHREAD_MUTEX_INITIALIZER})

void hl_source_cache_free(hl_source_cache *cache);

typedef struct hl_source_order {
    hl_source_cache *cache;
    const hl_graph *graph;
    bool out_of_memory;
} hl_source_order;

/* The instruction that has the source line of the test that ends the block: as a rule, its last. */
uint64_t hl_source_order_test_address(hl_source_order *order, uint32_t block);

/* Of the code at `address` in a block, seen from the branch that ends the block `from`. */
hl_source_relation hl_source_order_of_code(hl_source_order *order, uint32_t block, uint64_t address,
                                           uint32_t from);

/* The same for the branch that ends the block. */
static inline hl_source_relation hl_source_order_of_branch(hl_source_order *order, uint32_t block,
                                                           uint32_t from)
{
    return hl_source_order_of_code(order, block, order->graph->blocks.items[block].last, from);
}

#endif
