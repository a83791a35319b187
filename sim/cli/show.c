/* hotloop show: follows one path through the source, or draws its loop. */
#include <stdlib.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/binaries.h"
#include "sim/cli/support/dot.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/loop_paths.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/listing.h"

enum {
    MAX_BRANCHES = 10000, /* that are listed */
    MAX_INDENT = 8,       /* levels of inlining */
    TAB_WIDTH = 4,
    TEXT_SIZE = 200,
};

typedef struct request {
    hl_id_prefix id;
    bool dot;
    const char *source_folder;
    cli_window window;
    cli_format format;
} request;

typedef struct findings {
    hl_profile *profile;
    const hl_path *path;
    hl_sources sources;
    hl_listing listing;
} findings;

/* Tabs become spaces, and a very long line is cut. */
static json_t *legible(const char *text)
{
    char line[TEXT_SIZE + TAB_WIDTH + sizeof "..."];
    size_t used = 0;
    for (; text && *text && used < TEXT_SIZE; text++) {
        line[used++] = (char)(*text == '\t' ? ' ' : *text);
        while (*text == '\t' && used % TAB_WIDTH)
            line[used++] = ' ';
    }
    snprintf(line + used, sizeof "...", "%s", text && *text ? "..." : "");
    return hl_json_text(line);
}

/* The full names of C++ templates would all be cut down to the same first words. */
static json_t *frame_cell(const hl_listing_row *listed)
{
    int indent = listed->depth < MAX_INDENT ? (int)listed->depth : MAX_INDENT;
    json_t *name = hl_json_text(listed->word ? listed->word : listed->function);
    json_t *cell = json_sprintf("%*s%s%s", indent ? indent - 1 : 0, "", indent ? "└ " : "",
                                json_string_value(name));
    json_decref(name);
    return cell;
}

/* The columns for people. Each is blank where it has nothing to say. */
static void add_cells(json_t *row, const hl_listing_row *listed, const findings *found)
{
    json_object_set_new(row, "frame", frame_cell(listed));
    json_object_set_new(
        row, "where",
        listed->source.file && listed->source.line
            ? json_sprintf("%s:%u", basename(cli_text_at(row, "file")), listed->source.line)
            : json_string(""));
    json_object_set_new(row, "text", legible(cli_text_at(row, "text")));
    hl_kind kind = listed->branch.kind;
    if (!listed->has_branch)
        json_object_set_new(row, "kind", json_string(""));
    else if (kind == HL_NOT_TAKEN)
        json_object_set_new(row, "kind", json_string("not taken"));
    if (!listed->has_branch || kind == HL_JUMP)
        json_object_set_new(row, "bias", json_string(""));
    hl_place target =
        hl_symbols_place(found->sources.symbols, listed->branch.next, found->listing.time);
    json_object_set_new(row, "next",
                        listed->has_branch && kind != HL_NOT_TAKEN ? hl_json_address(target.offset)
                                                                   : json_string(""));
}

static void print_summary(const json_t *described, const hl_path *path)
{
    printf("Path %s in ", cli_text_at(described, "id"));
    cli_put_safely(cli_text_at(described, "label"), stdout);
    fputs(" at ", stdout);
    cli_put_safely(cli_text_at(described, "where"), stdout);
    printf("\nIt ran %s, for %s, and %s.\n\n", hl_counted(path->count, "time").text,
           hl_counted(path->instructions, "instruction").text,
           path->closed ? "returns to its own head" : "ends at another head");
}

static void print_text(const json_t *document, const findings *found)
{
    json_t *rows = json_object_get(document, "rows");
    unsigned variant = 0;
    for (size_t i = 0; i < found->listing.rows.count; i++) {
        json_t *row = json_array_get(rows, i);
        variant |= cli_text_at(row, "file") ? HL_WITH_LINES : 0;
        variant |= cli_text_at(row, "text") ? HL_WITH_TEXT : 0;
        add_cells(row, &found->listing.rows.items[i], found);
    }
    print_summary(json_object_get(document, "path"), found->path);
    cli_print_rows(rows, &hl_listing_row_fields, variant);
    puts("\nbias: how often the branch goes this way, over all paths; └ inlined at the line above");
}

static void print(const cli_trace *trace, const request *asked, const findings *found)
{
    json_t *document =
        cli_trace_result(trace, hl_json_listed_path(found->profile, found->path, &found->listing));
    json_t *rows = json_object_get(document, "rows");
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, rows, &hl_listing_row_fields);
    } else {
        cli_trace_print_flaw(trace);
        print_text(document, found);
    }
    json_decref(document);
}

static hl_status list(const cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    const hl_path *path = found->path;
    found->listing = (hl_listing){.sources = &found->sources, .time = path->seen_at};
    HL_TRY(hl_listing_add_path(&found->listing, found->profile, path,
                               path->length < MAX_BRANCHES ? path->length : MAX_BRANCHES, err));
    print(trace, asked, found);
    if (path->length > MAX_BRANCHES)
        cli_say("warning: only the first %s of the path's %s branches are listed",
                hl_grouped(MAX_BRANCHES).text, hl_grouped(path->length).text);
    return HL_OK;
}

static hl_status draw(cli_trace *trace, findings *found, hl_error *err)
{
    hl_loop_profile loops;
    hl_reader_rewind(trace->reader);
    hl_status status = hl_loop_profile_start(&loops, trace->symbols, HL_LOOP_NESTING, err);
    if (status == HL_OK)
        status = hl_loop_profile_read(&loops, trace->reader, &trace->window, NULL, NULL, err);
    if (status == HL_OK)
        status = cli_print_loop_graph(found->profile, loops.loops, found->path, &found->sources,
                                      hl_reader_flaw(trace->reader), err);
    hl_loop_profile_free(&loops);
    return status;
}

static hl_status report(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(cli_profile_trace(trace, &found->profile, err));
    HL_TRY(hl_find_path(found->profile, asked->id, &found->path, err));
    found->sources = (hl_sources){.symbols = trace->symbols, .folder = asked->source_folder};
    HL_TRY(asked->dot ? draw(trace, found, err) : list(trace, asked, found, err));
    cli_warn_of_sources(&found->sources);
    return HL_OK;
}

static hl_status show(const char *path, const request *asked, hl_error *err)
{
    cli_trace trace;
    findings found = {0};
    hl_status status = cli_trace_open(&trace, path, &asked->window, err);
    if (status == HL_OK)
        status = report(&trace, asked, &found, err);
    free(found.listing.rows.items);
    hl_sources_free(&found.sources);
    hl_profile_free(found.profile);
    return cli_trace_close(&trace, status);
}

static hl_status parse(cli_call *call, request *asked, hl_error *err)
{
    const cli_option options[] = {
        {"dot", NULL, "draw the path's loop and its hottest paths, for Graphviz", cli_take_flag,
         &asked->dot, 0},
        CLI_SOURCE_OPTION(&asked->source_folder),
        CLI_WINDOW_OPTIONS(&asked->window),
        CLI_FORMAT_OPTIONS(&asked->format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (asked->dot && asked->format != CLI_TEXT)
        return hl_misuse(err, "choose one of --dot, --json and --csv");
    HL_TRY(cli_check_source_folder(asked->source_folder, err));
    return hl_id_prefix_parse(call->operands[1], &asked->id, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {0};
    hl_status status = parse(call, &asked, err);
    if (status == HL_OK)
        status = show(call->operands[0], &asked, err);
    return status;
}

const cli_command cli_show_command = {
    .name = "show",
    .summary = "follow one path through the source, or draw its loop",
    .operands = "TRACE PATH",
    .about =
        "PATH is an id from 'hotloop profile', or the start of one. Each branch is marked taken\n"
        "or not. Without debug information, the path is shown by its addresses.",
    .example = "hotloop show gzip.hlt 2867e0d1\n"
               "  hotloop show gzip.hlt 2867e0d1 --dot | dot -Tsvg -o loop.svg",
    .operand_count = 2,
    .run = run,
};
