/*
 * A trace's loops, from its control-flow graph. docs/commands/loops.md defines every figure.
 *
 * The graph must be whole before any trip can be told, so the trace is read more than once:
 *
 *     while (hl_loops_wants_pass(loops)) {
 *         for each batch of the window: hl_loops_add(loops, &batch, err);
 *         hl_loops_end_pass(loops, err);
 *     }
 */
#ifndef HL_MODELS_LOOPS_LOOPS_H
#define HL_MODELS_LOOPS_LOOPS_H

#include "models/loops/graph.h"
#include "models/loops/iterations.h"
#include "models/loops/routes.h"
#include "models/loops/trips.h"
#include "models/profile/profile.h"
#include "traces/symbols/symbols.h"

typedef struct hl_loops hl_loops;

typedef enum hl_loop_detail {
    HL_LOOP_NESTING,    /* one quick pass: which loops there are, and their own instructions */
    HL_LOOP_ITERATIONS, /* and a slower one for their trips and their own iterations */
    HL_LOOP_FIGURES,    /* which also predicts iterations, and follows them through calls */
} hl_loop_detail;

typedef struct hl_loop {
    uint64_t head;    /* an address in it, where its trips start as a rule; no other loop has it */
    uint64_t test;    /* the branch whose line names it: its condition, or else `head` */
    uint64_t seen_at; /* a branch number at which its code was mapped, for naming it */
    const struct hl_loop *parent; /* NULL if it is in no other loop of its function */
    uint32_t depth;               /* 1 if it has no parent */
    uint32_t headers;             /* where it is entered; over 1 if it is irreducible */
    uint32_t number;              /* in the forest */
    uint64_t instructions;        /* in its own blocks: without inner loops and callees */

    /* The rest needs more than HL_LOOP_NESTING. Each trip is one iteration. */
    uint64_t inclusive; /* instructions with those; under recursion, each counts once */
    hl_trips trips;
    hl_iteration_figures iterations;
} hl_loop;

/* Source lines settle what the graph leaves open. `symbols` may be NULL, or must outlive it. */
hl_status hl_loops_create(hl_loops **out, hl_symbols *symbols, hl_loop_detail detail,
                          hl_error *err);

/* Every pass must bring the same batches. There are at most three. */
bool hl_loops_wants_pass(const hl_loops *loops);
bool hl_loops_is_in_last_pass(const hl_loops *loops); /* never, under HL_LOOP_NESTING */
hl_status hl_loops_add(hl_loops *loops, const hl_batch *batch, hl_error *err);
hl_status hl_loops_end_pass(hl_loops *loops, hl_error *err);

/*
 * Finds the loops of a graph that has its dispatch blocks, with no trace: as by HL_LOOP_NESTING,
 * but with routes. Takes the graph over, and zeroes it. The caller frees *out, even on failure.
 */
hl_status hl_loops_of_graph(hl_loops **out, hl_graph *graph, const hl_function_map *functions,
                            hl_source_cache *source, hl_error *err);

/*
 * After the last pass of HL_LOOP_NESTING, asks for one more, which gives that detail. The loops
 * keep their places in the list.
 */
hl_status hl_loops_add_detail(hl_loops *loops, hl_loop_detail detail, hl_error *err);

/* How much of all its work is done, from 0 to 1, if this share of the current pass is. */
double hl_loops_progress(const hl_loops *loops, double of_pass);

/* All that follows is for after the last pass. What it returns lives as long as `loops`. */

/* By their own instructions, heaviest first. */
const hl_loop *hl_loops_list(const hl_loops *loops, size_t *count);

/* The innermost loop that holds an address, as it was mapped at that time; or NULL. */
const hl_loop *hl_loops_find(const hl_loops *loops, uint64_t address, uint64_t time);

/* The same for a location of the graph. */
const hl_loop *hl_loops_at(const hl_loops *loops, hl_location location);

/*
 * The innermost loop that holds both the path's head and its latch; or else the innermost that
 * holds its head; or NULL. The profile may be of another window of the same trace.
 */
const hl_loop *hl_loops_find_path(const hl_loops *loops, const hl_path *path);

/* The graph that the loops were found in, and the branches and functions that it was made from. */
const hl_graph *hl_loops_graph(const hl_loops *loops);
const hl_branch_set *hl_loops_branches(const hl_loops *loops);
const hl_function_map *hl_loops_functions(const hl_loops *loops);

/* The numbers of the loops' routes. One pass of HL_LOOP_NESTING does not give them. */
const hl_routes *hl_loops_routes(const hl_loops *loops);

/* The loop that the graph's blocks know by this number; NULL for HL_OUTSIDE_LOOPS. */
const hl_loop *hl_loops_numbered(const hl_loops *loops, uint32_t number);

/* Whether `inner`, which may be NULL, is `outer` or lies inside it. */
bool hl_loop_holds(const hl_loop *outer, const hl_loop *inner);

/* A block of an iteration, or one of the loop's inner loops. */
typedef struct hl_iteration_step {
    const hl_loop *inner; /* NULL for a block; otherwise the rest is of no meaning */
    uint64_t start, last; /* `last` is the address of its branch, or else of its last byte */
    bool has_branch;      /* false if it falls into the next block, or the trip was cut off in it */
    hl_branch branch;     /* `next` is 0 for a call, and for a jump that dispatches the next trip */
} hl_iteration_step;

/* One route through a trip. Zeroed, it is empty; free(steps.items) releases it. */
typedef struct hl_iteration {
    uint64_t id; /* made as a path's is, so an iteration that is one path has that path's id */
    uint64_t count;
    HL_ARRAY(hl_iteration_step) steps; /* none if the loop has over 2^64 possible routes */
} hl_iteration;

/* Replaces the iteration's contents by one of `loop->iterations.own.commonest`, or of the counts.
 */
hl_status hl_loops_iteration(const hl_loops *loops, const hl_loop *loop, hl_capped_slot counted,
                             hl_iteration *iteration, hl_error *err);

/* All the iterations of a loop that were kept, in the slots whose value is not 0. */
const hl_capped_table *hl_loops_iteration_counts(const hl_loops *loops, const hl_loop *loop);

/* "TNN": its conditional branches. The caller frees it; NULL when memory runs out. */
char *hl_iteration_outcomes(const hl_iteration *iteration);

void hl_loops_free(hl_loops *loops); /* accepts NULL */

#endif
