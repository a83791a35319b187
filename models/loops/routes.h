/*
 * Gives each route through one trip of a loop a number, by the method of Ball and Larus. With its
 * inner loops as single steps, a trip's graph has no cycle. Each edge gets an increment, such that
 * the sum along a route is different for every route, and tells the route:
 *
 *          +1      +1                  A B D   is 1 + 1 = 2       A and B may also be where the
 *     A ------> B -----> D             A B E   is 1 + 2 = 3       trip stops, as by a `break`:
 *     | +4      | +2                   A C     is 4               those routes are 0 and 1
 *     +--> C    +--> E
 *
 * So following a trip costs one addition for each run, and no memory. The last trip, which leaves
 * by the test at the bottom, has the same number as the others that took its route.
 */
#ifndef HL_MODELS_LOOPS_ROUTES_H
#define HL_MODELS_LOOPS_ROUTES_H

#include "models/loops/forest.h"

/* Set the first two fields, and zero the rest. */
typedef struct hl_routes {
    const hl_graph *graph;
    const hl_forest *forest;
    HL_ARRAY(uint64_t) increments;        /* by edge, for the edge's loop */
    HL_ARRAY(struct hl_route_node) nodes; /* by block, and then by loop */
    HL_ARRAY(uint32_t) ways;              /* the nodes' edges */
    HL_ARRAY(bool) is_hashed; /* by loop: it has over 2^64 routes, so its numbers are hashes */
} hl_routes;

/* Gives every edge its increment. False when memory runs out; free the routes even then. */
bool hl_routes_number(hl_routes *routes);

/* The sum with which a trip of the loop starts, if it starts at this block. */
uint64_t hl_routes_start(const hl_routes *routes, uint32_t loop, uint32_t block);

/* A block of a route, or an inner loop. */
typedef struct hl_route_step {
    uint32_t block;            /* HL_NONE for an inner loop */
    uint32_t inner;            /* that loop, or HL_NONE */
    const hl_graph_edge *edge; /* by which the route goes on, or leaves; may be NULL at its end */
} hl_route_step;

typedef HL_ARRAY(hl_route_step) hl_route;

/* Appends the steps of a route; none if its loop is hashed. False when memory runs out. */
bool hl_routes_spell(const hl_routes *routes, uint32_t loop, uint64_t number, hl_route *route);

void hl_routes_free(hl_routes *routes);

#endif
