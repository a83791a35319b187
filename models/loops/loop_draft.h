/* One loop of the forest, and what is needed while its shape is being settled. */
#ifndef HL_MODELS_LOOPS_LOOP_DRAFT_H
#define HL_MODELS_LOOPS_LOOP_DRAFT_H

#include "models/loops/components.h"
#include "models/loops/source_order.h"

enum {
    HL_MAX_LOOP_DEPTH = 64 /* in a loop this deep, every cycle is a trip of that loop */
};

typedef struct hl_forest_loop {
    uint32_t parent;
    uint32_t depth;        /* 1 if it is in no other */
    hl_block_list blocks;  /* its inner loops' too; each after those that follow it in a trip */
    uint32_t headers;      /* blocks that are entered from outside */
    uint32_t head;         /* the block that it goes by; no inner loop holds it */
    uint32_t test;         /* the block that ends in its condition, or HL_NONE */
    uint64_t test_address; /* the instruction that has the source line of that */
} hl_forest_loop;

/* Set the first three fields once, and the next two for each loop. */
typedef struct hl_loop_draft {
    hl_graph *graph;
    const hl_function_map *functions;
    hl_source_order source;

    uint32_t number;
    hl_forest_loop loop;
    enum {
        HL_UNKNOWN_CONDITION, /* `loop.test` is a guess from the graph */
        HL_CONDITION_FIRST,   /* by source lines, it is that of a `for` or a `while` */
        HL_CONDITION_LAST,    /* or that of a `do` */
    } condition;
    bool may_bypass_test; /* that may be a `break`, or the second half of `a || b` */
    bool is_one_line;     /* all its tests stand on the condition's line */
    bool ends_at_test;    /* its trips end where the condition holds, and not at a header */
    bool dispatches;      /* it is an interpreter, and its trips start at its indirect jump */

    hl_components components;
    HL_ARRAY(uint32_t) ways_from_outside; /* by block */
    HL_ARRAY(struct hl_body_around) body; /* by block */
} hl_loop_draft;

/* Finds the components that remain within one trip. False when memory runs out. */
static inline bool hl_loop_draft_find_cycles(hl_loop_draft *draft)
{
    return hl_components_find(&draft->components, draft->graph, draft->number, draft->loop.blocks);
}

/* The block at that index of the loop's list. */
static inline hl_basic_block *hl_loop_draft_block(const hl_loop_draft *draft, size_t place)
{
    return &draft->graph->blocks.items[draft->loop.blocks.items[place]];
}

/* Whether the loop is entered at this block of it. */
static inline bool hl_loop_draft_is_header(const hl_loop_draft *draft, uint32_t block)
{
    return draft->ways_from_outside.items[block];
}

/* The one edge by which a block can go on in the loop; NULL if it has several. */
hl_graph_edge *hl_loop_draft_only_way_on(const hl_loop_draft *draft, uint32_t block);

void hl_loop_draft_free(hl_loop_draft *draft);

#endif
