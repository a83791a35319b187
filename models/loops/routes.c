/*
 * A node is a block of the loop itself, or one of its inner loops. Nodes are numbered from the end
 * of the trip backwards, so that each knows how many routes go on from those after it. An edge's
 * increment is the number of its node's routes that come before those through that edge.
 */
#include "models/loops/routes.h"

#include <stdlib.h>

#include "common/search.h"

typedef struct hl_route_node {
    uint64_t routes; /* from here to the end of the trip */
    uint64_t start;  /* the sum with which a trip starts here */
    uint32_t first_way, way_count;
    uint32_t stands_for; /* the node whose `start` it has: itself, or the next that decides */
    bool decides;
} route_node;

static uint32_t node_number(const hl_routes *routes, uint32_t loop, uint32_t block)
{
    uint32_t inner = routes->graph->blocks.items[block].loop;
    return inner == loop ? block
                         : (uint32_t)routes->graph->blocks.count +
                               hl_forest_child_toward(routes->forest, loop, inner);
}

static route_node *node_of(const hl_routes *routes, uint32_t loop, uint32_t block)
{
    return &routes->nodes.items[node_number(routes, loop, block)];
}

/* The end of the trip is a node of one route. */
static route_node node_after(const hl_routes *routes, const hl_graph_edge *edge)
{
    return edge->ends_trip ? (route_node){.routes = 1} : *node_of(routes, edge->loop, edge->to);
}

static const hl_graph_edge *way_of(const hl_routes *routes, const route_node *node, uint32_t way)
{
    return &routes->graph->edges.items[routes->ways.items[node->first_way + way]];
}

/* Edges that lead to the same place are one way on. */
static uint64_t destination(const hl_graph_edge *edge)
{
    return (uint64_t)edge->to << 1 | edge->ends_trip;
}

static int compare_ways(const void *left, const void *right, void *edges)
{
    return hl_compare(destination((hl_graph_edge *)edges + *(const uint32_t *)left),
                      destination((hl_graph_edge *)edges + *(const uint32_t *)right));
}

static bool list_ways(hl_routes *routes, uint32_t loop, hl_block_list blocks, route_node *node)
{
    node->first_way = (uint32_t)routes->ways.count;
    for (size_t i = 0; i < blocks.count; i++)
        HL_EACH_EDGE (edge, routes->graph, blocks.items[i])
            if (edge->loop == loop &&
                !hl_array_push(&routes->ways, (uint32_t)(edge - routes->graph->edges.items)))
                return false;
    node->way_count = (uint32_t)routes->ways.count - node->first_way;
    if (node->way_count > 1)
        qsort_r(routes->ways.items + node->first_way, node->way_count, sizeof(uint32_t),
                compare_ways, routes->graph->edges.items);
    return true;
}

static void add_routes(hl_routes *routes, uint32_t loop, uint64_t *sum, uint64_t more)
{
    routes->is_hashed.items[loop] |= __builtin_add_overflow(*sum, more, sum);
}

static void number_decision(hl_routes *routes, uint32_t loop, route_node *node)
{
    node->decides = true;
    node->routes = 1; /* to stop here */
    uint64_t increment = 0;
    for (uint32_t i = 0; i < node->way_count; i++) {
        const hl_graph_edge *edge = way_of(routes, node, i);
        if (!i || destination(edge) != destination(way_of(routes, node, i - 1))) {
            increment = node->routes;
            add_routes(routes, loop, &node->routes, node_after(routes, edge).routes);
        }
        routes->increments.items[edge - routes->graph->edges.items] = increment;
    }
}

static void number_block(hl_routes *routes, uint32_t loop, uint32_t number)
{
    const hl_basic_block *block = &routes->graph->blocks.items[number];
    route_node *node = &routes->nodes.items[number];
    const hl_graph_edge *way = node->way_count == 1 ? way_of(routes, node, 0) : NULL;
    route_node next = way ? node_after(routes, way) : (route_node){0};
    if (!way || (block->edge_count > 1 && !way->ends_trip && block->exit == HL_EXIT_IN_BODY)) {
        number_decision(routes, loop, node);
        return;
    }
    node->routes = next.routes;
    if (block->end != HL_ENDS_IN_TEST && !way->ends_trip)
        node->stands_for = next.stands_for;
}

/* Trips that start at different blocks, and come to the same first test, are not told apart. */
static bool number_loop(hl_routes *routes, uint32_t loop)
{
    hl_block_list blocks = routes->forest->loops.items[loop].blocks;
    uint64_t total = 0;
    for (size_t i = 0, length; i < blocks.count; i += length) {
        uint32_t number = node_number(routes, loop, blocks.items[i]);
        bool is_block = number == blocks.items[i];
        length =
            is_block
                ? 1
                : routes->forest->loops.items[number - routes->graph->blocks.count].blocks.count;
        route_node *node = &routes->nodes.items[number];
        *node = (route_node){.stands_for = number};
        if (!list_ways(routes, loop, (hl_block_list){blocks.items + i, length}, node))
            return false;
        if (is_block)
            number_block(routes, loop, number);
        else
            number_decision(routes, loop, node);
        node->start =
            node->stands_for == number ? total : routes->nodes.items[node->stands_for].start;
        add_routes(routes, loop, &total, node->stands_for == number ? node->routes : 0);
    }
    return true;
}

/* Unlike its number, this is the same in every graph that has the block. */
static uint64_t name_of(const hl_basic_block *block)
{
    return hl_hash(hl_hash(1, block->location), block->end == HL_DISPATCHES);
}

/* Code outside loops has routes too: they tell one call of a function from another. */
static void hash_increments(hl_routes *routes)
{
    const hl_basic_block *blocks = routes->graph->blocks.items;
    routes->is_hashed.items[HL_OUTSIDE_LOOPS] = true;
    for (size_t i = 0; i < routes->graph->edges.count; i++) {
        const hl_graph_edge *edge = &routes->graph->edges.items[i];
        uint64_t from = blocks[edge->from].loop == edge->loop ? name_of(&blocks[edge->from]) : 0;
        if (routes->is_hashed.items[edge->loop] &&
            (edge->loop == HL_OUTSIDE_LOOPS || node_of(routes, edge->loop, edge->from)->decides))
            routes->increments.items[i] =
                hl_hash(hl_hash(hl_hash(1, from), name_of(&blocks[edge->to])), edge->ends_trip);
    }
}

bool hl_routes_number(hl_routes *routes)
{
    size_t loops = routes->forest->loops.count;
    if (!hl_array_extend(&routes->increments, routes->graph->edges.count) ||
        !hl_array_extend(&routes->nodes, routes->graph->blocks.count + loops) ||
        !hl_array_extend(&routes->is_hashed, loops))
        return false;
    for (uint32_t loop = HL_OUTSIDE_LOOPS + 1; loop < loops; loop++)
        if (!number_loop(routes, loop))
            return false;
    hash_increments(routes);
    return true;
}

uint64_t hl_routes_start(const hl_routes *routes, uint32_t loop, uint32_t block)
{
    return loop == HL_OUTSIDE_LOOPS ? 0 : node_of(routes, loop, block)->start;
}

/* Of the nodes that share a start, it is the loop's head if possible, and else the earliest. */
static uint32_t first_node(const hl_routes *routes, uint32_t loop, uint64_t number)
{
    const hl_forest_loop *shape = &routes->forest->loops.items[loop];
    uint32_t first = shape->blocks.items[0];
    for (size_t i = 1; i < shape->blocks.count; i++) {
        uint64_t start = hl_routes_start(routes, loop, shape->blocks.items[i]);
        if (start <= number && start >= hl_routes_start(routes, loop, first))
            first = shape->blocks.items[i];
    }
    bool is_head =
        hl_routes_start(routes, loop, shape->head) == hl_routes_start(routes, loop, first);
    return node_number(routes, loop, is_head ? shape->head : first);
}

/* NULL where the route stops. */
static const hl_graph_edge *choose_way(const hl_routes *routes, const route_node *node,
                                       uint64_t *rest)
{
    for (uint32_t i = node->way_count; i--;) {
        uint64_t increment = routes->increments.items[routes->ways.items[node->first_way + i]];
        if (increment <= *rest) {
            *rest -= increment;
            return way_of(routes, node, i);
        }
    }
    return NULL;
}

static const hl_graph_edge *way_out(const hl_routes *routes, uint32_t loop, uint32_t block)
{
    HL_EACH_EDGE (edge, routes->graph, block)
        if (edge->loop != loop)
            return edge;
    return NULL;
}

bool hl_routes_spell(const hl_routes *routes, uint32_t loop, uint64_t number, hl_route *route)
{
    if (routes->is_hashed.items[loop])
        return true;
    uint32_t at = first_node(routes, loop, number), blocks = (uint32_t)routes->graph->blocks.count;
    for (uint64_t rest = number - routes->nodes.items[at].start;;) {
        const hl_graph_edge *way = choose_way(routes, &routes->nodes.items[at], &rest);
        hl_route_step step =
            at < blocks ? (hl_route_step){at, HL_NONE, way ? way : way_out(routes, loop, at)}
                        : (hl_route_step){HL_NONE, at - blocks, way};
        if (!hl_array_push(route, step))
            return false;
        if (!way || way->ends_trip)
            return true;
        at = node_number(routes, loop, way->to);
    }
}

void hl_routes_free(hl_routes *routes)
{
    free(routes->increments.items);
    free(routes->nodes.items);
    free(routes->ways.items);
    free(routes->is_hashed.items);
}
