/* hotloop info: says what a run holds. It reads every chunk, so it also checks the files. */
#include <assert.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/trace.h"

static hl_status add_to_counts(void *counts, const hl_batch *batch, hl_error *err)
{
    return hl_trace_counts_add(counts, batch, err);
}

/* One row, which ends with a column for each kind of branch, and the number of processes. */
static void print_csv(json_t *document)
{
    hl_columns columns;
    hl_fields_columns(&columns, &hl_trace_info_fields, HL_IN_CSV, 0, NULL);
    assert(columns.count + HL_KIND_COUNT < HL_MOST_COLUMNS);
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        columns.items[columns.count++].key = hl_kind_name(kind);
    columns.items[columns.count++].key = "processes";
    json_object_set_new(document, "processes",
                        hl_json_count(json_array_size(json_object_get(document, "processes"))));
    json_object_update(document, json_object_get(document, "kinds"));
    json_t *rows = json_pack("[O]", document);
    cli_print_csv(rows, columns.items);
    json_decref(rows);
}

/* A string, or an array of them with spaces between; nothing if there is none. */
static void print_field(const json_t *document, const char *key)
{
    const json_t *value = json_object_get(document, key);
    size_t words = json_is_string(value) ? 1 : json_array_size(value);
    for (size_t i = 0; i < words; i++) {
        printf("%-*s", i ? 1 : 14, i ? "" : key);
        cli_put_safely(json_string_value(json_is_array(value) ? json_array_get(value, i) : value),
                       stdout);
    }
    fputs(words ? "\n" : "", stdout);
}

/* `stored` is the branches that the files hold, whatever the window. */
static void print_counts(const json_t *document, uint64_t stored)
{
    uint64_t bytes = hl_json_count_at(document, "bytes");
    printf("%-14s%s bytes", "size", hl_grouped(bytes).text);
    if (stored)
        printf(", %.2f bits per branch", 8 * (double)bytes / (double)stored);
    printf("\n%-14s%s\n", "instructions",
           hl_grouped(hl_json_count_at(document, "instructions")).text);
    hl_digits branches = hl_grouped(hl_json_count_at(document, "branches"));
    printf("%-14s%s\n", "branches", branches.text);
    const json_t *kinds = json_object_get(document, "kinds");
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        printf("  %-12s%*s\n", hl_kind_name(kind), (int)strlen(branches.text),
               hl_grouped(hl_json_count_at(kinds, hl_kind_name(kind))).text);
    if (hl_json_count_at(document, "gaps"))
        printf("%-14s%s\n", "gaps", hl_grouped(hl_json_count_at(document, "gaps")).text);
}

static void print_text(const cli_run *whole, const json_t *document, uint64_t stored)
{
    static const char *const fields[] = {"command", "architecture", "source", "ending"};
    for (size_t i = 0; i < HL_LENGTH(fields); i++)
        print_field(document, fields[i]);
    const char *flaw = cli_run_flaw(whole);
    printf("%-14s%s", "complete", flaw ? "no, incomplete: " : "yes");
    cli_put_safely(flaw ? flaw : "", stdout);
    putchar('\n');
    print_counts(document, stored);

    putchar('\n');
    if (whole->chosen.count > 1) {
        cli_print_rows(json_object_get(document, "processes"), &hl_process_info_fields, 0);
        puts("\n--process N lists the threads and modules of one.");
        return;
    }
    cli_print_rows(json_object_get(document, "per_thread"), &hl_thread_count_fields, 0);
    if (!json_array_size(json_object_get(document, "modules")))
        return;
    putchar('\n');
    cli_print_rows(json_object_get(document, "modules"), &hl_module_fields, 0);
}

static hl_status describe_process(cli_run *whole, const hl_run_file **process, json_t *infos,
                                  uint64_t *stored, hl_error *err)
{
    cli_trace trace;
    hl_trace_counts counts = {0};
    const hl_program alone = {.processes = {.items = process, .count = 1}};
    hl_status status = cli_run_open_program(whole, &alone, &trace, err);
    if (status == HL_OK)
        status = cli_trace_read(&trace, add_to_counts, &counts, err);
    if (status == HL_OK)
        status = hl_trace_counts_finish(&counts, trace.reader, &trace.window, err);
    if (status == HL_OK) {
        json_array_append_new(infos, hl_json_trace_info(trace.path, trace.reader, &counts));
        *stored += hl_reader_length(trace.reader).branches;
    }
    hl_trace_counts_free(&counts);
    return cli_trace_release(&trace, status);
}

static hl_status report(cli_run *whole, json_t *infos, cli_format format, hl_error *err)
{
    uint64_t stored = 0;
    for (size_t i = 0; i < whole->chosen.count; i++)
        HL_TRY(describe_process(whole, &whole->chosen.items[i], infos, &stored, err));
    json_t *document = hl_json_run_info(whole->path, cli_run_flaw(whole), &whole->chosen, infos);
    if (!document)
        return hl_fail_memory(err);
    if (format == CLI_JSON)
        cli_print_json(document);
    else if (format == CLI_CSV)
        print_csv(document);
    else
        print_text(whole, document, stored);
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_window window = {0};
    cli_format format = CLI_TEXT;
    const cli_option options[] = {CLI_WINDOW_OPTIONS(&window), CLI_FORMAT_OPTIONS(&format), {0}};
    HL_TRY(cli_parse(call, options, err));
    cli_run whole;
    json_t *results = json_array();
    hl_status status = cli_run_open(&whole, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&whole, results, format, err);
    json_decref(results);
    return cli_run_close(&whole, status);
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "say what a trace holds",
    .operands = "TRACE",
    .about = "Prints the command, the counts of instructions and branches, and the threads and\n"
             "modules, or a run's processes. It reads the whole window, so it also finds any\n"
             "damage there.",
    .example = "hotloop info gzip.hlt --json",
    .operand_count = 1,
    .run = run,
};
