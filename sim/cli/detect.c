/* hotloop detect: runs the detector on a trace, and scores it against the exact profile. */
#include <inttypes.h>

#include "models/policy/policy.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trial.h"

enum {
    MODEL,
    RTL,
    BOTH
};

static const char *const engines[] = {[MODEL] = "model", [RTL] = "rtl", [BOTH] = "both", NULL};

typedef struct request {
    cli_choice engine;
    hl_config config;
    uint64_t top;
    cli_format format;
} request;

static void print_heading(const hl_config *config, const hl_truth *truth)
{
    printf("%s distinct %spaths ran %s %s. The detector has %s entries in %u way%s, policy %s.\n\n",
           cli_grouped(truth->count).text, config->closed_only ? "closed " : "",
           cli_grouped(truth->total).text,
           config->weight == HL_WEIGHT_COUNT ? "times" : "instructions",
           cli_grouped(config->entries).text, config->ways, config->ways == 1 ? "" : "s",
           hl_policy_at(config->policy)->name);
}

static void print_paths(json_t *rows, const hl_config *config, const hl_trial *trial)
{
    cli_column columns[6 + HL_MAX_ENGINES] = {
        {"share", NULL, CLI_SHARE},
        {config->weight == HL_WEIGHT_COUNT ? "count" : "instructions", "true", CLI_COUNT},
    };
    cli_column *next = &columns[2];
    for (size_t i = 0; i < trial->result_count; i++)
        *next++ = (cli_column){trial->results[i].engine->name, NULL, CLI_COUNT};
    *next++ = (cli_column){"shape", "outcomes", CLI_WORDS};
    *next++ = (cli_column){"label", "function", CLI_WORDS};
    *next = (cli_column){"where", "head", CLI_WORDS};
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_shape(json_array_get(rows, i));
    cli_print_table(rows, columns);
    printf("%s\n\n", CLI_SHAPE_LEGEND);
}

static void print_scores(const json_t *document, const hl_trial *trial)
{
    static const cli_column columns[] = {
        {"engine", NULL, CLI_WORDS},
        {"overlap", NULL, CLI_DECIMAL},
        {"ceiling", NULL, CLI_DECIMAL},
        {"top_weight", NULL, CLI_DECIMAL},
        {"aliased", NULL, CLI_DECIMAL},
        {"storage_bits", NULL, CLI_COUNT},
        {"cycles", NULL, CLI_COUNT},
        {"dropped", NULL, CLI_COUNT},
        {0},
    };
    json_t *rows = json_array();
    for (size_t i = 0; i < trial->result_count; i++) {
        json_t *row = cli_trial_scores(&trial->results[i]);
        json_object_set_new(row, "engine", json_string(trial->results[i].engine->name));
        json_array_append_new(rows, row);
    }
    cli_copy_to_rows(document, "storage_bits", rows);
    cli_print_table(rows, columns);
    json_decref(rows);
}

static void print_entry(FILE *stream, const char *engine, const hl_entry *entry, unsigned scale)
{
    fprintf(stream, "  %-5s  scale %u, ", engine, scale);
    if (!entry->count)
        fputs("free\n", stream);
    else
        fprintf(stream, "count %" PRIu64 ", head 0x%" PRIx64 ", signature 0x%" PRIx64 "%s\n",
                entry->count, entry->key.head, entry->key.signature,
                entry->key.folded ? ", folded" : "");
}

static void print_divergence(FILE *stream, const hl_config *config, const hl_divergence *at)
{
    fprintf(stream,
            "%s: the tables first differ at branch %" PRIu64 " (thread %u, 0x%" PRIx64
            " %s 0x%" PRIx64 "),\nin set %zu, way %zu:\n",
            at->after_drops ? "Undecided" : "Model and RTL DISAGREE", at->number, at->thread,
            at->branch.pc, hl_kind_name(at->branch.kind), at->branch.next, at->entry / config->ways,
            at->entry % config->ways);
    print_entry(stream, "model", &at->model, at->model_scale);
    print_entry(stream, "rtl", &at->rtl, at->rtl_scale);
    if (at->after_drops)
        fputs("Paths had been dropped by then, perhaps not the same ones, so this need not be a "
              "fault.\nRaise queue_depth until none is dropped to decide.\n",
              stream);
}

static void print_screen(const json_t *document, const hl_config *config, const hl_trial *trial)
{
    print_heading(config, &trial->truth);
    if (trial->truth.count)
        print_paths(json_object_get(document, "paths"), config, trial);
    print_scores(document, trial);
    if (trial->verdict != HL_NOT_COMPARED)
        putchar('\n');
    if (trial->verdict == HL_AGREE)
        puts("Model and RTL agree: their tables are identical, entry for entry.");
}

/* The columns are the same whichever engines ran. */
static void print_csv(const json_t *document)
{
    static const char *const keys[] = {
        "id",           "head",  "latch", "outcomes", "closed",   "count",
        "instructions", "share", "model", "rtl",      "function", "module",
        "offset",       "file",  "line",  "complete", NULL,
    };
    json_t *rows = json_object_get(document, "paths");
    cli_copy_to_rows(document, "complete", rows);
    cli_print_csv(rows, keys);
}

static void print(const cli_trace *trace, const request *asked, const hl_trial *trial)
{
    json_t *document = cli_trial_document(trace, &asked->config, trial, asked->top);
    if (asked->format == CLI_JSON) {
        cli_print_json(document);
    } else if (asked->format == CLI_CSV) {
        print_csv(document);
    } else {
        cli_trace_print_flaw(trace);
        print_screen(document, &asked->config, trial);
    }
    if (trial->verdict == HL_DISAGREE || trial->verdict == HL_UNDECIDED)
        print_divergence(asked->format == CLI_TEXT ? stdout : stderr, &asked->config,
                         &trial->divergence);
    json_decref(document);
}

static void notify(const char *message)
{
    cli_say("%s", message);
}

static void show_progress(double fraction)
{
    cli_progress("detecting: %.0f%%", 100 * fraction);
}

static hl_status report(cli_call *call, const cli_trace *trace, const request *asked, hl_error *err)
{
    hl_trial_request wanted = {
        .trace = trace->path,
        .window = trace->window,
        .reader = trace->reader,
        .config = asked->config,
        .notify = notify,
        .progress = show_progress,
    };
    if (asked->engine.chosen != RTL)
        wanted.engines[wanted.engine_count++] = &hl_model_engine;
    if (asked->engine.chosen != MODEL)
        wanted.engines[wanted.engine_count++] = &hl_rtl_engine;

    hl_trial trial;
    hl_status status = hl_trial_run(&trial, &wanted, err);
    cli_progress_end();
    if (status == HL_OK)
        print(trace, asked, &trial);
    call->exit_status = trial.verdict == HL_DISAGREE;
    hl_trial_free(&trial);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.engine = {engines, MODEL}, .top = 10};
    cli_config chosen = {0};
    cli_window window = {0};
    const cli_option options[] = {
        {"engine", "NAME", "model (the default), rtl, or both to compare them", cli_take_choice,
         &asked.engine, 0},
        CLI_CONFIG_OPTIONS(&chosen),
        {"top", "N", "how many paths to list; 10 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse_with_config(call, options, &chosen, &asked.config, err));
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(call, &trace, &asked, err);
    return cli_trace_close(&trace, status);
}

const cli_command cli_detect_command = {
    .name = "detect",
    .summary = "run the hardware detector, and score it against the exact profile",
    .operands = "TRACE",
    .about = "Lists the hottest paths with the detector's estimates beside their true counts.\n"
             "'overlap' is how much of the true profile it reproduces, and 'ceiling' the most\n"
             "that any table of its size could. Exits 1 if model and RTL disagree.",
    .example = "hotloop detect gzip.hlt --engine both --set entries=128",
    .operand_count = 1,
    .run = run,
};
