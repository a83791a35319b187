/* The screen: the hottest paths and loops, the scores, and the verdict. */
#include "sim/cli/detect/screen.h"

#include <inttypes.h>
#include <math.h>

#include "models/policy/policy.h"
#include "sim/cli/support/named_loops.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

static void print_heading(const hl_detect_run *found)
{
    const hl_config *config = &found->config;
    const hl_truth *truth = found->trial.outcomes->truth;
    uint32_t ways = hl_config_ways(config);
    printf(
        "%s ran %s%s. ",
        hl_counted(truth->count, config->closed_only ? "distinct closed path" : "distinct path")
            .text,
        hl_counted(truth->total, config->weight == HL_WEIGHT_COUNT ? "time" : "instruction").text,
        found->scoring.warmup ? " after the warm-up" : "");
    if (config->lbr_entries) {
        printf("The last %u taken branches are sampled after every %s, on average.\n\n",
               config->lbr_entries, hl_grouped(config->lbr_period).text);
        return;
    }
    printf("The detector has %s", hl_counted(config->entries, "entry").text);
    if (found->user_model)
        printf(", model %s.\n\n", found->user_model);
    else if (config->drain_period)
        printf(" in %s, and drains.\n\n", hl_counted(ways, "way").text);
    else
        printf(" in %s, policy %s.\n\n", hl_counted(ways, "way").text,
               hl_policy_at(config->policy)->name);
}

static void print_paths(const hl_detect_run *found, json_t *rows)
{
    bool both = found->engine_count > 1, is_timed = found->rows.crossings.count != 0;
    char layout[HL_LONGEST_LAYOUT];
    snprintf(layout, sizeof layout, "share, %s as true, %s%s%s, %s*, -id",
             found->config.weight == HL_WEIGHT_COUNT ? "count" : "instructions", found->engines[0],
             both ? ", " : "", both ? found->engines[1] : "",
             is_timed ? "crossed_at as crossed, " : "");
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_shape(json_array_get(rows, i));
    cli_print_layout(rows, &hl_detected_path_fields, layout);
    puts(CLI_SHAPE_LEGEND);
    if (is_timed)
        printf("crossed: the instructions until its estimate reached %s\n",
               hl_grouped(found->rows.threshold).text);
    putchar('\n');
}

/* The estimates and the iterations are the first engine's. */
static void print_loops(const hl_detect_run *found, json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i), *named = json_object_get(row, found->engines[0]);
        json_object_set(row, "estimate", json_object_get(named, "instructions"));
        json_object_set(row, "right", json_object_get(named, "names_top_two"));
        cli_add_iteration_cells(row, named);
    }
    char layout[HL_LONGEST_LAYOUT];
    snprintf(layout, sizeof layout,
             "share, instructions as true, estimate as %s, crossed_at as crossed, first, second, "
             "right, *",
             found->engines[0]);
    puts("Loops, by their own instructions:");
    cli_print_layout(rows, &hl_detected_loop_fields, layout);
    printf("%s\n\n", CLI_ITERATIONS_LEGEND);
}

static void print_scores(const hl_detect_run *found, json_t *document, const hl_fields *fields,
                         bool has_loops)
{
    char hot[HL_LONGEST_LAYOUT];
    snprintf(hot, sizeof hot,
             "engine as top %" PRIu64
             ", precision, recall, top_five_in_order, count_error, latency%s%s",
             found->scoring.top_k, has_loops ? ", loop_recall, top_two_named" : "",
             found->scoring.layout ? ", layout_gain" : "");
    json_t *rows = json_array();
    for (size_t i = 0; i < found->engine_count; i++) {
        json_t *row = json_object_get(document, found->engines[i]);
        json_object_set_new(row, "engine", json_string(found->engines[i]));
        json_array_append(rows, row);
    }
    cli_copy_to_rows(document, "storage_bits", rows);
    cli_print_rows(rows, fields, 0);
    putchar('\n');
    cli_print_layout(rows, fields, hot);
    json_decref(rows);
}

static void print_drained(const hl_config *config, const hl_outcome *outcome)
{
    printf("\nScores are of the sum of %s%s: %s, or %s per million instructions.\n",
           hl_counted(outcome->detection.drained.records,
                      config->lbr_entries ? "sampled path" : "record")
               .text,
           config->lbr_entries ? "" : " and the table",
           hl_counted(outcome->detection.drained.bytes, "byte").text,
           hl_grouped((uint64_t)outcome->scores.drain_rate).text);
}

static void print_lack_of_lanes(const hl_config *config, const hl_outcome *outcome)
{
    if (outcome->dropped && config->ipc > config->retire_width * HL_IPC_UNIT)
        printf("\nipc is above retire_width=%u, and a cycle's further branches are lost. "
               "'hotloop explain' gives the cost.\n",
               config->retire_width);
}

static void print_intervals(const char *engine, bool drains, const json_t *rows)
{
    printf(drains ? "\nWhat the %s's sum gained in each interval, against that interval alone:\n"
                  : "\nThe %s's table at the end of each interval, against that interval alone:\n",
           engine);
    cli_print_rows(rows, &hl_interval_fields, 0);
}

static void print_spread(size_t seeds, bool drains, bool has_layout, json_t *spread)
{
    json_t *rows = json_array();
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++) {
        if ((kind->unit == HL_SCORE_BYTES && !drains) ||
            (kind->offset == offsetof(hl_scores, layout_gain) && !has_layout))
            continue;
        json_t *row = json_object_get(spread, kind->name);
        json_object_set_new(row, "score", json_string(kind->name));
        json_array_append(rows, row);
    }
    printf("\nOver %zu seeds:\n", seeds);
    cli_print_rows(rows, &hl_spread_fields, 0);
    json_decref(rows);
}

void cli_detect_print(const hl_detect_run *found, json_t *document)
{
    const hl_outcome *first = found->trial.outcomes;
    print_heading(found);
    if (first->truth->count)
        print_paths(found, json_object_get(document, "paths"));
    if (found->rows.loops)
        print_loops(found, json_object_get(document, "loops"));
    print_scores(found, document, &hl_engine_fields, found->loops.code != NULL);
    bool drains = first->detection.drained.table != NULL;
    if (drains)
        print_drained(&found->config, first);
    print_lack_of_lanes(&found->config, first);
    if (first->intervals.count)
        print_intervals(found->engines[0], drains,
                        json_object_get(json_object_get(document, found->engines[0]), "intervals"));
    if (found->trial.outcome_count > found->engine_count)
        print_spread(found->trial.outcome_count - found->engine_count + 1, drains,
                     found->scoring.layout, json_object_get(document, "spread"));
    if (first->never_filled)
        puts("\nThis run has too few paths to fill the table, so its size and policy hardly "
             "matter.");
    if (found->verdict != HL_NOT_COMPARED)
        putchar('\n');
    if (found->verdict == HL_AGREE)
        printf("Model and RTL agree: their tables are identical, entry for entry%s.\n",
               drains ? ", and so are their records" : "");
}

void cli_detect_print_weighted(const hl_detect_run *found, const hl_weighted_trial *trial,
                               json_t *document)
{
    const hl_outcome *first = trial->means.outcomes;
    printf("SimPoint chose %zu of %s of %s instructions. For each, the detector starts empty",
           trial->chosen.count, hl_counted(trial->interval_count, "interval").text,
           hl_grouped(found->scoring.interval).text);
    if (found->scoring.warmup)
        printf(",\nup to %s before it", hl_counted(found->scoring.warmup, "instruction").text);
    puts(".\n");
    cli_print_rows(json_object_get(json_object_get(document, found->engines[0]), "intervals"),
                   &hl_simpoint_fields, 0);
    puts("\nWeighted means, which stand for an average interval, not for one table over the whole "
         "run:");
    print_scores(found, document, &hl_weighted_engine_fields, !isnan(first->scores.loop_recall));
    bool drains = first->scores.drain_rate > 0;
    if (drains)
        printf("\nThe table drains %s per million instructions.\n",
               hl_counted((uint64_t)first->scores.drain_rate, "byte").text);
    if (trial->means.outcome_count > found->engine_count)
        print_spread(trial->means.outcome_count - found->engine_count + 1, drains,
                     found->scoring.layout, json_object_get(document, "spread"));
    if (first->never_filled)
        puts("\nNo interval has enough paths to fill the table, so its size and policy hardly "
             "matter.");
    if (found->verdict == HL_AGREE)
        puts("\nModel and RTL agree in every interval, entry for entry.");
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

void cli_detect_print_divergence(const hl_detect_run *found, FILE *stream)
{
    const hl_divergence *at = &found->divergence;
    uint32_t ways = hl_config_ways(&found->config);
    fprintf(stream,
            "%s: the tables first differ at branch %" PRIu64 " (thread %u, 0x%" PRIx64
            " %s 0x%" PRIx64 "),\nin set %zu, way %zu:\n",
            at->after_drops ? "Undecided" : "Model and RTL DISAGREE", at->number, at->thread,
            at->branch.pc, hl_kind_name(at->branch.kind), at->branch.next, at->entry / ways,
            at->entry % ways);
    print_entry(stream, "model", &at->model, at->model_scale);
    print_entry(stream, "rtl", &at->rtl, at->rtl_scale);
    if (at->records_differ)
        fputs("The records that they have drained differ.\n", stream);
    if (at->after_drops)
        fputs("Paths had been dropped by then, perhaps not the same ones, so this need not be a "
              "fault.\nRaise queue_depth until none is dropped to decide.\n",
              stream);
}
