/* A function is here a set of blocks that edges join, so that it has its cold parts. */
#include "models/naming/code_graph.h"

#include <stdlib.h>

struct hl_code_graph {
    hl_graph graph;
    hl_function_map functions;    /* only its entries */
    HL_ARRAY(uint32_t) function;  /* by block: the lowest block of its function */
    HL_ARRAY(uint32_t) following; /* by block: the next of its function, or HL_NONE */
    hl_source_cache source;
};

static hl_basic_block shape_of_block(const hl_basic_block *block)
{
    return (hl_basic_block){
        .location = block->location,
        .start = block->start,
        .last = block->last,
        .seen_at = block->seen_at,
        .length = block->length,
        .end = block->end,
        .is_entry = block->is_entry,
        .follows_call = block->follows_call,
        .dispatch = block->dispatch,
        .first_edge = block->first_edge,
        .edge_count = block->edge_count,
        .ways_in = block->ways_in,
    };
}

static hl_graph_edge shape_of_edge(const hl_graph_edge *edge)
{
    return (hl_graph_edge){.from = edge->from,
                           .to = edge->to,
                           .branch = edge->branch,
                           .kind = edge->kind,
                           .leaves_function = edge->leaves_function};
}

static bool copy_shape(hl_code_graph *code, const hl_graph *from, const hl_function_map *functions)
{
    hl_graph *graph = &code->graph;
    if (!hl_array_extend(&graph->blocks, from->blocks.count) ||
        !hl_array_extend(&graph->edges, from->edges.count) ||
        !hl_array_extend(&code->functions.entries, functions->entries.count))
        return false;
    graph->code_blocks = from->code_blocks;
    for (size_t i = 0; i < from->blocks.count; i++)
        graph->blocks.items[i] = shape_of_block(&from->blocks.items[i]);
    for (size_t i = 0; i < from->edges.count; i++)
        graph->edges.items[i] = shape_of_edge(&from->edges.items[i]);
    for (size_t i = 0; i < functions->entries.count; i++)
        code->functions.entries.items[i] = functions->entries.items[i];
    return true;
}

static uint32_t root_of(uint32_t *parents, uint32_t block)
{
    while (parents[block] != block)
        block = parents[block] = parents[parents[block]];
    return block;
}

static bool find_functions(hl_code_graph *code)
{
    const hl_graph *graph = &code->graph;
    if (!hl_array_extend(&code->function, graph->blocks.count) ||
        !hl_array_extend(&code->following, graph->blocks.count))
        return false;
    uint32_t *function = code->function.items, *following = code->following.items;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        function[i] = i;
        following[i] = HL_NONE;
    }
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        uint32_t a = root_of(function, edge->from), b = root_of(function, edge->to);
        if (!edge->leaves_function)
            function[hl_most(a, b)] = (uint32_t)hl_least(a, b);
    }
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        uint32_t first = function[i] = root_of(function, i);
        if (first != i) {
            following[i] = following[first];
            following[first] = i;
        }
    }
    return true;
}

hl_status hl_code_graph_create(hl_code_graph **out, const hl_graph *graph,
                               const hl_function_map *functions, hl_symbols *symbols, hl_error *err)
{
    hl_code_graph *code = calloc(1, sizeof *code);
    *out = NULL;
    if (!code)
        return hl_fail_memory(err);
    code->source = HL_SOURCE_CACHE(symbols);
    if (!copy_shape(code, graph, functions) || !find_functions(code)) {
        hl_code_graph_free(code);
        return hl_fail_memory(err);
    }
    *out = code;
    return HL_OK;
}

const hl_graph *hl_code_graph_whole(const hl_code_graph *code)
{
    return &code->graph;
}

hl_location hl_code_graph_locate(const hl_code_graph *code, uint64_t address, uint64_t time)
{
    const hl_symbols *symbols = code->source.symbols;
    const hl_mapped_module *module =
        symbols ? hl_module_map_find(hl_symbols_modules(symbols), address, time) : NULL;
    return hl_location_of(address, module ? module->layer : 0);
}

enum {
    LEFT_OUT,
    WITHOUT_EDGES,
    WITH_EDGES,
};

static void choose_function(const hl_code_graph *code, uint32_t first, uint8_t *chosen)
{
    for (uint32_t block = first; block != HL_NONE; block = code->following.items[block]) {
        chosen[block] = WITH_EDGES;
        HL_EACH_EDGE (edge, &code->graph, block)
            if (!chosen[edge->to])
                chosen[edge->to] = WITHOUT_EDGES;
    }
}

/* The blocks keep their order, and so the edges do. */
static bool copy_chosen(const hl_graph *whole, const uint8_t *chosen, uint32_t *numbers,
                        hl_graph *excerpt)
{
    for (uint32_t i = 0; i < whole->blocks.count; i++) {
        if (!chosen[i])
            continue;
        numbers[i] = (uint32_t)excerpt->blocks.count;
        excerpt->code_blocks += i < whole->code_blocks;
        hl_basic_block block = whole->blocks.items[i];
        block.first_edge = (uint32_t)excerpt->edges.count;
        if (chosen[i] == WITHOUT_EDGES) {
            block.edge_count = 0;
            block.dispatch = HL_NONE;
        }
        if (!hl_array_push(&excerpt->blocks, block) ||
            !hl_array_reserve(&excerpt->edges, block.edge_count))
            return false;
        const hl_graph_edge *edges = whole->edges.items + whole->blocks.items[i].first_edge;
        for (uint32_t j = 0; j < block.edge_count; j++)
            excerpt->edges.items[excerpt->edges.count++] = edges[j];
    }
    return true;
}

static void renumber(hl_graph *excerpt, const uint32_t *numbers)
{
    for (size_t i = 0; i < excerpt->blocks.count; i++)
        if (excerpt->blocks.items[i].dispatch != HL_NONE)
            excerpt->blocks.items[i].dispatch = numbers[excerpt->blocks.items[i].dispatch];
    for (size_t i = 0; i < excerpt->edges.count; i++) {
        excerpt->edges.items[i].from = numbers[excerpt->edges.items[i].from];
        excerpt->edges.items[i].to = numbers[excerpt->edges.items[i].to];
    }
}

bool hl_code_graph_excerpt(const hl_code_graph *code, hl_block_list blocks, hl_graph *excerpt)
{
    uint8_t *chosen = calloc(code->graph.blocks.count + 1, sizeof *chosen);
    uint32_t *numbers = calloc(code->graph.blocks.count + 1, sizeof *numbers);
    bool fits = chosen && numbers;
    for (size_t i = 0; fits && i < blocks.count; i++)
        if (chosen[blocks.items[i]] != WITH_EDGES)
            choose_function(code, code->function.items[blocks.items[i]], chosen);
    fits = fits && copy_chosen(&code->graph, chosen, numbers, excerpt);
    if (fits)
        renumber(excerpt, numbers);
    free(chosen);
    free(numbers);
    return fits;
}

hl_status hl_code_graph_find_loops(hl_code_graph *code, hl_graph *excerpt, hl_loops **out,
                                   hl_error *err)
{
    return hl_loops_of_graph(out, excerpt, &code->functions, &code->source, err);
}

void hl_code_graph_free(hl_code_graph *code)
{
    if (!code)
        return;
    hl_source_cache_free(&code->source);
    hl_graph_free(&code->graph);
    hl_function_map_free(&code->functions);
    free(code->function.items);
    free(code->following.items);
    free(code);
}
