/* Counts the iterations and entries that loops.c forms, and turns them into figures. */
#ifndef HL_MODELS_LOOPS_LOOP_TABLE_H
#define HL_MODELS_LOOPS_LOOP_TABLE_H

#include "models/loops/loops.h"
#include "models/loops/reach.h"
#include "models/profile/path_table.h"

/* The target of a back edge. It is a loop once it has an iteration. */
typedef struct hl_head {
    hl_loop loop;
    uint64_t passes;   /* executions of the head that belong to the entries in loop.trips */
    bool tests_at_top; /* an entry has ended at such a test */
} hl_head;

/* One thread's dealings with one head. */
typedef struct hl_tally {
    uint64_t inclusive, iterations, repeats;
    uint32_t head;
    uint32_t last; /* the number of its latest iteration, if it has one */
} hl_tally;

/* Zeroed, it is empty. */
typedef struct hl_loop_table {
    hl_path_table iterations;
    HL_ARRAY(uint32_t) owners; /* by iteration: its head's number */
    hl_numbering head_numbers; /* address, layer */
    HL_ARRAY(hl_head) heads;
    hl_numbering tally_numbers; /* address, layer, thread */
    HL_ARRAY(hl_tally) tallies;
    HL_ARRAY(hl_loop) loops;
} hl_loop_table;

/* Each is false when memory runs out. */

/* Finds or makes the tally for an address, a layer and a thread. */
bool hl_loop_table_tally(hl_loop_table *table, hl_triple key, uint64_t time, uint32_t *number);

/* Counts one iteration, given as steps of table->iterations. */
bool hl_loop_table_count(hl_loop_table *table, hl_tally *tally, const uint32_t *steps,
                         size_t length, uint64_t instructions);

/* Fills table->loops. */
bool hl_loop_table_finish(hl_loop_table *table, const hl_reach *reach);

void hl_loop_table_free(hl_loop_table *table);

#endif
