/* Works on an excerpt of the code, so that a table costs the same in a program of any size. */
#include "models/naming/naming.h"

#include <stdlib.h>

#include "models/naming/unseen.h"

static bool walk_entries(hl_graph_walks *walks, const hl_code_graph *code, const hl_graph *graph,
                         const hl_spelled_table *table)
{
    for (size_t i = 0; i < table->entries.count; i++)
        if (!hl_graph_walks_add_entry(walks, code, graph, table, &table->entries.items[i]))
            return false;
    return true;
}

/* The functions that the entries start in, or reach by a tail call. */
static bool make_excerpt(hl_graph *excerpt, const hl_code_graph *code,
                         const hl_spelled_table *table)
{
    const hl_graph *whole = hl_code_graph_whole(code);
    hl_graph_walks walks = {0};
    bool fits = walk_entries(&walks, code, whole, table);
    HL_ARRAY(uint32_t) blocks = {0};
    for (size_t i = 0; fits && i < walks.list.count; i++)
        fits = hl_array_push(&blocks, walks.list.items[i].start);
    for (size_t i = 0; fits && i < walks.edges.count; i++)
        fits = hl_array_push(&blocks, whole->edges.items[walks.edges.items[i]].to);
    fits =
        fits && hl_code_graph_excerpt(code, (hl_block_list){blocks.items, blocks.count}, excerpt);
    free(blocks.items);
    hl_graph_walks_free(&walks);
    return fits;
}

static int by_loop(const void *left, const void *right)
{
    return hl_compare(((const hl_piece *)left)->loop, ((const hl_piece *)right)->loop);
}

static bool join_pieces(const hl_routes *routes, hl_pieces *pieces, hl_joined_trips *by_number)
{
    hl_piece *all = pieces->items;
    qsort(all, pieces->count, sizeof *all, by_loop);
    for (size_t first = 0, end = 0; first < pieces->count; first = end) {
        uint32_t loop = all[first].loop;
        while (end < pieces->count && all[end].loop == loop)
            end++;
        if (!hl_pieces_join(all + first, end - first, routes, loop, &by_number[loop]))
            return false;
    }
    return true;
}

/*
 * Where the table shows fewer than two iterations, the code may allow others. Takes the likeliest,
 * as if each branch went its way by itself, and gives it no count.
 */
static bool guess_iterations(const hl_routes *routes, uint32_t loop, hl_joined_trips *joined)
{
    const hl_graph *graph = routes->graph;
    hl_block_list blocks = routes->forest->loops.items[loop].blocks;
    hl_pieces pieces = {0};
    bool fits = hl_array_reserve(&pieces, 1);
    for (size_t i = 0; i < blocks.count; i++)
        HL_EACH_EDGE (edge, graph, blocks.items[i])
            fits = fits && hl_pieces_cut_edge(&pieces, routes, edge, (double)edge->count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < pieces.count; i++)
        if (pieces.items[i].loop == loop)
            pieces.items[kept++] = pieces.items[i];
    hl_joined_trips guessed;
    fits = fits && hl_pieces_join(pieces.items, kept, routes, loop, &guessed);
    for (size_t i = 0; fits && i < guessed.named && joined->named < HL_NAMED_ITERATIONS; i++)
        if (!joined->named || guessed.commonest[i].key != joined->commonest[0].key)
            joined->commonest[joined->named++] = (hl_capped_slot){guessed.commonest[i].key, 0};
    free(pieces.items);
    return fits;
}

/* `is_wanted` is by the loops' numbers. */
static bool cut_walks(hl_pieces *pieces, const hl_routes *routes, const hl_graph_walks *walks,
                      const bool *is_wanted)
{
    for (size_t i = 0; i < walks->list.count; i++) {
        size_t kept = pieces->count;
        if (!hl_pieces_cut(pieces, routes, walks, &walks->list.items[i]))
            return false;
        for (size_t j = kept; j < pieces->count; j++)
            if (is_wanted[pieces->items[j].loop])
                pieces->items[kept++] = pieces->items[j];
        pieces->count = kept;
    }
    return true;
}

static bool list_loops(hl_naming *naming, const hl_graph_walks *walks, const bool *is_wanted)
{
    const hl_routes *routes = hl_loops_routes(naming->loops);
    hl_pieces pieces = {0};
    hl_joined_trips *joined = calloc(routes->forest->loops.count, sizeof *joined);
    bool fits = joined && hl_array_reserve(&pieces, 1) &&
                cut_walks(&pieces, routes, walks, is_wanted) &&
                join_pieces(routes, &pieces, joined);
    size_t count;
    const hl_loop *loops = hl_loops_list(naming->loops, &count);
    for (size_t i = 0; fits && i < count && loops[i].instructions; i++) {
        naming->instructions += loops[i].instructions;
        hl_named_loop named = {&loops[i], joined[loops[i].number]};
        fits = (!is_wanted[loops[i].number] || named.joined.named == HL_NAMED_ITERATIONS ||
                guess_iterations(routes, loops[i].number, &named.joined)) &&
               hl_array_push(&naming->list, named);
    }
    free(pieces.items);
    free(joined);
    return fits;
}

/* A new array, by number: which loops lie at the locations; all, for NULL. NULL without memory. */
static bool *mark_loops(const hl_loops *loops, const hl_location *locations, size_t count)
{
    size_t all = hl_loops_routes(loops)->forest->loops.count;
    bool *is_marked = calloc(all, sizeof *is_marked);
    for (size_t i = 0; is_marked && !locations && i < all; i++)
        is_marked[i] = true;
    for (size_t i = 0; is_marked && locations && i < count; i++) {
        const hl_loop *loop = hl_loops_at(loops, locations[i]);
        if (loop)
            is_marked[loop->number] = true;
    }
    return is_marked;
}

hl_status hl_naming_run_at(hl_naming *naming, hl_code_graph *code, const hl_spelled_table *table,
                           const hl_location *locations, size_t count, hl_error *err)
{
    *naming = (hl_naming){0};
    hl_graph excerpt = {0};
    hl_graph_walks walks = {0};
    bool fits = make_excerpt(&excerpt, code, table) &&
                walk_entries(&walks, code, &excerpt, table) &&
                hl_graph_walks_add_unseen(&walks, &excerpt, table->rule) &&
                hl_graph_walks_count(&walks, &excerpt);
    hl_status status =
        fits ? hl_code_graph_find_loops(code, &excerpt, &naming->loops, err) : hl_fail_memory(err);
    bool *is_wanted = status == HL_OK ? mark_loops(naming->loops, locations, count) : NULL;
    if (status == HL_OK && !(is_wanted && list_loops(naming, &walks, is_wanted)))
        status = hl_fail_memory(err);
    free(is_wanted);
    hl_graph_free(&excerpt);
    hl_graph_walks_free(&walks);
    return status;
}

hl_status hl_naming_run(hl_naming *naming, hl_code_graph *code, const hl_spelled_table *table,
                        hl_error *err)
{
    return hl_naming_run_at(naming, code, table, NULL, 0, err);
}

hl_status hl_naming_run_spelling(hl_naming *naming, hl_code_graph *code, const hl_speller *speller,
                                 const hl_config *config, const hl_detection *detection,
                                 hl_error *err)
{
    *naming = (hl_naming){0};
    hl_spelled_table table = hl_spelled_table_for(config);
    hl_status status = hl_speller_spell(speller, detection, &table)
                           ? hl_naming_run(naming, code, &table, err)
                           : hl_fail_memory(err);
    hl_spelled_table_free(&table);
    return status;
}

static bool list_instructions(const hl_graph *graph, const hl_graph_walks *walks,
                              const hl_graph_walk *walk, hl_loop_parts *parts)
{
    for (size_t i = 0; i < walk->length; i++) {
        const hl_basic_block *block =
            &graph->blocks.items[hl_graph_walk_edge(walks, graph, walk, i)->from];
        if (!hl_array_push(parts, (hl_loop_part){block->loop, walk->count * block->length}))
            return false;
    }
    return true;
}

static bool list_trips(const hl_routes *routes, const hl_graph_walks *walks,
                       const hl_graph_walk *walk, hl_loop_parts *parts)
{
    hl_pieces pieces = {0};
    bool fits = hl_pieces_cut(&pieces, routes, walks, walk);
    for (size_t i = 0; fits && i < pieces.count; i++)
        if (pieces.items[i].from == HL_TRIP_START && pieces.items[i].to != HL_NO_TRIP)
            fits = hl_array_push(parts, (hl_loop_part){pieces.items[i].loop, walk->count});
    free(pieces.items);
    return fits;
}

bool hl_naming_list_parts(const hl_naming *naming, const hl_code_graph *code,
                          const hl_spelled_table *table, hl_loop_parts *parts)
{
    const hl_routes *routes = hl_loops_routes(naming->loops);
    hl_graph_walks walks = {0};
    bool fits = walk_entries(&walks, code, routes->graph, table);
    for (size_t i = 0; fits && i < walks.list.count; i++)
        fits = table->counts_instructions
                   ? list_instructions(routes->graph, &walks, &walks.list.items[i], parts)
                   : list_trips(routes, &walks, &walks.list.items[i], parts);
    hl_graph_walks_free(&walks);
    return fits;
}

const hl_named_loop *hl_naming_find(const hl_naming *naming, hl_location location)
{
    const hl_loop *loop = hl_loops_at(naming->loops, location);
    size_t place =
        loop && naming->list.count ? (size_t)(loop - naming->list.items->loop) : SIZE_MAX;
    return place < naming->list.count ? &naming->list.items[place] : NULL;
}

void hl_naming_free(hl_naming *naming)
{
    hl_loops_free(naming->loops);
    free(naming->list.items);
    *naming = (hl_naming){0};
}
