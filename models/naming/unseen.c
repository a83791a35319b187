/*
 * An unseen path gets the weight
 *
 *     push of its start  x  the chances of its edges  x  pull of its end
 *
 * The pushes and pulls are scaled in turn until each block's imbalance is made up, by iterative
 * proportional fitting. A path goes forwards until it ends, so one sweep over the blocks in order
 * of address sums the weights of all paths.
 */
#include "models/naming/unseen.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROUNDS = 12,
    MOST_WALKS = 256, /* about so many are made from one start */
};

/*
 * Under scope=loops no count tells of calls, so a function's entry has a fixed push: this much for
 * each of its paths. Being small, it supplies only the arrivals that no other start can.
 */
#define PUSH_OF_ENTRY 0.01

typedef struct place {
    double leaving, arriving; /* unseen paths that must start here, and end here */
    double calls;             /* the push of paths that come from a call */
    double push, pull;
    double returning; /* the weight of the path that ends here, as there is no way on: 1 or 0 */
    double behind;    /* the weight of all paths from earlier starts up to here */
    double ending;    /* and of those that may end here, without the pull */
    double ahead;     /* the weight of all paths from here to their ends */
} place;

/* An unseen path that has been followed for some edges, and then for `edge`. */
typedef struct shoot {
    const hl_graph_edge *edge;
    size_t length;
    double count;
} shoot;

/*
 * An edge as the fitting sees it. Where a path cannot end or cannot go on, the place is a spare one
 * after the blocks', so that the sweeps need no test.
 */
typedef struct edge_link {
    uint32_t from, ends_at, goes_on_at;
    double chance;
} edge_link;

typedef HL_ARRAY(uint32_t) block_numbers;

typedef struct guesser {
    hl_graph_walks *walks;
    const hl_graph *graph;
    hl_path_rule rule;
    place *places;              /* by block */
    edge_link *links;           /* by edge */
    uint32_t *backwards;        /* the edges, by falling `from` but otherwise in order */
    block_numbers starts, ends; /* the only blocks that can have a push, and a pull */
    double least;               /* the lowest count in the table */
    HL_ARRAY(shoot) shoots;
    HL_ARRAY(uint32_t) edges; /* of the path that is being followed */
} guesser;

/* Where a dispatch leads, some of its jumps go back, so all are taken to. */
static bool must_end(const guesser *g, const hl_graph_edge *edge)
{
    return edge->to <= edge->from || (g->rule.most_outcomes && edge->to < g->graph->code_blocks &&
                                      g->graph->blocks.items[edge->from].end == HL_ENDS_IN_IJUMP);
}

static double pull_of(const guesser *g, const hl_graph_edge *edge)
{
    return g->places[g->links[edge - g->graph->edges.items].ends_at].pull;
}

/* The weight of all paths from the link's start that take it. */
static inline double weight_along(const place *places, const edge_link *along)
{
    return along->chance * (places[along->ends_at].pull + places[along->goes_on_at].ahead);
}

static double weight_of(const guesser *g, const hl_graph_edge *edge)
{
    return weight_along(g->places, &g->links[edge - g->graph->edges.items]);
}

static void find_imbalances(guesser *g)
{
    place *places = g->places;
    const hl_graph_walk *all = g->walks->list.items, *end = all + g->walks->list.count;
    g->least = INFINITY;
    for (const hl_graph_walk *walk = all; walk < end; walk++) {
        places[walk->start].arriving += walk->count;
        places[walk->end].leaving += walk->ends_in_jump ? 0 : walk->count;
        g->least = fmin(g->least, walk->count);
    }
    for (size_t i = 0, entry = 0; i < g->graph->code_blocks; i++) {
        double seen = fmin(places[i].arriving, places[i].leaving);
        entry = g->graph->blocks.items[i].is_entry ? i : entry;
        if (g->rule.scope == HL_SCOPE_LOOPS)
            places[entry].calls += PUSH_OF_ENTRY * places[i].arriving;
        places[i].arriving -= seen;
        places[i].leaving -= seen;
    }
    for (const hl_graph_walk *walk = all; walk < end; walk++)
        places[walk->end].leaving += walk->ends_in_jump ? walk->count : 0;
}

/* An edge that no entry takes may still be taken by paths too cold for the table. */
static void make_links(guesser *g, const double *flows)
{
    const hl_graph *graph = g->graph;
    uint32_t spare = (uint32_t)graph->blocks.count, *listed = g->backwards;
    for (uint32_t i = spare; i--;) {
        double sum = 0;
        HL_EACH_EDGE (edge, graph, i)
            sum += flows[edge - graph->edges.items] + g->least;
        HL_EACH_EDGE (edge, graph, i) {
            uint32_t number = *listed++ = (uint32_t)(edge - graph->edges.items);
            bool ends = must_end(g, edge);
            g->links[number] =
                (edge_link){i, ends || g->rule.most_outcomes ? edge->to : spare,
                            ends ? spare : edge->to, (flows[number] + g->least) / sum};
        }
    }
}

static bool list_starts_and_ends(guesser *g)
{
    for (uint32_t i = 0; i < g->graph->blocks.count; i++) {
        place *at = &g->places[i];
        at->pull = at->arriving > 0;
        at->returning = !g->graph->blocks.items[i].edge_count;
        if (((at->leaving != 0 || at->calls != 0) && !hl_array_push(&g->starts, i)) ||
            (at->arriving != 0 && !hl_array_push(&g->ends, i)))
            return false;
    }
    return true;
}

static double ratio(double wanted, double weight)
{
    return weight > 1e-100 ? wanted / weight : 0;
}

static void fit_pushes(guesser *g)
{
    place *places = g->places;
    for (place *at = places; at < places + g->graph->blocks.count; at++) {
        at->ahead = at->returning;
        at->behind = at->ending = 0;
    }
    for (size_t i = 0; i < g->graph->edges.count; i++) {
        const edge_link *along = &g->links[g->backwards[i]];
        places[along->from].ahead += weight_along(places, along);
    }
    for (size_t i = 0; i < g->starts.count; i++) {
        place *at = &places[g->starts.items[i]];
        at->push = at->calls + ratio(at->leaving, at->ahead);
    }
}

static void fit_pulls(guesser *g)
{
    place *places = g->places;
    for (const edge_link *along = g->links; along < g->links + g->graph->edges.count; along++) {
        double weight = (places[along->from].behind + places[along->from].push) * along->chance;
        places[along->ends_at].ending += weight;
        places[along->goes_on_at].behind += weight;
    }
    for (size_t i = 0; i < g->ends.count; i++) {
        place *at = &places[g->ends.items[i]];
        at->pull = ratio(at->arriving, at->ending);
    }
}

static bool add_walk(guesser *g, hl_graph_walk walk, uint32_t end, double count)
{
    walk.end = end;
    walk.first = g->walks->edges.count;
    walk.length = g->edges.count;
    walk.count = count;
    if (!hl_array_reserve(&g->walks->edges, walk.length))
        return false;
    for (size_t i = 0; i < walk.length; i++)
        g->walks->edges.items[g->walks->edges.count++] = g->edges.items[i];
    return hl_array_push(&g->walks->list, walk);
}

/* Shares the count among the block's edges. Those that would get less than `least` go without. */
static bool branch_out(guesser *g, uint32_t block, double count, double least)
{
    double share = ratio(count, g->places[block].ahead), most = 0, kept = 0;
    HL_EACH_EDGE (edge, g->graph, block)
        most = fmax(most, share * weight_of(g, edge));
    size_t first = g->shoots.count;
    HL_EACH_EDGE (edge, g->graph, block) {
        shoot next = {edge, g->edges.count, share * weight_of(g, edge)};
        if (next.count > 0 && next.count >= fmin(least, most * 0.999)) {
            if (!hl_array_push(&g->shoots, next))
                return false;
            kept += next.count;
            least = next.count < least ? INFINITY : least;
            most = isinf(least) ? INFINITY : most;
        }
    }
    for (size_t i = first; i < g->shoots.count; i++)
        g->shoots.items[i].count *= count / kept;
    return true;
}

/* Makes walks of the likeliest paths that start as this walk does, and that share its count. */
static bool follow(guesser *g, hl_graph_walk walk)
{
    double least = fmax(walk.count / MOST_WALKS, g->least / 4);
    g->edges.count = 0;
    if (walk.count > 0 && !branch_out(g, walk.start, walk.count, least))
        return false;
    while (g->shoots.count) {
        shoot at = g->shoots.items[--g->shoots.count];
        uint32_t block = at.edge->to;
        g->edges.count = at.length;
        if (!hl_array_push(&g->edges, (uint32_t)(at.edge - g->graph->edges.items)))
            return false;
        double pull = pull_of(g, at.edge);
        double ending = must_end(g, at.edge) || !g->graph->blocks.items[block].edge_count
                            ? at.count
                            : at.count * pull / (pull + g->places[block].ahead);
        bool is_wanted = !walk.is_call || pull > 0; /* nothing tells of calls that just return */
        if ((ending > 0 && is_wanted && !add_walk(g, walk, block, ending)) ||
            (ending < at.count && !branch_out(g, block, at.count - ending, least)))
            return false;
    }
    return true;
}

/* If more start at a function's entry than end there, the others were called. */
static bool take_calls_as_seen(guesser *g)
{
    for (uint32_t i = 0; g->rule.scope == HL_SCOPE_ALL && i < g->graph->code_blocks; i++) {
        place *at = &g->places[i];
        if (!g->graph->blocks.items[i].is_entry || at->arriving <= 0)
            continue;
        if (!add_walk(g, (hl_graph_walk){.start = i, .is_call = true}, i, at->arriving))
            return false;
        at->arriving = 0;
    }
    return true;
}

static bool guess(guesser *g, const double *flows)
{
    find_imbalances(g);
    make_links(g, flows);
    if (!take_calls_as_seen(g) || !list_starts_and_ends(g))
        return false;
    for (int round = 0; round < ROUNDS; round++) {
        fit_pushes(g);
        fit_pulls(g);
    }
    fit_pushes(g);
    for (size_t n = 0; n < g->starts.count && g->starts.items[n] < g->graph->code_blocks; n++) {
        uint32_t i = g->starts.items[n];
        const place *at = &g->places[i];
        if (!follow(g, (hl_graph_walk){.start = i, .count = at->leaving}) ||
            !follow(g,
                    (hl_graph_walk){.start = i, .count = at->calls * at->ahead, .is_call = true}))
            return false;
    }
    return true;
}

bool hl_graph_walks_add_unseen(hl_graph_walks *walks, const hl_graph *graph, hl_path_rule rule)
{
    guesser g = {
        .walks = walks,
        .graph = graph,
        .rule = rule,
        .places = calloc(graph->blocks.count + 1, sizeof *g.places),
        .links = calloc(graph->edges.count + 1, sizeof *g.links),
        .backwards = calloc(graph->edges.count + 1, sizeof *g.backwards),
    };
    double *flows = hl_graph_walks_flows(walks, graph);
    bool fits = g.places && g.links && g.backwards && flows && guess(&g, flows);
    free(flows);
    free(g.places);
    free(g.links);
    free(g.backwards);
    free(g.starts.items);
    free(g.ends.items);
    free(g.shoots.items);
    free(g.edges.items);
    return fits;
}
