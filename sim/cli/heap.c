/* hotloop heap: shows how much each thread and each line allocated. */
#include "sim/cli/commands.h"
#include "sim/cli/support/answer.h"
#include "sim/cli/support/terminal.h"

// clang-format off
#define HEAP_KEYS "allocations", "bytes", "peak_bytes", "live_bytes", "complete", NULL
#define HEAP_COLUMNS                                                                               \
    {"bytes", NULL, CLI_COUNT}, {"allocations", NULL, CLI_COUNT},                                  \
    {"peak_bytes", "peak", CLI_COUNT}, {"live_bytes", "at the end", CLI_COUNT}
// clang-format on

static json_t *site_rows(const json_t *result)
{
    return json_incref(json_object_get(json_object_get(result, "heap"), "sites"));
}

static json_t *thread_rows(const json_t *result)
{
    return json_incref(json_object_get(json_object_get(result, "heap"), "threads"));
}

static hl_digits count_at(const json_t *heap, const char *key)
{
    return hl_grouped((uint64_t)json_integer_value(json_object_get(heap, key)));
}

static void print_sites(const json_t *result, json_t *rows, bool asked)
{
    static const cli_column columns[] = {HEAP_COLUMNS, CLI_SITE_COLUMNS, {0}};
    const json_t *heap = json_object_get(result, "heap");
    (void)asked;
    if (!json_array_size(rows)) {
        puts("\nNo allocation was seen.");
        return;
    }
    printf("\n%s bytes in %s allocations; at most %s in use, and %s at the end.\n\n",
           count_at(heap, "bytes").text, count_at(heap, "allocations").text,
           count_at(heap, "peak_bytes").text, count_at(heap, "live_bytes").text);
    cli_print_table(rows, columns);
    cli_print_rest(rows, json_object_get(heap, "distinct_sites"));
}

static void print_threads(const json_t *result, json_t *rows, bool asked)
{
    static const cli_column columns[] = {HEAP_COLUMNS, {"who", NULL, CLI_WORDS}, {0}};
    (void)result;
    if (asked || json_array_size(rows)) {
        putchar('\n');
        cli_print_table(rows, columns);
    }
}

static hl_status run(cli_call *call, hl_error *err)
{
    static const char *const site_keys[] = {CLI_SITE_KEYS, HEAP_KEYS};
    static const char *const thread_keys[] = {CLI_THREAD_KEYS, HEAP_KEYS};
    static const cli_section sections[] = {
        {"sites", site_keys, site_rows, print_sites, NULL},
        {"threads", thread_keys, thread_rows, print_threads, NULL},
        {0},
    };
    static hl_json_answer *const parts[] = {hl_json_add_heap, NULL};
    static const cli_answer answer = {
        .keep = HL_KEEP_HEAP,
        .unaffected_by = HL_BLIND_SCHEDULER | HL_BLIND_FUTEX | HL_BLIND_OPENMP | HL_BLIND_MPI,
        .parts = parts,
        .sections = sections,
        .table_help = "print only sites or threads",
    };
    return cli_answer_run(call, &answer, err);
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
