/* hotloop info: says what a trace holds. It reads every chunk, so it also checks the file. */
#include <assert.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/report/trace.h"

static hl_status add_to_counts(void *counts, const hl_batch *batch, hl_error *err)
{
    return hl_trace_counts_add(counts, batch, err);
}

/* One row, which ends with a column for each kind of branch. */
static void print_csv(json_t *document)
{
    hl_columns columns;
    hl_fields_columns(&columns, &hl_trace_info_fields, HL_IN_CSV, 0, NULL);
    assert(columns.count + HL_KIND_COUNT <= HL_MOST_COLUMNS);
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        columns.items[columns.count++].key = hl_kind_name(kind);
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

static void print_counts(const cli_trace *trace, const json_t *document,
                         const hl_trace_counts *counts)
{
    uint64_t bytes = (uint64_t)json_integer_value(json_object_get(document, "bytes"));
    uint64_t stored = hl_reader_length(trace->reader).branches;
    printf("%-14s%s bytes", "size", hl_grouped(bytes).text);
    if (stored)
        printf(", %.2f bits per branch", 8 * (double)bytes / (double)stored);
    printf("\n%-14s%s\n", "instructions", hl_grouped(counts->total.insns).text);
    printf("%-14s%s\n", "branches", hl_grouped(counts->total.branches).text);
    int width = (int)strlen(hl_grouped(counts->total.branches).text);
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        printf("  %-12s%*s\n", hl_kind_name(kind), width, hl_grouped(counts->kinds[kind]).text);
    if (counts->gaps)
        printf("%-14s%s\n", "gaps", hl_grouped(counts->gaps).text);
}

static void print_text(const cli_trace *trace, const json_t *document,
                       const hl_trace_counts *counts)
{
    static const char *const fields[] = {"command", "architecture", "source", "ending"};
    for (size_t i = 0; i < HL_LENGTH(fields); i++)
        print_field(document, fields[i]);
    const char *flaw = hl_reader_flaw(trace->reader);
    printf("%-14s%s%s\n", "complete", flaw ? "no, incomplete: " : "yes", flaw ? flaw : "");
    print_counts(trace, document, counts);

    putchar('\n');
    cli_print_rows(json_object_get(document, "per_thread"), &hl_thread_count_fields, 0);
    if (!json_array_size(json_object_get(document, "modules")))
        return;
    putchar('\n');
    cli_print_rows(json_object_get(document, "modules"), &hl_module_fields, 0);
}

static hl_status report(cli_trace *trace, hl_trace_counts *counts, cli_format format, hl_error *err)
{
    HL_TRY(cli_trace_read(trace, add_to_counts, counts, err));
    HL_TRY(hl_trace_counts_finish(counts, trace->reader, &trace->window, err));
    json_t *document = hl_json_trace_info(trace->path, trace->reader, counts);
    if (format == CLI_JSON)
        cli_print_json(document);
    else if (format == CLI_CSV)
        print_csv(document);
    else
        print_text(trace, document, counts);
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_window window = {0};
    cli_format format = CLI_TEXT;
    const cli_option options[] = {CLI_WINDOW_OPTIONS(&window), CLI_FORMAT_OPTIONS(&format), {0}};
    HL_TRY(cli_parse(call, options, err));
    cli_trace trace;
    hl_trace_counts counts = {0};
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&trace, &counts, format, err);
    hl_trace_counts_free(&counts);
    return cli_trace_close(&trace, status);
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "say what a trace holds",
    .operands = "TRACE",
    .about = "Prints the command, the counts of instructions and branches, the threads and the\n"
             "modules. It reads the whole window, so it also finds any damage there.",
    .example = "hotloop info gzip.hlt --json",
    .operand_count = 1,
    .run = run,
};
