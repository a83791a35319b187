/* How many cache lines or pages a program's hot code takes up. */
#ifndef HL_SIM_PATHS_FOOTPRINT_H
#define HL_SIM_PATHS_FOOTPRINT_H

#include "models/loops/graph.h"

enum {
    HL_CACHE_LINE_SIZE = 64,
    HL_PAGE_SIZE = 4096,
    HL_HOT_PERCENT = 99,
};

/* Blocks of one graph, by ascending location. */
typedef HL_ARRAY(const hl_basic_block *) hl_code_blocks;

/*
 * Gives the fewest aligned units of that size which hold HL_HOT_PERCENT of the instructions that
 * the blocks ran. A block's instructions are spread evenly from its first byte to its branch's.
 * False when memory runs out.
 */
bool hl_footprint_count(const hl_code_blocks *blocks, uint64_t unit_size, uint64_t *units);

#endif
