/* hotloop explain: says why the detector missed what it missed, and what would help most. */
#include "sim/cli/commands.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/report/explanation.h"

enum {
    SHOWN_CHANGES = 5
};

typedef struct request {
    hl_config config;
    uint64_t top;
    cli_format format;
} request;

static void print_losses(const json_t *document, const hl_config *config)
{
    char layout[HL_LONGEST_LAYOUT];
    snprintf(layout, sizeof layout,
             "share_of_loss, cause, id, rank, %s as true, estimate, label, where",
             config->weight == HL_WEIGHT_COUNT ? "count" : "instructions");
    putchar('\n');
    cli_print_rows(json_object_get(document, "causes"), &hl_loss_fields, 0);
    putchar('\n');
    cli_print_layout(json_object_get(document, "paths"), &hl_explained_path_fields, layout);
}

static void print_changes(json_t *document, bool drains)
{
    json_t *rows = json_object_get(document, "changes");
    const json_t *best = json_object_get(json_object_get(document, "best_change"), "set");
    size_t tried = json_array_size(rows);
    if (!best) {
        printf("\nNone of %s helps.\n", hl_counted(tried, "single change").text);
        return;
    }
    while (json_array_size(rows) > SHOWN_CHANGES)
        json_array_remove(rows, SHOWN_CHANGES);
    putchar('\n');
    cli_print_layout(rows, &hl_change_fields, drains ? "*" : "*, -drain_rate");
    printf("\nOf %s simulated, --set %s helps most.\n", hl_counted(tried, "change").text,
           json_string_value(best));
}

static void print_screen(json_t *document, const hl_explanation *e, const hl_config *config)
{
    const hl_outcome *own = e->trial.outcomes;
    if (!own->truth->count) {
        puts("No path ran, so there is nothing to explain.");
        return;
    }
    printf("Overlap is %.3f in %s bits.", own->scores.overlap, hl_grouped(own->storage_bits).text);
    if (hl_config_is_summed(config))
        printf(" %s leave the block per million instructions.",
               hl_counted((uint64_t)own->scores.drain_rate, "byte").text);
    else
        printf(" No table of %s could pass %.3f.", hl_counted(config->entries, "entry").text,
               own->scores.ceiling);
    putchar('\n');
    if (!e->losers.count) {
        puts("Nothing was lost.");
        return;
    }
    print_losses(document, config);
    print_changes(document, hl_config_is_summed(config));
}

static void print(const hl_explanation *e, const cli_trace *trace, const request *asked)
{
    json_t *document =
        cli_trace_result(trace, hl_json_explanation(e, &asked->config, asked->top, trace->symbols));
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, json_object_get(document, "paths"),
                         &hl_explained_path_fields);
    } else {
        cli_trace_print_flaw(trace);
        print_screen(document, e, &asked->config);
    }
    json_decref(document);
}

static void show_progress(void *context, double fraction)
{
    (void)context;
    cli_progress("explaining: %.0f%%", 100 * fraction);
}

static hl_status report(const cli_trace *trace, const request *asked, hl_error *err)
{
    hl_explanation explanation;
    hl_trial_request how = {.reader = trace->reader, .progress = show_progress};
    hl_status status = hl_explain(&explanation, &asked->config, how, err);
    cli_progress_end();
    if (status == HL_OK)
        print(&explanation, trace, asked);
    hl_explanation_free(&explanation);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 10};
    cli_config chosen = {0};
    cli_window window = {0};
    const cli_option options[] = {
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
    return cli_trace_close(&trace, status == HL_OK ? report(&trace, &asked, err) : status);
}

const cli_command cli_explain_command = {
    .name = "explain",
    .summary = "say why the detector misses paths, and what would help most",
    .operands = "TRACE",
    .about = "Gives each missed or undercounted path its cause and its share of the lost overlap.\n"
             "Then simulates a change of each key by itself, and names the one that helps most.",
    .example = "hotloop explain gzip.hlt --preset tiny",
    .operand_count = 1,
    .run = run,
};
