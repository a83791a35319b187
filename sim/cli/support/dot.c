/* Users' text goes only into quoted strings. The legend, which is markup, holds none. */
#include "sim/cli/support/dot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/utf8.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/iteration_graph.h"
#include "sim/paths/loop_paths.h"
#include "traces/symbols/names.h"

enum {
    COLOURED_PATHS = 4,
    MOST_LINES = 6, /* in a block */
    LINE_WIDTH = 56,
    TITLE_WIDTH = 100,
};

/* From Okabe and Ito's set, which colour-blind people can tell apart. */
static const char *const colours[COLOURED_PATHS] = {"#D55E00", "#0072B2", "#009E73", "#CC79A7"};

/* What the title and the legend say of the paths or the iterations that have colours. */
typedef struct caption {
    uint64_t head;
    const char *noun;
    struct {
        uint64_t id, count;
    } coloured[COLOURED_PATHS];
    size_t colours;
    uint64_t distinct, count; /* of all in the loop */
    char omission[128];       /* what is not drawn; may be empty */
    const char *flaw;
} caption;

/* Graphviz expands backslashes and entities even within quotes, and wants valid UTF-8. */
static void put_text(const char *text, size_t width)
{
    char *valid = hl_utf8_repair(text ? text : "");
    if (!valid)
        return;
    const char *end = valid + hl_utf8_prefix(valid, width);
    for (const char *at = valid; at < end; at++) {
        if (*at == '"' || *at == '\\')
            putchar('\\');
        putchar((unsigned char)*at < ' ' || *at == 0x7f ? ' ' : *at);
        if (*at == '&')
            fputs("amp;", stdout);
    }
    fputs(*end ? "..." : "", stdout);
    free(valid);
}

static void put_name(const char *name, size_t width)
{
    char *shortened = hl_name_shorten(name);
    put_text(shortened ? shortened : name, width);
    free(shortened);
}

static hl_place place_of(const hl_loop_graph *drawn, uint64_t address)
{
    return hl_symbols_place(drawn->listing.sources->symbols, address, drawn->listing.time);
}

static void put_title(const hl_loop_graph *drawn, const caption *about)
{
    fputs("  label=\"", stdout);
    put_name(place_of(drawn, about->head).label, TITLE_WIDTH);
    if (drawn->shared && drawn->listing.rows.items[0].source.file) {
        fputs(", in code inlined at ", stdout);
        put_text(basename(drawn->listing.rows.items[0].source.file), TITLE_WIDTH);
        printf(":%u", drawn->listing.rows.items[0].source.line);
    }
    printf("\\n%s, run %s%s", hl_counted(about->distinct, about->noun).text,
           hl_counted(about->count, "time").text, about->omission);
    if (about->flaw) {
        fputs("\\nFrom an incomplete trace: ", stdout);
        put_text(about->flaw, TITLE_WIDTH);
    }
    puts("\\n \";");
}

static void put_legend(const caption *about)
{
    puts("  legend [shape=plain, style=\"\", fontname=Helvetica, label=<<table border=\"0\">");
    for (size_t i = 0; i < about->colours; i++)
        printf("    <tr><td bgcolor=\"%s\" width=\"24\"></td><td align=\"left\">%s %08" PRIx64
               "</td><td align=\"right\">%s</td><td align=\"right\">%.1f%%</td></tr>\n",
               colours[i], about->noun, about->coloured[i].id >> 32,
               hl_grouped(about->coloured[i].count).text,
               100 * (double)about->coloured[i].count / (double)about->count);
    puts("  </table>>];");
}

static void put_row(const hl_loop_graph *drawn, const hl_listing_row *row)
{
    const char *text = hl_sources_line(drawn->listing.sources, row->source);
    size_t depth = row->depth - drawn->shared;
    printf("%*s", 2 * (int)(depth < MOST_LINES ? depth : MOST_LINES), "");
    put_name(row->source.file ? basename(row->source.file) : row->function, LINE_WIDTH);
    printf(":%u  ", row->source.line);
    put_text(text ? text + strspn(text, " \t") : "", LINE_WIDTH);
    fputs("\\l", stdout);
}

/* A long block keeps its first lines, and its last, which is usually the branch's. */
static void put_rows(const hl_loop_graph *drawn, size_t first, size_t end)
{
    first += first < end ? drawn->shared : 0;
    for (size_t i = first; i < end; i++) {
        if (i - first == MOST_LINES - 2 && end - first > MOST_LINES) {
            fputs("...\\l", stdout);
            i = end - 1;
        }
        if (drawn->listing.rows.items[i].depth >= drawn->shared)
            put_row(drawn, &drawn->listing.rows.items[i]);
    }
}

static void put_block(const hl_loop_graph *drawn, size_t number, uint64_t head)
{
    static const char *const notes[] = {"", " (inner loop)", " (dispatch)"};
    const hl_flow_block *block = &drawn->graph.blocks.items[number];
    hl_place place = place_of(drawn, block->start);
    hl_place home = place_of(drawn, head);
    printf("  b%zu [%s%slabel=\"0x%" PRIx64 "%s", number,
           block->is_head ? "fillcolor=\"#FFF3CC\", " : "",
           block->kind == HL_FLOW_INNER_LOOP ? "peripheries=2, " : "", place.offset,
           notes[block->kind]);
    if (!hl_place_same_function(&place, &home)) {
        fputs(" in ", stdout);
        put_name(place.label, LINE_WIDTH);
    }
    fputs(block->is_head ? " (head)\\l" : "\\l", stdout);
    put_rows(drawn, number ? drawn->ends.items[number - 1] : 0, drawn->ends.items[number]);
    puts("\"];");
}

/* Each marked path that takes the edge is a strand of its own colour. */
static void put_edge(const hl_flow_edge *edge)
{
    static const char *const words[HL_KIND_COUNT] = {"T ", "N ", "jump ", "ijump "};
    printf("  b%" PRIu32 " -> b%" PRIu32 " [label=\"  %s%s  \"", edge->from, edge->to,
           edge->runs_on ? "" : words[edge->kind], hl_grouped(edge->count).text);
    const char *before = ", penwidth=2, weight=4, color=\"";
    for (unsigned i = 0; i < COLOURED_PATHS; i++) {
        if (edge->marks >> i & 1) {
            printf("%s%s", before, colours[i]);
            before = ":";
        }
    }
    puts(edge->marks % (1U << COLOURED_PATHS) ? "\"];" : "];");
}

static void put_graph(const hl_loop_graph *drawn, const caption *about)
{
    puts("digraph loop {\n"
         "  graph [fontname=Helvetica, labelloc=t, ranksep=0.3];\n"
         "  node [shape=box, style=filled, fillcolor=white, fontname=monospace, fontsize=10];\n"
         "  edge [color=gray55, fontname=Helvetica, fontsize=10];");
    put_title(drawn, about);
    for (size_t i = 0; i < drawn->graph.blocks.count; i++)
        put_block(drawn, i, about->head);
    for (size_t i = 0; i < drawn->graph.edges.count; i++)
        put_edge(&drawn->graph.edges.items[i]);
    if (about->colours)
        put_legend(about);
    puts("}");
}

static void put_paths(const hl_loop_graph *drawn, const char *flaw)
{
    const hl_flow_graph *graph = &drawn->graph;
    caption about = {graph->paths.items[0]->head, "path", .distinct = drawn->loop.paths.count,
                     .count = drawn->loop.count, .flaw = flaw};
    for (size_t i = 0; i < graph->paths.count && i < COLOURED_PATHS; i++, about.colours++) {
        about.coloured[i].id = graph->paths.items[i]->id;
        about.coloured[i].count = graph->paths.items[i]->count;
    }
    if (graph->paths.count < about.distinct)
        snprintf(about.omission, sizeof about.omission, "; %.1f%% of that is in the %s drawn",
                 100 * (double)graph->count / (double)about.count,
                 hl_grouped(graph->paths.count).text);
    put_graph(drawn, &about);
}

static hl_status prepare(hl_loop_graph *drawn, const hl_profile *profile, const hl_loops *loops,
                         const hl_path *path, hl_sources *sources, hl_error *err)
{
    hl_ranking all = {0};
    hl_status status =
        hl_rank_paths(profile, HL_BY_COUNT, &(hl_code_filter){0}, sources->symbols, &all, err);
    if (status == HL_OK)
        status =
            hl_paths_of_loop(&drawn->loop, &all, loops, hl_loops_find_path(loops, path), path, err);
    free(all.paths.items);
    return status == HL_OK ? hl_loop_graph_build(drawn, profile, path, sources, err) : status;
}

hl_status cli_print_loop_graph(const hl_profile *profile, const hl_loops *loops,
                               const hl_path *path, hl_sources *sources, const char *flaw,
                               hl_error *err)
{
    if (path->length > HL_LONGEST_DRAWN_PATH)
        return hl_fail(err, "the path has %s branches, and at most %d can be drawn",
                       hl_grouped(path->length).text, HL_LONGEST_DRAWN_PATH);
    hl_loop_graph drawn = {0};
    hl_status status = prepare(&drawn, profile, loops, path, sources, err);
    if (status == HL_OK)
        put_paths(&drawn, flaw);
    hl_loop_graph_free(&drawn);
    return status;
}

/* Fills in the iterations that follow those that `about` counts already. */
static hl_status choose_iterations(const hl_loops *loops, const hl_loop *loop, hl_iteration *chosen,
                                   caption *about, hl_error *err)
{
    const hl_capped_slot *commonest = loop->iterations.own.commonest;
    for (size_t i = 0; i < COLOURED_PATHS && about->colours < COLOURED_PATHS && commonest[i].value;
         i++) {
        hl_iteration *next = &chosen[about->colours];
        HL_TRY(hl_loops_iteration(loops, loop, commonest[i], next, err));
        about->colours += next->steps.count && next->steps.count <= HL_LONGEST_DRAWN_PATH &&
                          (next == chosen || next->id != chosen->id);
    }
    for (size_t i = 0; i < about->colours; i++) {
        about->coloured[i].id = chosen[i].id;
        about->coloured[i].count = chosen[i].count;
    }
    if (!about->colours)
        chosen->steps.count = 0;
    return HL_OK;
}

hl_status cli_print_iteration_graph(const hl_loops *loops, const hl_loop *loop,
                                    const hl_iteration *first, hl_sources *sources,
                                    const char *flaw, hl_error *err)
{
    if (first && first->steps.count > HL_LONGEST_DRAWN_PATH)
        return hl_fail(err, "the iteration has %s blocks, and at most %d can be drawn",
                       hl_grouped(first->steps.count).text, HL_LONGEST_DRAWN_PATH);
    hl_iteration chosen[COLOURED_PATHS] = {0};
    caption about = {loop->head, "iteration", .distinct = loop->iterations.own.distinct,
                     .count = loop->trips.total, .flaw = flaw};
    if (first)
        chosen[about.colours++] = *first;
    hl_loop_graph drawn = {0};
    size_t blocks = 0;
    hl_status status = choose_iterations(loops, loop, chosen, &about, err);
    if (status == HL_OK)
        status = hl_iteration_graph_build(&drawn, loops, loop, chosen, about.colours, sources,
                                          &blocks, err);
    if (drawn.graph.blocks.count < blocks)
        snprintf(about.omission, sizeof about.omission, "; %zu of its %s blocks are drawn",
                 drawn.graph.blocks.count, hl_grouped(blocks).text);
    if (status == HL_OK)
        put_graph(&drawn, &about);
    for (size_t i = first ? 1 : 0; i < COLOURED_PATHS; i++)
        free(chosen[i].steps.items);
    hl_loop_graph_free(&drawn);
    return status;
}
