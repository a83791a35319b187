/*
 * The endpoint "loop": one loop's graph, paths and source. The parameter `loop` is its head, and
 * `path` the id of a path to draw. A path that is not in that loop, or a head that is no loop's,
 * leads to the innermost loop around it.
 */
#include <inttypes.h>

#include "sim/paths/loop_graph.h"
#include "sim/paths/loop_paths.h"
#include "sim/report/excerpts.h"
#include "sim/report/field_table.h"
#include "sim/report/loops.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"
#include "sim/viewer/endpoints/loops.h"
#include "sim/viewer/report_part.h"

enum {
    CONTEXT_LINES = 3,
    EMBEDDED_LOOPS = 50,
    FEWEST_PATHS = 4, /* that the graph can be asked to hold */
};

typedef struct chosen_loop {
    const hl_trace_loops *all;
    hl_symbols *symbols;
    const hl_loop *loop;  /* NULL for a path that lies in no loop */
    const hl_path *first; /* is drawn, whatever its size */
    hl_sources sources;
    hl_loop_graph drawn;
} chosen_loop;

// clang-format off
#define POSITION(F) \
    F(file, TEXT,  NULLABLE, last.file) \
    F(line, COUNT, JSON,     IF(last.line, last.line))
static HL_FIELDS(position_fields, POSITION, .name = "SourcePosition");

#define LINE(F) \
    F(file,  TEXT,  JSON, row->source.file) \
    F(line,  COUNT, JSON, row->source.line) \
    F(depth, COUNT, JSON, row->depth - drawn->shared) /* of inlining */
static HL_FIELDS(line_fields, LINE, .name = "BlockLine");

/* `last` is the position of its last instruction, which is usually a branch. */
#define BLOCK(F) \
    F(start,   ADDRESS, JSON, block->start) \
    F(is_head, FLAG,    JSON, block->is_head) \
    F(lines,   LIST(line_fields), JSON, describe_lines(c, i, excerpts)) \
    F(last,    OBJECT(position_fields), JSON, position) \
    F(place,   GROUP(hl_place_fields), JSON, \
      hl_json_add_place(row, c->symbols, block->start, c->first->seen_at))
static HL_FIELDS(block_fields, BLOCK, .name = "Block");

/* `from` and `to` index the blocks, and `paths` the paths. A fall-through has no `kind`.
 * `share` is of the edges that leave its block. */
#define EDGE(F) \
    F(from,  COUNT, JSON, edge->from) \
    F(to,    COUNT, JSON, edge->to) \
    F(kind,  TEXT,  JSON, IF(!edge->runs_on, hl_kind_name(edge->kind))) \
    F(count, COUNT, JSON, edge->count) \
    F(share, SHARE, JSON, hl_json_share(edge->count, hl_flow_graph_leaving(graph, edge->from))) \
    F(paths, ANY("number[]"), JSON, paths)
static HL_FIELDS(edge_fields, EDGE, .name = "Edge");

/* `share` is of the executions of all the loop's paths, drawn or not. */
#define LOOP_PATH(F) \
    F(path,  GROUP(hl_path_fields), JSON, hl_json_add_path(row, c->all->profile, path, c->symbols)) \
    F(share, SHARE, JSON, hl_json_share(path->count, c->drawn.loop.count))
static HL_FIELDS(path_fields, LOOP_PATH, .name = "LoopPath");

/* The graph can be asked to hold only so many of its hottest paths. `share` is theirs together. */
#define CHOICE(F) \
    F(paths, COUNT, JSON, paths) \
    F(share, SHARE, JSON, hl_json_share(count, drawn->loop.count))
static HL_FIELDS(choice_fields, CHOICE, .name = "PathChoice");

/* `share` is of the loop's entries. */
#define TRIP_COUNT(F) \
    F(bucket, GROUP(hl_trip_bucket_fields), JSON, BY_CALLER) \
    F(share,  SHARE, JSON, \
      hl_json_share(hl_json_count_at(row, "entries"), hl_json_count_at(figures, "entries")))
static HL_FIELDS(trip_count_fields, TRIP_COUNT, .name = "TripCount");

/* How varied a loop's iterations are. They are `estimated` if too many differ to keep. */
#define VARIETY(F) \
    F(with_calls, FLAG,  JSON, with_calls) \
    F(estimated,  FLAG,  JSON, variety->is_estimate) \
    F(ways,       COUNT, JSON, variety->distinct) \
    F(top_one,    SHARE, JSON, hl_json_share(hl_variety_top(variety, 1), trips)) \
    F(top_two,    SHARE, JSON, hl_json_share(hl_variety_top(variety, 2), trips)) \
    F(top_eight,  SHARE, JSON, hl_json_share(hl_variety_top(variety, HL_COMMONEST), trips))
static HL_FIELDS(variety_fields, VARIETY, .name = "Variety");

/* `figures` is null for a path that lies in no loop. The counts include inner loops' paths. */
#define LOOP(F) \
    F(head,           ADDRESS, JSON, loop ? loop->head : c->first->head) \
    F(figures,        OBJECT(hl_loop_fields), JSON, \
      IF(loop, hl_json_loop(c->all->loops, loop, c->symbols))) \
    F(trip_counts,    LIST(trip_count_fields), JSON, \
      describe_trip_counts(json_object_get(answer, "figures"))) \
    F(varieties,      LIST(variety_fields), JSON, describe_varieties(loop)) \
    F(distinct_paths, COUNT,   JSON, drawn->loop.paths.count) \
    F(drawn_paths,    COUNT,   JSON, drawn->graph.paths.count) \
    F(choices,        LIST(choice_fields), JSON, describe_choices(drawn)) \
    F(paths,          LIST(path_fields), JSON, describe_paths(c)) \
    F(blocks,         LIST(block_fields), JSON, describe_blocks(c, excerpts)) \
    F(edges,          LIST(edge_fields), JSON, describe_edges(&drawn->graph)) \
    F(sources,        ANY(HL_EXCERPTS_TYPE), JSON, excerpts) \
    F(place,          GROUP(hl_place_fields), JSON, \
      loop ? hl_json_add_loop_place(answer, c->symbols, loop) \
           : hl_json_add_place(answer, c->symbols, c->first->head, c->first->seen_at)) \
    F(warnings,       ANY("string[]"), JSON, describe_warnings(c->symbols))
static HL_FIELDS(loop_fields, LOOP, .name = "LoopGraph");
// clang-format on

static json_t *describe_varieties(const hl_loop *loop)
{
    json_t *rows = json_array();
    for (int with_calls = 0; loop && with_calls < 2; with_calls++) {
        const hl_variety *variety =
            with_calls ? &loop->iterations.through_calls : &loop->iterations.own;
        uint64_t trips = loop->trips.total;
        HL_SET_FIELDS(hl_json_new_row(rows), VARIETY);
    }
    return rows;
}

static json_t *describe_trip_counts(const json_t *figures)
{
    const json_t *buckets = json_object_get(figures, "histogram");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        json_t *row = json_copy(json_array_get(buckets, i));
        HL_SET_FIELDS(row, TRIP_COUNT);
        json_array_append_new(rows, row);
    }
    return rows;
}

static const hl_path *hottest_at(const hl_ranking *ranking, uint64_t head)
{
    for (size_t i = 0; i < ranking->paths.count; i++)
        if (ranking->paths.items[i]->head == head)
            return ranking->paths.items[i];
    return NULL;
}

/* The hottest that belongs to the loop itself, if it has any, and not to an inner one. */
static const hl_path *hottest_of(const chosen_loop *c)
{
    const hl_ranking *paths = &c->drawn.loop;
    for (size_t i = 0; i < paths->paths.count; i++)
        if (hl_loops_find_path(c->all->loops->loops, paths->paths.items[i]) == c->loop)
            return paths->paths.items[i];
    return paths->paths.count ? paths->paths.items[0] : NULL;
}

/* Sets `loop`, and `first` if the request did not, and leaves the loop's paths in `drawn`. */
static hl_status choose_paths(chosen_loop *c, uint64_t head, hl_error *err)
{
    const hl_loops *loops = c->all->loops->loops;
    c->loop = hl_trace_loops_at(c->all, head);
    if (!c->loop && !c->first && !(c->first = hottest_at(&c->all->ranking, head)))
        return hl_misuse(err, "no loop of this trace has its head at 0x%" PRIx64, head);
    if (c->first && !hl_loop_holds(c->loop, hl_loops_find_path(loops, c->first)))
        c->loop = hl_loops_find_path(loops, c->first);
    HL_TRY(hl_paths_of_loop(&c->drawn.loop, &c->all->ranking, loops, c->loop, c->first, err));
    c->first = c->first ? c->first : hottest_of(c);
    return HL_OK;
}

static json_t *describe_paths(const chosen_loop *c)
{
    const hl_flow_graph *graph = &c->drawn.graph;
    json_t *rows = json_array();
    for (size_t i = 0; i < graph->paths.count && i < HL_MARKED_PATHS; i++) {
        const hl_path *path = graph->paths.items[i];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, LOOP_PATH);
    }
    return rows;
}

static void add_choice(json_t *rows, const hl_loop_graph *drawn, size_t paths, uint64_t count)
{
    HL_SET_FIELDS(hl_json_new_row(rows), CHOICE);
}

/* Each has twice the paths of the one before, and the last has all that can be drawn. */
static json_t *describe_choices(const hl_loop_graph *drawn)
{
    const hl_flow_graph *graph = &drawn->graph;
    json_t *rows = json_array();
    for (size_t n = FEWEST_PATHS; n <= HL_MARKED_PATHS && n < graph->paths.count; n *= 2)
        add_choice(rows, drawn, n, hl_flow_graph_hottest(graph, n));
    add_choice(rows, drawn, graph->paths.count, graph->count);
    return rows;
}

/* The lines that the whole loop was inlined at are on every path, so they tell nothing. */
static json_t *describe_lines(const chosen_loop *c, size_t block, json_t *excerpts)
{
    const hl_loop_graph *drawn = &c->drawn;
    json_t *lines = json_array();
    for (size_t i = block ? drawn->ends.items[block - 1] : 0; i < drawn->ends.items[block]; i++) {
        const hl_listing_row *row = &drawn->listing.rows.items[i];
        if (row->depth < drawn->shared || !row->source.file)
            continue;
        HL_SET_FIELDS(hl_json_new_row(lines), LINE);
        hl_json_add_excerpt(excerpts, &c->sources, row->source, CONTEXT_LINES);
    }
    return lines;
}

static json_t *describe_blocks(const chosen_loop *c, json_t *excerpts)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < c->drawn.graph.blocks.count; i++) {
        const hl_flow_block *block = &c->drawn.graph.blocks.items[i];
        hl_source_line last = hl_symbols_source(c->symbols, block->last, c->first->seen_at);
        json_t *row = hl_json_new_row(rows), *position = json_object();
        HL_SET_FIELDS(position, POSITION);
        HL_SET_FIELDS(row, BLOCK);
    }
    return rows;
}

static json_t *describe_edges(const hl_flow_graph *graph)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_flow_edge *edge = &graph->edges.items[i];
        json_t *paths = json_array();
        for (unsigned path = 0; path < HL_MARKED_PATHS; path++)
            if (edge->marks >> path & 1)
                json_array_append_new(paths, json_integer(path));
        HL_SET_FIELDS(hl_json_new_row(rows), EDGE);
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

static json_t *describe(const chosen_loop *c)
{
    const hl_loop_graph *drawn = &c->drawn;
    const hl_loop *loop = c->loop;
    json_t *answer = json_object(), *excerpts = json_object();
    HL_SET_FIELDS(answer, LOOP);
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
    /* A loop that goes round only once has no whole path. */
    if (!c->first || c->first->length > HL_LONGEST_DRAWN_PATH)
        return HL_OK;
    return hl_loop_graph_build(&c->drawn, c->all->profile, c->first, &c->sources, err);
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
    hl_loop_graph_free(&c.drawn);
    hl_sources_free(&c.sources);
    return status;
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    const hl_trace_loops *all;
    HL_TRY(hl_trace_loops_of(input, &all, err));
    size_t done = 0;
    for (; done < all->loops->count && done < EMBEDDED_LOOPS; done++) {
        json_t *asked = json_pack("{so}", "loop", hl_json_address(all->loops->list[done].head));
        hl_status status = hl_embed(part, asked, err);
        if (status == HL_END)
            break;
        HL_TRY(status);
    }
    if (done < all->loops->count)
        hl_report_part_note(part, "Only the %zu heaviest loops have their graph and source.", done);
    return HL_OK;
}

const hl_endpoint hl_loop_endpoint = {
    .name = "loop", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 2};
