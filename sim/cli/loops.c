/* hotloop loops: lists loops with their trip counts, and how alike their iterations are. */
#include <math.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/loops.h"

typedef struct request {
    uint64_t top;
    bool histograms;
    hl_code_filter filter;
    cli_format format;
} request;

static hl_status take_batch(void *profile, const hl_batch *batch, hl_error *err)
{
    return hl_loop_profile_add(profile, batch, err);
}

static uint64_t count_of(const json_t *row, const char *key)
{
    return (uint64_t)json_number_value(json_object_get(row, key));
}

/* A bucket with its loop's place, and the cells that only the screen has. */
static json_t *bucket_row(const json_t *loop, json_t *bucket)
{
    static const char bar[] = "########################################";
    uint64_t from = count_of(bucket, "from");
    uint64_t to = count_of(bucket, "to");
    double share = (double)count_of(bucket, "entries") / (double)count_of(loop, "entries");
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

static void print_histogram(const json_t *loop)
{
    putchar('\n');
    cli_put_safely(cli_text_at(loop, "label"), stdout);
    fputs(" at ", stdout);
    cli_put_safely(cli_text_at(loop, "where"), stdout);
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

static void print_text(const json_t *document, json_t *rows, const request *asked)
{
    printf("Whole iterations of %s hold %.1f%% of the %s.\n",
           hl_counted(count_of(document, "distinct_loops"), "loop").text,
           100 * cli_number_at(document, "coverage"),
           hl_counted(count_of(document, "instructions"), "instruction").text);
    cli_note_waiting(document, rows);
    if (!json_array_size(rows))
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        round_long_mean(json_array_get(rows, i));
    putchar('\n');
    cli_print_rows(rows, &hl_loop_fields, 0);
    puts("\ninclusive: with inner loops and calls; trips: mean per entry; top 1, top 2: share of "
         "the\n"
         "commonest iterations; entropy: bits per iteration; repeat: same as the iteration before");
    for (size_t i = 0; asked->histograms && i < json_array_size(rows); i++)
        print_histogram(json_array_get(rows, i));
}

static void print_buckets_as_csv(const json_t *document, const json_t *loops)
{
    json_t *buckets = json_array();
    for (size_t i = 0; i < json_array_size(loops); i++)
        add_bucket_rows(buckets, json_array_get(loops, i));
    cli_print_result(CLI_CSV, document, buckets, &hl_trip_bucket_fields);
    json_decref(buckets);
}

static hl_status report(cli_trace *trace, const request *asked, hl_loop_profile *found,
                        hl_error *err)
{
    HL_TRY(hl_loop_profile_start(found, err));
    HL_TRY(cli_trace_read(trace, take_batch, found, err));
    HL_TRY(hl_loop_profile_finish(found, trace->reader, &trace->window, err));
    json_t *document =
        cli_trace_result(trace, hl_json_loops(found, &asked->filter, asked->top, trace->symbols));
    json_t *rows = json_object_get(document, "loops");
    if (asked->format == CLI_CSV && asked->histograms) {
        print_buckets_as_csv(document, rows);
    } else if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, rows, &hl_loop_fields);
    } else {
        cli_trace_print_flaw(trace);
        print_text(document, rows, asked);
    }
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 20};
    cli_window window = {0};
    const cli_option options[] = {
        {"top", "N", "how many loops to list; 20 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"histograms", NULL, "show each loop's trip counts", cli_take_flag, &asked.histograms, 0},
        CLI_FILTER_OPTIONS(&asked.filter),
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    cli_trace trace;
    hl_loop_profile found = {0};
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&trace, &asked, &found, err);
    hl_loop_profile_free(&found);
    return cli_trace_close(&trace, status);
}

const cli_command cli_loops_command = {
    .name = "loops",
    .summary = "list loops, their trip counts, and how alike their iterations are",
    .operands = "TRACE",
    .about = "An iteration is a walk from a loop's head back to that head, within one call frame,\n"
             "with the iterations of inner loops cut out. Loops are ranked by their instructions.",
    .example = "hotloop loops gzip.hlt --top 5 --histograms",
    .operand_count = 1,
    .run = run,
};
