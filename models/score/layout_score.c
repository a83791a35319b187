/*
 * Lays the blocks out as Pettis and Hansen do: edges become fall-throughs, the heaviest first,
 * unless an end is spoken for or the chain would close on itself. Only which block follows which
 * matters here, as every direct edge that does not fall through costs one taken branch.
 *
 * Code that the profile lacks is treated as BOLT treats it. It keeps its order, but is moved away
 * from the code that the profile has.
 */
#include "models/score/layout_score.h"

#include <math.h>
#include <stdlib.h>

#include "common/search.h"
#include "models/naming/walks.h"

typedef struct placed_block {
    uint32_t next;      /* the block that it falls into, or HL_NONE */
    uint32_t other_end; /* of its chain; valid only in the first and the last block of one */
    bool is_fallen_into, is_profiled;
} placed_block;

typedef struct weighted_edge {
    double weight;
    bool falls_through; /* as built */
    uint32_t from, to;
} weighted_edge;

static bool falls_through(const hl_graph_edge *edge)
{
    return edge->branch == HL_NONE ? edge->to == edge->from + 1 : edge->kind == HL_NOT_TAKEN;
}

/* Indirect jumps and exceptions go where they go, whatever the layout. */
static bool is_direct(const hl_graph *graph, const hl_graph_edge *edge)
{
    return edge->from < graph->code_blocks && edge->to < graph->code_blocks &&
           (falls_through(edge) || (edge->branch != HL_NONE && edge->kind != HL_IJUMP));
}

/* Among equals, the compiler's choice stands. */
static int heaviest_first(const void *left, const void *right)
{
    const weighted_edge *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    if (a->falls_through != b->falls_through)
        return b->falls_through - a->falls_through;
    return hl_compare((uint64_t)a->from << 32 | a->to, (uint64_t)b->from << 32 | b->to);
}

static void try_to_join(placed_block *blocks, uint32_t from, uint32_t to)
{
    if (blocks[from].next != HL_NONE || blocks[to].is_fallen_into || blocks[from].other_end == to)
        return;
    uint32_t first = blocks[from].other_end, last = blocks[to].other_end;
    blocks[from].next = to;
    blocks[to].is_fallen_into = true;
    blocks[first].other_end = last;
    blocks[last].other_end = first;
}

/* A function's first block stays with its hot code, even if the profile has only a loop of it. */
static void keep_entries_hot(const hl_graph *graph, placed_block *blocks)
{
    bool has_profile = false;
    for (size_t i = graph->code_blocks; i--;) {
        has_profile |= blocks[i].is_profiled;
        if (graph->blocks.items[i].is_entry) {
            blocks[i].is_profiled = has_profile;
            has_profile = false;
        }
    }
}

/* `edges` has room for all of the graph's. A function's entry must come first in it. */
static void lay_out(const hl_graph *graph, const double *weights, placed_block *blocks,
                    weighted_edge *edges)
{
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        blocks[i] = (placed_block){.next = HL_NONE, .other_end = i};
    size_t count = 0;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        if (weights[i] <= 0)
            continue;
        blocks[edge->from].is_profiled = blocks[edge->to].is_profiled = true;
        if (is_direct(graph, edge) &&
            (falls_through(edge) || !graph->blocks.items[edge->to].is_entry))
            edges[count++] = (weighted_edge){weights[i], falls_through(edge), edge->from, edge->to};
    }
    keep_entries_hot(graph, blocks);
    qsort(edges, count, sizeof *edges, heaviest_first);
    for (size_t i = 0; i < count; i++)
        try_to_join(blocks, edges[i].from, edges[i].to);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        if (is_direct(graph, edge) && falls_through(edge) && !blocks[edge->from].is_profiled &&
            !blocks[edge->to].is_profiled)
            blocks[edge->from].next = edge->to;
    }
}

/* The taken branches of the true run, had it been laid out by these weights. Frees the weights. */
static bool count_taken(const hl_graph *graph, double *weights, uint64_t *taken)
{
    placed_block *blocks = calloc(graph->blocks.count + 1, sizeof *blocks);
    weighted_edge *edges = calloc(graph->edges.count + 1, sizeof *edges);
    bool fits = weights && blocks && edges;
    if (fits)
        lay_out(graph, weights, blocks, edges);
    *taken = 0;
    for (size_t i = 0; fits && i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        *taken += is_direct(graph, edge) && blocks[edge->from].next != edge->to ? edge->count : 0;
    }
    free(weights);
    free(blocks);
    free(edges);
    return fits;
}

bool hl_layout_truth_find(hl_layout_truth *truth, const hl_graph *graph)
{
    *truth = (hl_layout_truth){.graph = graph};
    double *weights = calloc(graph->edges.count + 1, sizeof *weights);
    for (size_t i = 0; weights && i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        weights[i] = (double)edge->count;
        truth->as_built += is_direct(graph, edge) && !falls_through(edge) ? edge->count : 0;
    }
    return count_taken(graph, weights, &truth->at_best);
}

/*
 * An optimiser has the table and the code, but no trace. So a key that is a hash, or is folded, is
 * of no use to it, although the speller could tell its path.
 */
static bool spell_decodable(hl_spelled_table *table, const hl_speller *speller,
                            const hl_config *config, hl_detection detection)
{
    hl_entry *entries = calloc(detection.entry_count + 1, sizeof *entries);
    for (size_t i = 0; entries && !config->key_bits && i < detection.entry_count; i++)
        if (!detection.entries[i].key.folded)
            entries[i] = detection.entries[i];
    detection.entries = entries;
    bool fits = entries && hl_speller_spell(speller, &detection, table);
    free(entries);
    return fits;
}

bool hl_layout_score_compute(double *score, const hl_layout_truth *truth, const hl_code_graph *code,
                             const hl_speller *speller, const hl_config *config,
                             const hl_detection *detection)
{
    const hl_graph *shape = hl_code_graph_whole(code);
    hl_graph_walks walks = {0};
    uint64_t taken = 0;
    hl_spelled_table table = hl_spelled_table_for(config);
    bool fits = spell_decodable(&table, speller, config, *detection);
    for (size_t i = 0; fits && i < table.entries.count; i++)
        fits = hl_graph_walks_add_entry(&walks, code, shape, &table, &table.entries.items[i]);
    fits = fits && count_taken(truth->graph, hl_graph_walks_flows(&walks, shape), &taken);
    hl_graph_walks_free(&walks);
    hl_spelled_table_free(&table);
    double gain = (double)truth->as_built - (double)truth->at_best;
    *score = gain > 0 ? ((double)truth->as_built - (double)taken) / gain : NAN;
    return fits;
}
