/*
 * Who calls whom, and at what cost in instructions. A call to a function that is already on the way
 * from the root leads back to that node, so recursion makes the tree no deeper, and a node's
 * inclusive cost is always its exclusive cost plus its children's inclusive costs.
 */
#ifndef HL_SIM_PATHS_CALL_TREE_H
#define HL_SIM_PATHS_CALL_TREE_H

#include "sim/paths/function_table.h"

#define HL_NO_NODE UINT32_MAX

typedef struct hl_call_cost {
    uint64_t calls, exclusive, inclusive;
    bool recursive;
} hl_call_cost;

/* A function as reached from one parent. A thread's root has no parent and no function. */
typedef struct hl_call_node {
    hl_call_cost cost;
    uint32_t thread, function, parent;
    uint32_t total; /* its function's number in `totals` */
} hl_call_node;

/* A function in one thread, from wherever it was reached. */
typedef struct hl_call_total {
    hl_call_cost cost; /* inclusive: retired while it was on the stack, each instruction once */
    uint32_t thread, function;
    uint64_t recursive_calls; /* made while it was on the stack already */
    uint32_t deepest;         /* the greatest `depth`; 0 if that is 1 */
    uint32_t depth;           /* how often it is on the stack now */
    uint32_t link;            /* by which the outermost of those calls came */
    uint64_t since;           /* the thread's clock at that call */
} hl_call_total;

/* The calls from one place in one node to another node. */
typedef struct hl_call_link {
    uint64_t pc, seen_at;
    uint64_t calls;
    uint64_t inclusive; /* of those that found their function not yet on the stack */
    uint32_t from, to;
} hl_call_link;

/* The instructions of a function that lead up to one branch. */
typedef struct hl_call_site {
    uint64_t pc, seen_at, instructions;
    uint32_t function;
} hl_call_site;

/* Zeroed, it is empty. Parents come before their children. */
typedef struct hl_call_tree {
    hl_function_table functions;
    HL_ARRAY(hl_call_node) nodes;
    HL_ARRAY(hl_call_total) totals;
    HL_ARRAY(hl_call_link) links;
    HL_ARRAY(hl_call_site) sites;
    hl_numbering node_numbers, total_numbers, link_numbers, site_numbers;
} hl_call_tree;

/*
 * These three are for building the tree. Each finds an item, or adds it if it is new, and gives its
 * number; each is false when memory runs out. `time` is a branch number at which `pc` ran.
 */
bool hl_call_tree_root(hl_call_tree *tree, uint32_t thread, uint32_t *node);
bool hl_call_tree_link(hl_call_tree *tree, uint32_t from, uint64_t pc, uint32_t function,
                       uint64_t time, uint32_t *link);
bool hl_call_tree_site(hl_call_tree *tree, uint32_t function, uint64_t pc, uint64_t time,
                       uint32_t *site);

/* Whether, while the tree is being built, the thread has a call of that function under way. */
bool hl_call_tree_is_on_stack(const hl_call_tree *tree, uint32_t thread, uint32_t function);

/* Sums the costs. Call it once, when all stacks are empty. */
void hl_call_tree_finish(hl_call_tree *tree);

typedef struct hl_call_row {
    uint32_t number; /* of a node or a total */
    uint32_t depth;  /* of a node; 0 for a root */
    bool is_last;    /* among its listed siblings */
} hl_call_row;

typedef HL_ARRAY(hl_call_row) hl_call_rows;

/*
 * What has at least `least` inclusive instructions, thread by thread and heaviest first: nodes
 * depth first with every root, or totals. The caller frees rows->items.
 */
hl_status hl_call_tree_list_nodes(const hl_call_tree *tree, uint64_t least, hl_call_rows *rows,
                                  hl_error *err);
hl_status hl_call_tree_list_totals(const hl_call_tree *tree, uint64_t least, hl_call_rows *rows,
                                   hl_error *err);

void hl_call_tree_free(hl_call_tree *tree); /* accepts a zeroed one */

#endif
