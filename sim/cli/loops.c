/* hotloop loops: lists loops with their trip counts, and how alike their iterations are. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "common/utf8.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/hard_branches.h"
#include "sim/report/loops.h"
#include "sim/report/short_names.h"

enum {
    FEW_BRANCHES = 5 /* that are listed without --branches */
};

typedef struct request {
    uint64_t top;
    bool histograms, branches;
    hl_code_filter filter;
    cli_format format;
} request;

static void show_progress(void *context, double done)
{
    (void)context;
    cli_progress("reading: %.0f%%", 100 * done);
}

/* A bucket with its loop's place, and the cells that only the screen has. */
static json_t *bucket_row(const json_t *loop, json_t *bucket)
{
    static const char bar[] = "########################################";
    uint64_t from = hl_json_count_at(bucket, "from");
    uint64_t to = hl_json_count_at(bucket, "to");
    double share =
        (double)hl_json_count_at(bucket, "entries") / (double)hl_json_count_at(loop, "entries");
    json_t *row = json_copy((json_t *)loop);
    json_object_update(row, bucket);
    json_object_set_new(row, "trips",
                        json_sprintf("%s%s%s", hl_grouped(from).text, from < to ? " to " : "",
                                     from < to ? hl_grouped(to).text : ""));
    json_object_set_new(row, "share", json_real(share));
    json_object_set_new(row, "bar", json_stringn(bar, (size_t)lround(share * (sizeof bar - 1))));
    return row;
}

static json_t *add_bucket_rows(json_t *rows, const json_t *loop)
{
    const json_t *buckets = json_object_get(loop, "histogram");
    for (size_t i = 0; i < json_array_size(buckets); i++)
        json_array_append_new(rows, bucket_row(loop, json_array_get(buckets, i)));
    return rows;
}

static void print_histogram(const json_t *loop, unsigned screen)
{
    putchar('\n');
    cli_put_safely(cli_text_at(loop, "label"), stdout);
    fputs(" at ", stdout);
    cli_put_safely(cli_text_at(loop, "where"), stdout);
    if (screen && cli_text_at(loop, "program")) {
        fputs(" in ", stdout);
        cli_put_safely(cli_text_at(loop, "program"), stdout);
    }
    putchar('\n');
    json_t *rows = add_bucket_rows(json_array(), loop);
    cli_print_rows(rows, &hl_trip_bucket_fields, 0);
    json_decref(rows);
}

/* 732,312 is easier to read than 732312.0. */
static void round_long_mean(json_t *row)
{
    double mean = cli_number_at(row, "mean_trips");
    if (mean >= 1000)
        json_object_set_new(row, "mean_trips", hl_json_count((uint64_t)llround(mean)));
}

/* Marks the figures of a row that are estimates, and says whether there are any. */
static bool mark_estimates(json_t *row)
{
    static const struct {
        const char *key, *flag;
        double history;
    } figures[] = {
        {"top_one", "estimated", 1},
        {"top_two", "estimated", 1},
        {"entropy", "estimated", 1},
        {"top_one_with_calls", "with_calls_estimated", 1},
        {"top_two_with_calls", "with_calls_estimated", 1},
        {"entropy_with_calls", "with_calls_estimated", 1},
        {"predicted_from_1", "predicted_estimated_from", 1},
        {"predicted_from_2", "predicted_estimated_from", 2},
        {"predicted_from_4", "predicted_estimated_from", 4},
        {"predicted_from_8", "predicted_estimated_from", 8},
    };
    bool any = false;
    for (size_t i = 0; i < HL_LENGTH(figures); i++) {
        const json_t *flag = json_object_get(row, figures[i].flag);
        if (!json_is_true(flag) &&
            !(json_is_number(flag) && json_number_value(flag) <= figures[i].history))
            continue;
        double value = cli_number_at(row, figures[i].key);
        bool is_share = hl_fields_find(&hl_loop_fields, figures[i].key)->type == HL_FIELD_SHARE;
        json_object_set_new(row, figures[i].key,
                            is_share ? json_sprintf("~%.1f%%", 100 * value)
                                     : json_sprintf("~%.1f", value));
        any = true;
    }
    return any;
}

static hl_phrase squeezed(const char *name, size_t room)
{
    hl_phrase phrase;
    char *copy = strdup(name);
    if (copy)
        hl_name_squeeze(copy, room);
    snprintf(phrase.text, sizeof phrase.text, "%s", copy ? copy : name);
    phrase.text[hl_utf8_prefix(phrase.text, room + 1)] = '\0';
    free(copy);
    return phrase;
}

/* The function whose line names the loop may itself be inlined. */
static void draw_name(json_t *row)
{
    const char *label = cli_text_at(row, "label"), *source = cli_text_at(row, "source_function");
    size_t half = (CLI_WIDEST_CELL - strlen(" in ")) / 2;
    if (strcmp(source, label) == 0 || json_is_true(json_object_get(row, "waiting"))) {
        json_object_set_new(row, "drawing", hl_json_text(squeezed(label, CLI_WIDEST_CELL).text));
        return;
    }
    hl_phrase inner = squeezed(source, half + hl_excess(half, strlen(label)));
    hl_phrase outer = squeezed(label, half + hl_excess(half, strlen(inner.text)));
    json_object_set_new(row, "drawing",
                        hl_json_owned_text(hl_text_format("%s in %s", inner.text, outer.text)));
}

static void add_inlined_row(json_t *rows, const hl_column *columns, const json_t *call,
                            const char *lead)
{
    json_t *row = hl_json_new_row(rows);
    for (; columns->key; columns++)
        json_object_set_new(row, columns->key, json_string(""));
    hl_phrase name = squeezed(cli_text_at(call, "function"), CLI_WIDEST_CELL - hl_utf8_width(lead));
    json_object_set_new(row, "drawing",
                        hl_json_owned_text(hl_text_format("%s%s", lead, name.text)));
    json_object_set(row, "where", json_object_get(call, "where"));
}

/* The first table has, under each loop, the first and the last call inlined below its line. */
static void print_table(const json_t *loops, unsigned variant)
{
    hl_columns columns;
    hl_fields_columns(&columns, &hl_loop_fields, HL_ON_SCREEN, variant, NULL);
    for (hl_column *column = columns.items; column->key; column++)
        if (strcmp(column->key, "label") == 0)
            column->key = "drawing";
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(loops); i++) {
        const json_t *calls = json_object_get(json_array_get(loops, i), "inlined");
        size_t count = variant & HL_LOOP_SCREEN_MAIN ? json_array_size(calls) : 0;
        json_array_append(rows, json_array_get(loops, i));
        if (count > 0)
            add_inlined_row(rows, columns.items, json_array_get(calls, 0), "└ ");
        if (count > 1)
            add_inlined_row(rows, columns.items, json_array_get(calls, count - 1),
                            count > 2 ? "    └ " : "  └ ");
    }
    cli_print_table(rows, columns.items);
    json_decref(rows);
}

static void mark_sampled(json_t *row)
{
    if (!json_is_true(json_object_get(row, "estimated")))
        return;
    json_object_set_new(row, "share", json_sprintf("~%.1f%%", 100 * cli_number_at(row, "share")));
    json_object_set_new(row, "missed", json_sprintf("~%.1f%%", 100 * cli_number_at(row, "missed")));
    json_object_set_new(
        row, "mispredictions",
        json_sprintf("~%s", hl_grouped(hl_json_count_at(row, "mispredictions")).text));
}

static void print_hard_branches(const json_t *document, unsigned screen)
{
    json_t *rows = json_object_get(document, "hard_branches");
    bool is_estimate = json_is_true(json_object_get(document, "mispredictions_estimated"));
    printf("\nA gshare predictor misses %s%s of %s%s\n", is_estimate ? "about " : "",
           hl_grouped(hl_json_count_at(document, "mispredictions")).text,
           hl_counted(hl_json_count_at(document, "predicted_branches"), "branch").text,
           json_array_size(rows) ? ". These are hard to predict:\n" : ".");
    if (!json_array_size(rows))
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        mark_sampled(json_array_get(rows, i));
    cli_print_rows(rows, &hl_hard_branch_fields, screen);
    puts(
        "\nshare: of all mispredictions; missed: of the branch's runs; taken: - if it is indirect");
    if (is_estimate)
        puts("~: an estimate from a sample, which can be far out; --branches counts every miss");
}

static void print_text(const cli_run *whole, const json_t *document, json_t *rows,
                       const request *asked)
{
    unsigned screen = cli_run_screen(whole);
    cli_run_print_heading(whole);
    printf(screen ? "They ran %s, with %.1f%% of their %s.\n"
                  : "The program ran %s, with %.1f%% of its %s.\n",
           hl_counted(hl_json_count_at(document, "distinct_loops"), "loop").text,
           100 * cli_number_at(document, "coverage"),
           hl_counted(hl_json_count_at(document, "instructions"), "instruction").text);
    hl_json_shorten_names(rows);
    cli_note_waiting(document, rows);
    if (!json_array_size(rows)) {
        print_hard_branches(document, screen);
        return;
    }
    bool has_estimates = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        draw_name(json_array_get(rows, i));
        round_long_mean(json_array_get(rows, i));
        has_estimates |= mark_estimates(json_array_get(rows, i));
    }
    putchar('\n');
    print_table(rows, HL_LOOP_SCREEN_MAIN | screen);
    puts("\ninclusive: with inner loops and calls; trips: mean per entry; top 1, top 2: share of "
         "the\n"
         "commonest iterations; entropy: bits per iteration; repeat: same as the iteration before\n"
         "Trips are the machine's: a loop that was unrolled or vectorised makes fewer than its "
         "source.\n"
         "\nThe same loops through their calls, and how well their next iteration is predicted:\n");
    print_table(rows, HL_LOOP_SCREEN_DETAILS | screen);
    puts("\nown: how much of the loop's work the first table covers; top 1, top 2, entropy: with "
         "the\n"
         "routes inside callees; from N: own iterations predicted from the last N, without calls");
    if (has_estimates)
        puts("~: an estimate, as there were too many different iterations to keep");
    print_hard_branches(document, screen);
    fputs("\nFor a loop's code and its iterations' ids: hotloop show TRACE ", stdout);
    cli_put_safely(cli_text_at(json_array_get(rows, 0), "where"), stdout);
    putchar('\n');
    for (size_t i = 0; asked->histograms && i < json_array_size(rows); i++)
        print_histogram(json_array_get(rows, i), screen);
}

static void print_buckets_as_csv(const json_t *document, const json_t *loops)
{
    json_t *buckets = json_array();
    for (size_t i = 0; i < json_array_size(loops); i++)
        add_bucket_rows(buckets, json_array_get(loops, i));
    cli_print_result(CLI_CSV, document, buckets, &hl_trip_bucket_fields);
    json_decref(buckets);
}

static uint64_t listed_branches(const request *asked)
{
    return asked->branches ? asked->top : hl_json_bound(FEW_BRANCHES, asked->top);
}

static hl_status find_loops(cli_trace *trace, void *context, json_t **result, hl_error *err)
{
    const request *asked = context;
    hl_loop_profile found;
    hl_mispredictions mispredictions = {.may_sample = !asked->branches};
    hl_status status = hl_loop_profile_start(&found, trace->symbols, HL_LOOP_FIGURES, err);
    found.mispredictions = &mispredictions;
    if (status == HL_OK)
        status =
            hl_loop_profile_read(&found, trace->reader, &trace->window, show_progress, NULL, err);
    cli_progress_end();
    if (status == HL_OK) {
        hl_code_filter filter = asked->filter;
        filter.record = NULL; /* its warning speaks of loops */
        *result = hl_json_loops(&found, &asked->filter, asked->top, trace->symbols);
        status = hl_json_add_hard_branches(*result, &found, &filter, listed_branches(asked),
                                           trace->symbols, err);
    }
    hl_mispredictions_free(&mispredictions);
    hl_loop_profile_free(&found);
    return status;
}

static hl_status report(cli_run *whole, request *asked, json_t *results, hl_error *err)
{
    HL_TRY(cli_run_analyse(whole, find_loops, asked, "loops", results, err));
    for (size_t i = 0; i < json_array_size(results); i++)
        hl_json_mark_rows(json_object_get(json_array_get(results, i), "hard_branches"),
                          whole->chosen.programs.items[i].busiest);
    json_t *document = cli_run_result(whole, hl_json_join_loops(results, asked->top));
    hl_json_join_hard_branches(document, results, listed_branches(asked));
    json_t *rows = json_object_get(document, "loops");
    if (asked->format == CLI_CSV && asked->histograms)
        print_buckets_as_csv(document, rows);
    else if (asked->format == CLI_CSV && asked->branches)
        cli_print_result(CLI_CSV, document, json_object_get(document, "hard_branches"),
                         &hl_hard_branch_fields);
    else if (asked->format != CLI_TEXT)
        cli_print_result(asked->format, document, rows, &hl_loop_fields);
    else
        print_text(whole, document, rows, asked);
    cli_warn_of_empty_filter(&asked->filter, "loop");
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 20, .filter.record = &(hl_filter_record){0}};
    cli_window window = {0};
    const cli_option options[] = {
        {"top", "N", "how many loops to list; 20 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"histograms", NULL, "show each loop's trip counts", cli_take_flag, &asked.histograms, 0},
        {"branches", NULL, "count every misprediction, and list as many hard branches as loops",
         cli_take_flag, &asked.branches, 0},
        CLI_FILTER_OPTIONS(&asked.filter),
        CLI_LOOP_OPTION(&asked.filter, "only the loop whose head is at this address"),
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (asked.format == CLI_CSV && asked.histograms && asked.branches)
        return hl_misuse(err, "with --csv, choose one of --histograms and --branches");
    cli_run whole;
    json_t *results = json_array();
    hl_status status = cli_run_open(&whole, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&whole, &asked, results, err);
    json_decref(results);
    return cli_run_close(&whole, status);
}

const cli_command cli_loops_command = {
    .name = "loops",
    .summary = "list loops, their trip counts, and how alike their iterations are",
    .operands = "TRACE",
    .about = "Loops are found in the control-flow graph of the code that ran. An iteration is the\n"
             "route of one trip, with each inner loop as one step. Loops are ranked by their own\n"
             "instructions.",
    .example = "hotloop loops gzip.hlt --top 5 --histograms",
    .operand_count = 1,
    .run = run,
};
