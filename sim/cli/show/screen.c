/* A summary, and then the listing. Each of its cells is blank where it has nothing to say. */
#include "sim/cli/show/screen.h"

#include <string.h>

#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/loops.h"

enum {
    MAX_INDENT = 8, /* levels of inlining */
    TAB_WIDTH = 4,
    TEXT_SIZE = 200,
    SHOWN_OUTCOMES = 60,
};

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

static void blank(json_t *row, const char *key)
{
    json_object_set_new(row, key, json_string(""));
}

static json_t *target_cell(const json_t *row, const hl_listing_row *listed,
                           const hl_listing *listing)
{
    if (listed->inner)
        return json_sprintf("%.1f trips", (double)listed->inner->trips.total /
                                              (double)hl_most(listed->inner->trips.entries, 1));
    if (cli_text_at(row, "callee"))
        return json_string(cli_text_at(row, "callee"));
    if (!listed->has_branch || listed->branch.kind == HL_NOT_TAKEN || !listed->branch.next)
        return json_string("");
    return hl_json_address(
        hl_symbols_place(listing->sources->symbols, listed->branch.next, listing->time).offset);
}

static void add_branch_cells(json_t *row, const hl_listing_row *listed, const hl_listing *listing)
{
    hl_kind kind = listed->branch.kind;
    if (!listed->has_branch)
        json_object_set_new(row, "kind", json_string(listed->inner ? "loop" : ""));
    else if (kind == HL_NOT_TAKEN)
        json_object_set_new(row, "kind", json_string("not taken"));
    if (!listed->has_branch || !listed->went_this_way || kind == HL_JUMP || kind == HL_CALL)
        blank(row, "bias");
    if (!listed->has_branch)
        blank(row, "runs");
    if (!listed->predictions)
        blank(row, "missed");
    else if (json_is_true(json_object_get(row, "hard_to_predict")))
        json_object_set_new(row, "missed",
                            json_sprintf("! %.1f%%", 100 * cli_number_at(row, "missed")));
    json_object_set_new(row, "next", target_cell(row, listed, listing));
}

/* As in `objdump -S`, instructions stand under their source line. */
static void add_source_cells(json_t *row, const hl_listing_row *listed, bool among_instructions)
{
    bool has_line = listed->source.file && listed->source.line;
    json_object_set_new(row, "frame", frame_cell(listed));
    json_object_set_new(
        row, "where",
        has_line && !listed->instruction
            ? json_sprintf("%s:%u", basename(cli_text_at(row, "file")), listed->source.line)
            : json_string(""));
    json_object_set_new(row, "text", legible(cli_text_at(row, "text")));
    json_object_set(row, "code", json_object_get(row, "text"));
    if (listed->instruction) {
        json_object_set_new(row, "code", legible(cli_text_at(row, "instruction")));
        if (listed->source.file)
            blank(row, "frame");
    } else if (among_instructions && has_line && !listed->has_branch && !listed->inner) {
        blank(row, "offset");
    }
}

static void print_listing(json_t *rows, const hl_listing *listing, unsigned variant)
{
    bool has_instructions = listing->instructions.count;
    for (size_t i = 0; i < listing->rows.count; i++) {
        json_t *row = json_array_get(rows, i);
        variant |= cli_text_at(row, "file") ? HL_WITH_LINES : 0;
        variant |= listing->rows.items[i].predictions ? HL_WITH_MISSES : 0;
        variant |= has_instructions           ? HL_WITH_INSTRUCTIONS
                   : cli_text_at(row, "text") ? HL_WITH_TEXT
                                              : 0;
        add_source_cells(row, &listing->rows.items[i], has_instructions);
        add_branch_cells(row, &listing->rows.items[i], listing);
    }
    putchar('\n');
    cli_print_rows(rows, &hl_listing_row_fields, variant);
}

static uint64_t count_at(const json_t *row, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(row, key));
}

static bool flag_at(const json_t *row, const char *key)
{
    return json_is_true(json_object_get(row, key));
}

static void put_place(const json_t *row)
{
    fputs(" in ", stdout);
    cli_put_name(cli_text_at(row, "label"), stdout);
    fputs(" at ", stdout);
    cli_put_safely(cli_text_at(row, "where"), stdout);
    putchar('\n');
}

static void print_path(const json_t *path)
{
    printf("Path %s", cli_text_at(path, "id"));
    put_place(path);
    printf("It ran %s, for %s, and %s.\n", hl_counted(count_at(path, "count"), "time").text,
           hl_counted(count_at(path, "instructions"), "instruction").text,
           flag_at(path, "closed") ? "returns to its own head" : "ends at another head");
}

static void print_iteration(const json_t *iteration, const json_t *loop)
{
    printf("Iteration %s of loop %s", cli_text_at(iteration, "id"), cli_text_at(loop, "head"));
    put_place(loop);
    printf("It ran %s%s: %.1f%% of the loop's %s.\n", flag_at(loop, "estimated") ? "at least " : "",
           hl_counted(count_at(iteration, "count"), "time").text,
           100 * cli_number_at(iteration, "share"),
           hl_counted(count_at(loop, "trips"), "trip").text);
}

static void print_figures(const json_t *loop)
{
    printf("It made %s in %s: %.1f on average, and from %s to %s.\n",
           hl_counted(count_at(loop, "trips"), "trip").text,
           hl_counted(count_at(loop, "entries"), "entry").text, cli_number_at(loop, "mean_trips"),
           hl_grouped(count_at(loop, "min_trips")).text,
           hl_grouped(count_at(loop, "max_trips")).text);
    printf("It holds %.1f%% of the instructions, and %.1f%% with its inner loops and calls.\n",
           100 * cli_number_at(loop, "share"), 100 * cli_number_at(loop, "inclusive_share"));
    if (count_at(loop, "headers") > 1)
        printf("It is irreducible: it is entered at %s.\n",
               hl_counted(count_at(loop, "headers"), "block").text);
    const char *own = flag_at(loop, "estimated") ? "~" : "";
    const char *all = flag_at(loop, "with_calls_estimated") ? "~" : "";
    printf("It has %s%s: top 1 %s%.1f%%, top 2 %s%.1f%%, entropy %s%.1f bits.\n", own,
           hl_counted(count_at(loop, "distinct_iterations"), "distinct iteration").text, own,
           100 * cli_number_at(loop, "top_one"), own, 100 * cli_number_at(loop, "top_two"), own,
           cli_number_at(loop, "entropy"));
    printf("Through its calls: top 1 %s%.1f%%, top 2 %s%.1f%%, entropy %s%.1f bits.\n", all,
           100 * cli_number_at(loop, "top_one_with_calls"), all,
           100 * cli_number_at(loop, "top_two_with_calls"), all,
           cli_number_at(loop, "entropy_with_calls"));
}

static void print_predictions(const json_t *loop)
{
    if (json_is_null(json_object_get(loop, "predicted_from_1")))
        return;
    uint64_t estimated_from = count_at(loop, "predicted_estimated_from");
    fputs("The next is predicted from the last 1, 2, 4 and 8:", stdout);
    for (unsigned history = 1; history <= 8; history *= 2) {
        char key[32];
        snprintf(key, sizeof key, "predicted_from_%u", history);
        printf(" %s%.1f%%%s", estimated_from && estimated_from <= history ? "~" : "",
               100 * cli_number_at(loop, key), history < 8 ? "," : ".\n");
    }
}

static void print_unrolling(const json_t *signs)
{
    if (cli_text_at(signs, "vector_instruction")) {
        printf("It computes on vectors (%s), so these are the machine's trips:\n"
               "each may do the work of several of the source's.\n",
               cli_text_at(signs, "vector_instruction"));
    } else if (cli_text_at(signs, "copied")) {
        fputs("The code of ", stdout);
        cli_put_safely(cli_text_at(signs, "copied"), stdout);
        printf(" comes %s in one iteration: this loop, or one inside it, was unrolled.\n"
               "So these are the machine's trips, and the source may make more.\n",
               hl_counted(count_at(signs, "copies"), "time").text);
    }
}

static void print_nest(json_t *nest, const json_t *loop)
{
    if (json_array_size(nest) < 2)
        return;
    for (size_t i = 0; i < json_array_size(nest); i++) {
        json_t *row = json_array_get(nest, i);
        bool is_this = json_equal(json_object_get(row, "head"), json_object_get(loop, "head"));
        int indent = 2 * (int)hl_least(count_at(row, "depth") - 1, MAX_INDENT);
        json_object_set_new(row, "head",
                            json_sprintf("%*s%s%s", indent, "", cli_text_at(row, "head"),
                                         is_this ? " (this)" : ""));
    }
    putchar('\n');
    cli_print_layout(nest, &hl_loop_fields,
                     "head as nest, share, inclusive_share as inclusive, entries, "
                     "mean_trips as trips, where as at");
}

static void print_commonest(json_t *iterations)
{
    if (!json_array_size(iterations))
        return;
    for (size_t i = 0; i < json_array_size(iterations); i++) {
        json_t *row = json_array_get(iterations, i);
        const char *text = cli_text_at(row, "outcomes");
        if (text)
            json_object_set_new(row, "outcomes",
                                json_sprintf("%.*s%s", SHOWN_OUTCOMES, *text ? text : "-",
                                             strlen(text) > SHOWN_OUTCOMES ? "..." : ""));
    }
    putchar('\n');
    cli_print_rows(iterations, &hl_iteration_fields, 0);
}

static void print_loop(json_t *document, const json_t *loop)
{
    printf("Loop %s", cli_text_at(loop, "head"));
    put_place(loop);
    print_figures(loop);
    print_predictions(loop);
    print_unrolling(json_object_get(document, "unrolling"));
    print_nest(json_object_get(document, "nest"), loop);
    print_commonest(json_object_get(document, "iterations"));
}

void show_print_screen(json_t *document, const hl_listing *listing)
{
    const json_t *path = json_object_get(document, "path");
    const json_t *iteration = json_object_get(document, "iteration");
    const json_t *loop = json_object_get(document, "loop");
    if (path)
        print_path(path);
    else if (iteration)
        print_iteration(iteration, loop);
    else
        print_loop(document, loop);
    print_listing(json_object_get(document, "rows"), listing, path || iteration ? 0 : HL_WITH_RUNS);
    printf("\nbias: how often the branch goes this way%s; └ inlined at the line above\n",
           path ? ", over all paths" : "");
    puts("missed: how often a gshare predictor is wrong about it; ! hard to predict");
    if (!path && !iteration)
        puts("runs: how often the branch ran. To follow one iteration: hotloop show TRACE "
             "--iteration ID");
}
