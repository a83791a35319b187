/* hotloop heap: shows how much each thread and each line allocated. */
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/thread_command.h"

static hl_digits count_at(const json_t *heap, const char *key)
{
    return hl_grouped((uint64_t)json_integer_value(json_object_get(heap, key)));
}

static void print_sites(const json_t *result, json_t *rows, bool asked)
{
    const json_t *heap = json_object_get(result, "heap");
    (void)asked;
    if (!json_array_size(rows)) {
        puts("\nNo allocation was seen.");
        return;
    }
    printf("\n%s bytes in %s allocations; at most %s in use, and %s at the end.\n\n",
           count_at(heap, "bytes").text, count_at(heap, "allocations").text,
           count_at(heap, "peak_bytes").text, count_at(heap, "live_bytes").text);
    cli_print_rows(rows, &hl_heap_site_fields, 0);
    cli_print_rest(rows, json_object_get(heap, "distinct_sites"));
}

static void print_threads(const json_t *result, json_t *rows, bool asked)
{
    (void)result;
    if (asked || json_array_size(rows)) {
        putchar('\n');
        json_t *shown = asked ? json_incref(rows) : cli_heaviest_threads(rows, "bytes");
        cli_print_rows(shown, &hl_heap_thread_fields, 0);
        cli_print_other_threads(shown, rows);
        json_decref(shown);
    }
}

static hl_status run(cli_call *call, hl_error *err)
{
    static const cli_thread_table tables[] = {
        {"sites", "heap.sites", &hl_heap_site_fields, print_sites, NULL},
        {"threads", "heap.threads", &hl_heap_thread_fields, print_threads, NULL},
        {0},
    };
    static hl_json_part *const parts[] = {hl_json_add_heap, NULL};
    static const cli_thread_command command = {
        .unaffected_by = HL_BLIND_SCHEDULER | HL_BLIND_FUTEX | HL_BLIND_OPENMP | HL_BLIND_MPI,
        .parts = parts,
        .tables = tables,
        .table_help = "print only sites or threads",
    };
    return cli_thread_command_run(call, &command, err);
}

const cli_command cli_heap_command = {
    .name = "heap",
    .summary = "show how much each thread and each line allocated",
    .operands = "FILE...",
    .about =
        "Reads what 'threads' or 'record --sync' collected. A block belongs to the thread that\n"
        "allocated it, whichever freed it.",
    .example = "hotloop heap server.hle --thread 2",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
