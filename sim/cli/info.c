/* hotloop info: says what a trace holds. It reads every chunk, so it also checks the file. */
#include <string.h>
#include <sys/stat.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/paths/trace_counts.h"

static hl_status add_to_counts(void *counts, const hl_batch *batch, hl_error *err)
{
    return hl_trace_counts_add(counts, batch, err);
}

static json_t *thread_rows(const hl_trace_counts *counts)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < counts->threads.count; i++) {
        const hl_thread_count *thread = &counts->threads.items[i];
        if (thread->exists)
            json_array_append_new(rows,
                                  json_pack("{so so so}", "thread", hl_json_count(i),
                                            "instructions", hl_json_count(thread->length.insns),
                                            "branches", hl_json_count(thread->length.branches)));
    }
    return rows;
}

static json_t *build_id(const hl_file_id *id)
{
    char digits[2 * HL_MAX_FILE_ID + 1] = "";
    for (size_t i = 0; i < id->size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id->bytes[i]);
    return id->kind == HL_ID_BUILD ? json_string(digits) : json_null();
}

static json_t *module_rows(const hl_module_map *map)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < map->modules.count; i++) {
        const hl_module *module = &map->modules.items[i].module;
        json_t *path = hl_json_text(*module->path ? module->path : HL_GENERATED_CODE);
        json_array_append_new(rows, json_pack("{so so so so so}", "path", path, "start",
                                              hl_json_address(module->start), "end",
                                              hl_json_address(module->end), "build_id",
                                              build_id(&module->id), "first_branch",
                                              hl_json_count(map->modules.items[i].times.items[0])));
    }
    return rows;
}

static void describe_origin(json_t *document, const hl_meta *meta)
{
    const hl_origin *origin = &meta->origin;
    json_t *command = json_array();
    for (const char *const *word = origin->command; *word; word++)
        json_array_append_new(command, hl_json_text(*word));
    char ending[128];
    hl_ending_describe(meta->ending, ending, sizeof ending);
    json_object_set_new(document, "command", command);
    json_object_set_new(document, "architecture",
                        hl_json_text(*origin->architecture ? origin->architecture : NULL));
    json_object_set_new(document, "source", hl_json_text(origin->source));
    json_object_set_new(document, "ending", hl_json_text(meta->ended ? ending : NULL));
}

static json_t *describe(const cli_trace *trace, const hl_trace_counts *counts)
{
    json_t *document = cli_trace_document(trace);
    describe_origin(document, hl_reader_meta(trace->reader));
    json_t *kinds = json_object();
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        json_object_set_new(kinds, hl_kind_name(kind), hl_json_count(counts->kinds[kind]));
    json_t *threads = thread_rows(counts);
    struct stat file = {0};
    stat(trace->path, &file);
    json_object_set_new(document, "bytes", json_integer(file.st_size));
    json_object_set_new(document, "instructions", hl_json_count(counts->total.insns));
    json_object_set_new(document, "branches", hl_json_count(counts->total.branches));
    json_object_set_new(document, "threads", hl_json_count(json_array_size(threads)));
    json_object_set_new(document, "gaps", hl_json_count(counts->gaps));
    json_object_set_new(document, "kinds", kinds);
    json_object_set_new(document, "per_thread", threads);
    json_object_set_new(document, "modules", module_rows(&hl_reader_meta(trace->reader)->modules));
    return document;
}

static void print_csv(json_t *document)
{
    static const char *const own[] = {"trace",        "complete", "architecture", "source", "bytes",
                                      "instructions", "branches", "threads",      "gaps"};
    const char *keys[HL_LENGTH(own) + HL_KIND_COUNT + 1] = {0};
    memcpy(keys, own, sizeof own);
    for (hl_kind kind = 0; kind <= HL_TRAP_RET; kind++)
        keys[HL_LENGTH(own) + kind] = hl_kind_name(kind);
    json_object_update(document, json_object_get(document, "kinds"));
    json_t *rows = json_pack("[O]", document);
    cli_print_csv(rows, keys);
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
    cli_print_table(json_object_get(document, "per_thread"),
                    (const cli_column[]){{"thread", NULL, CLI_COUNT},
                                         {"instructions", NULL, CLI_COUNT},
                                         {"branches", NULL, CLI_COUNT},
                                         {0}});
    if (!json_array_size(json_object_get(document, "modules")))
        return;
    putchar('\n');
    cli_print_table(json_object_get(document, "modules"),
                    (const cli_column[]){{"first_branch", "from branch", CLI_COUNT},
                                         {"start", NULL, CLI_WORDS},
                                         {"build_id", "build id", CLI_ID},
                                         {"path", "module", CLI_WORDS},
                                         {0}});
}

static hl_status report(cli_trace *trace, hl_trace_counts *counts, cli_format format, hl_error *err)
{
    HL_TRY(cli_trace_read(trace, add_to_counts, counts, err));
    HL_TRY(hl_trace_counts_finish(counts, trace->reader, &trace->window, err));
    json_t *document = describe(trace, counts);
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
