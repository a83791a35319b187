/*
 * The endpoint "loop": one loop's graph, paths and source. The parameter `loop` is its head, and
 * `path` the id of a path to draw. A path that is not in that loop, or a head that is no loop's,
 * leads to the innermost loop around it.
 */
#include <inttypes.h>

#include "sim/paths/loop_graph.h"
#include "sim/paths/loop_paths.h"
#include "sim/report/excerpts.h"
#include "sim/report/loops.h"
#include "sim/report/paths.h"
#include "sim/viewer/endpoints/loops.h"
#include "sim/viewer/report_part.h"

enum {
    CONTEXT_LINES = 3,
    EMBEDDED_LOOPS = 50,
};

typedef struct chosen_loop {
    const hl_trace_loops *all;
    hl_symbols *symbols;
    const hl_path *first; /* is drawn, whatever its size */
    hl_sources sources;
    hl_loop_graph picture;
} chosen_loop;

static const hl_loop *loop_at(const hl_loop_profile *survey, uint64_t head)
{
    for (size_t i = 0; i < survey->count; i++)
        if (survey->list[i].head == head)
            return &survey->list[i];
    return NULL;
}

static const hl_path *hottest_at(const hl_ranking *ranking, uint64_t head)
{
    for (size_t i = 0; i < ranking->paths.count; i++)
        if (ranking->paths.items[i]->head == head)
            return ranking->paths.items[i];
    return NULL;
}

static bool contains(const hl_ranking *ranking, const hl_path *path)
{
    for (size_t i = 0; i < ranking->paths.count; i++)
        if (ranking->paths.items[i] == path)
            return true;
    return false;
}

static const hl_path *lowest_head(const hl_ranking *ranking)
{
    const hl_path *top = ranking->paths.items[0];
    for (size_t i = 1; i < ranking->paths.count; i++)
        if (ranking->paths.items[i]->head < top->head)
            top = ranking->paths.items[i];
    return top;
}

static hl_status take_all_paths(chosen_loop *c, hl_error *err)
{
    const hl_ranking *all = &c->all->ranking;
    hl_ranking *own = &c->picture.loop;
    own->paths.count = 0;
    for (size_t i = 0; i < all->paths.count; i++)
        if (!hl_array_push(&own->paths, all->paths.items[i]))
            return hl_fail_memory(err);
    return HL_OK;
}

/* Sets `first`, if the request did not, and leaves its loop's paths in the picture. */
static hl_status choose_paths(chosen_loop *c, uint64_t head, hl_error *err)
{
    hl_ranking *paths = &c->picture.loop;
    const hl_loop *loop = loop_at(&c->all->survey, head);
    if (loop) {
        HL_TRY(take_all_paths(c, err));
        HL_TRY(hl_keep_loop_at(paths, c->all->profile, head, loop->seen_at, c->symbols, err));
        c->first = c->first ? c->first : hottest_at(paths, head);
        if (contains(paths, c->first))
            return HL_OK;
    }
    c->first = c->first ? c->first : hottest_at(&c->all->ranking, head);
    if (!c->first)
        return hl_misuse(err, "no loop of this trace has its head at 0x%" PRIx64, head);
    HL_TRY(take_all_paths(c, err));
    return hl_keep_loop_of(paths, c->all->profile, c->first, c->symbols, err);
}

static json_t *describe_paths(const chosen_loop *c)
{
    const hl_flow_graph *graph = &c->picture.graph;
    json_t *rows = json_array();
    for (size_t i = 0; i < graph->paths.count && i < HL_MARKED_PATHS; i++)
        json_array_append_new(rows,
                              hl_json_path(c->all->profile, graph->paths.items[i], c->symbols));
    return rows;
}

/* The lines that the whole loop was inlined at are on every path, so they tell nothing. */
static json_t *describe_lines(const chosen_loop *c, size_t block, json_t *excerpts)
{
    const hl_loop_graph *picture = &c->picture;
    json_t *lines = json_array();
    for (size_t i = block ? picture->ends.items[block - 1] : 0; i < picture->ends.items[block];
         i++) {
        const hl_listing_row *row = &picture->listing.rows.items[i];
        if (row->depth < picture->shared || !row->source.file)
            continue;
        json_array_append_new(lines, json_pack("{so sI so}", "file", hl_json_text(row->source.file),
                                               "line", (json_int_t)row->source.line, "depth",
                                               hl_json_count(row->depth - picture->shared)));
        hl_json_add_excerpt(excerpts, &c->sources, row->source, CONTEXT_LINES);
    }
    return lines;
}

static json_t *describe_blocks(const chosen_loop *c, json_t *excerpts)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < c->picture.graph.blocks.count; i++) {
        const hl_flow_block *block = &c->picture.graph.blocks.items[i];
        json_t *row = json_pack("{so sb so}", "start", hl_json_address(block->start), "is_head",
                                block->is_head, "lines", describe_lines(c, i, excerpts));
        hl_source_line last = hl_symbols_source(c->symbols, block->last, c->first->seen_at);
        json_object_set_new(
            row, "last",
            json_pack("{so sI}", "file", hl_json_text(last.file), "line", (json_int_t)last.line));
        hl_json_add_place(row, c->symbols, block->start, c->first->seen_at);
        json_array_append_new(rows, row);
    }
    return rows;
}

/* An edge's `paths` are places in the answer's list of them. */
static json_t *describe_edges(const hl_flow_graph *graph)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_flow_edge *edge = &graph->edges.items[i];
        json_t *paths = json_array();
        for (unsigned path = 0; path < HL_MARKED_PATHS; path++)
            if (edge->marks >> path & 1)
                json_array_append_new(paths, json_integer(path));
        json_array_append_new(rows,
                              json_pack("{so so ss? so so}", "from", hl_json_count(edge->from),
                                        "to", hl_json_count(edge->to), "kind",
                                        edge->runs_on ? NULL : hl_kind_name(edge->kind), "count",
                                        hl_json_count(edge->count), "paths", paths));
    }
    return rows;
}

static json_t *describe_warnings(const hl_symbols *symbols)
{
    json_t *warnings = json_array();
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(symbols, i)); i++)
        json_array_append_new(warnings, hl_json_text(warning));
    return warnings;
}

/* `figures` is null where no whole iteration ran. */
static json_t *describe(const chosen_loop *c)
{
    const hl_loop_graph *picture = &c->picture;
    const hl_path *top = lowest_head(&picture->loop);
    const hl_loop *loop = loop_at(&c->all->survey, top->head);
    json_t *excerpts = json_object();
    json_t *answer = json_pack(
        "{so so so so so so so so so so}", "head", hl_json_address(top->head), "figures",
        loop ? hl_json_loop(&c->all->survey, loop, c->symbols) : json_null(), "distinct_paths",
        hl_json_count(picture->loop.paths.count), "count", hl_json_count(picture->loop.count),
        "drawn_paths", hl_json_count(picture->graph.paths.count), "drawn_count",
        hl_json_count(picture->graph.count), "paths", describe_paths(c), "blocks",
        describe_blocks(c, excerpts), "edges", describe_edges(&picture->graph), "sources",
        excerpts);
    hl_json_add_place(answer, c->symbols, top->head, top->seen_at);
    json_object_set_new(answer, "warnings", describe_warnings(c->symbols));
    return answer;
}

static hl_status choose_and_draw(chosen_loop *c, const hl_api_request *request, hl_error *err)
{
    uint64_t head = UINT64_MAX;
    const char *id = hl_api_request_text(request, "path");
    if (!id && !hl_api_request_text(request, "loop"))
        return hl_misuse(err, "name a loop or a path");
    HL_TRY(hl_api_request_number(request, "loop", &head, err));
    HL_TRY(hl_trace_loops_of(request->input, &c->all, err));
    if (id) {
        hl_id_prefix prefix;
        HL_TRY(hl_id_prefix_parse(id, &prefix, err));
        HL_TRY(hl_find_path(c->all->profile, prefix, &c->first, err));
    }
    HL_TRY(choose_paths(c, head, err));
    if (c->first->length > HL_LONGEST_DRAWN_PATH)
        return HL_OK;
    return hl_loop_graph_build(&c->picture, c->all->profile, c->first, &c->sources, err);
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_viewer_input *input = request->input;
    chosen_loop c = {
        .symbols = input->symbols,
        .sources = {.symbols = input->symbols, .folder = request->viewer->source_folder}};
    hl_status status = choose_and_draw(&c, request, err);
    if (status == HL_OK)
        *out = describe(&c);
    hl_loop_graph_free(&c.picture);
    hl_sources_free(&c.sources);
    return status;
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    const hl_trace_loops *all;
    HL_TRY(hl_trace_loops_of(input, &all, err));
    size_t done = 0;
    for (; done < all->survey.count && done < EMBEDDED_LOOPS; done++) {
        json_t *asked = json_pack("{so}", "loop", hl_json_address(all->survey.list[done].head));
        hl_status status = hl_embed(part, asked, err);
        if (status == HL_END)
            break;
        HL_TRY(status);
    }
    if (done < all->survey.count)
        hl_report_part_note(part, "Only the %zu heaviest loops have their graph and source.", done);
    return HL_OK;
}

const hl_endpoint hl_loop_endpoint = {
    .name = "loop", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 2};
