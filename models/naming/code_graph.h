/*
 * A program's code: which blocks there are, how long they are, and where their branches lead. It
 * is all that naming knows besides the detector's table, and it holds no counts. So a graph that
 * came from a trace tells no more than one from the program's file would, except which code ran.
 */
#ifndef HL_MODELS_NAMING_CODE_GRAPH_H
#define HL_MODELS_NAMING_CODE_GRAPH_H

#include "models/loops/loops.h"

typedef struct hl_code_graph hl_code_graph;

/*
 * Copies the shape of a graph that has its dispatch blocks, and none of its counts or loops.
 * `symbols` may be NULL, or must outlive it. The caller frees *out, which is NULL on failure.
 */
hl_status hl_code_graph_create(hl_code_graph **out, const hl_graph *graph,
                               const hl_function_map *functions, hl_symbols *symbols,
                               hl_error *err);

/* All of the code. Every count in it is 0. */
const hl_graph *hl_code_graph_whole(const hl_code_graph *code);

/* Where an address lay at that branch number. */
hl_location hl_code_graph_locate(const hl_code_graph *code, uint64_t address, uint64_t time);

/*
 * Fills an empty graph with the functions that hold these blocks of the whole. Another function
 * that one of them jumps to has only its first block there. False when memory runs out.
 */
bool hl_code_graph_excerpt(const hl_code_graph *code, hl_block_list blocks, hl_graph *excerpt);

/* hl_loops_of_graph, for an excerpt that has been given counts. Threads may call it at once. */
hl_status hl_code_graph_find_loops(hl_code_graph *code, hl_graph *excerpt, hl_loops **out,
                                   hl_error *err);

void hl_code_graph_free(hl_code_graph *code); /* accepts NULL */

#endif
