/* Keeps a piece open for each loop that the walk is in, and moves as actions.c does. */
#include "models/naming/pieces.h"

typedef struct cutter {
    const hl_routes *routes;
    hl_pieces *pieces;
    double count;
    hl_piece open[HL_MAX_LOOP_DEPTH + 1]; /* by depth; the first is of the code outside loops */
    uint32_t depth;
    bool out_of_memory;
} cutter;

uint32_t hl_joint_at(const hl_routes *routes, uint32_t loop, uint32_t block)
{
    uint32_t inner = routes->graph->blocks.items[block].loop;
    return inner == loop ? block
                         : (uint32_t)routes->graph->blocks.count +
                               hl_forest_child_toward(routes->forest, loop, inner);
}

/* A piece that stays within one inner loop tells nothing of the outer one. */
static void close_piece(cutter *c, uint32_t to)
{
    hl_piece piece = c->open[c->depth];
    piece.to = to;
    if (piece.from != to && piece.from != HL_NO_TRIP)
        c->out_of_memory |= !hl_array_push(c->pieces, piece);
}

static void start_trip(cutter *c, uint32_t loop, uint32_t block)
{
    c->open[c->depth] =
        (hl_piece){loop, HL_TRIP_START, HL_NONE, hl_routes_start(c->routes, loop, block), c->count};
}

static void enter_loops(cutter *c, uint32_t number)
{
    const hl_basic_block *block = &c->routes->graph->blocks.items[number];
    while (c->open[c->depth].loop != block->loop) {
        uint32_t loop =
            hl_forest_child_toward(c->routes->forest, c->open[c->depth++].loop, block->loop);
        start_trip(c, loop, number);
        if (loop == block->loop && block->before_trip)
            c->open[c->depth].from = HL_NO_TRIP;
    }
}

static void take_edge(cutter *c, const hl_graph_edge *edge)
{
    const hl_graph *graph = c->routes->graph;
    bool fails_test = graph->blocks.items[edge->from].exit == HL_EXIT_AT_TOP;
    for (; c->open[c->depth].loop != edge->loop; c->depth--, fails_test = false)
        close_piece(c, fails_test ? HL_NO_TRIP : HL_TRIP_END);
    c->open[c->depth].sum += c->routes->increments.items[edge - graph->edges.items];
    if (edge->ends_trip) {
        close_piece(c, HL_TRIP_END);
        start_trip(c, edge->loop, edge->to);
    }
    enter_loops(c, edge->to);
}

bool hl_pieces_cut(hl_pieces *pieces, const hl_routes *routes, const hl_graph_walks *walks,
                   const hl_graph_walk *walk)
{
    cutter c;
    c.routes = routes;
    c.pieces = pieces;
    c.count = walk->count;
    c.open[0] = (hl_piece){.loop = HL_OUTSIDE_LOOPS};
    c.depth = 0;
    c.out_of_memory = false;
    enter_loops(&c, walk->start);
    for (uint32_t i = 1; !walk->is_call && i <= c.depth; i++) {
        c.open[i].from = hl_joint_at(routes, c.open[i].loop, walk->start);
        c.open[i].sum = 0;
    }
    for (size_t i = 0; i < walk->length; i++)
        take_edge(&c, hl_graph_walk_edge(walks, routes->graph, walk, i));
    for (; c.depth; c.depth--)
        close_piece(&c, hl_joint_at(routes, c.open[c.depth].loop, walk->end));
    return !c.out_of_memory;
}

bool hl_pieces_cut_edge(hl_pieces *pieces, const hl_routes *routes, const hl_graph_edge *edge,
                        double count)
{
    uint32_t number = (uint32_t)(edge - routes->graph->edges.items);
    return hl_pieces_cut(pieces, routes, &(hl_graph_walks){.edges = {&number, 1, 1}},
                         &(hl_graph_walk){edge->from, edge->to, .length = 1, .count = count});
}
