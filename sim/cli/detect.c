/* hotloop detect: runs the detector on a trace, and scores it against the exact profile. */
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/detect/screen.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/scoring.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/engine/plugin_engine.h"
#include "sim/hardware/dump_writer.h"

enum {
    MODEL,
    RTL,
    SYSTEMC,
    BOTH
};

enum {
    MAX_SEEDS = 1000
};

static const char *const engines[] = {
    [MODEL] = "model", [RTL] = "rtl", [SYSTEMC] = "systemc", [BOTH] = "both", NULL};

typedef struct request {
    cli_choice engine;
    hl_engine *user_model;
    hl_config config;
    hl_scoring scoring;
    uint64_t seeds, top, threshold;
    bool paths_only;
    const char *dump;
    cli_format format;
} request;

static void print(const hl_detect_run *found, const cli_trace *trace, const request *asked)
{
    json_t *document = cli_trace_result(trace, hl_json_detect(found, asked->top, trace->symbols));
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, json_object_get(document, "paths"),
                         &hl_detected_path_fields);
    } else {
        cli_trace_print_flaw(trace);
        cli_detect_print(found, document);
    }
    if (found->verdict == HL_DISAGREE || found->verdict == HL_UNDECIDED)
        cli_detect_print_divergence(found, asked->format == CLI_TEXT ? stdout : stderr);
    json_decref(document);
}

static void show_progress(void *context, double fraction)
{
    (void)context;
    cli_progress("detecting: %.0f%%", 100 * fraction);
}

static size_t list_points(hl_point *points, hl_detect_run *found, const request *asked)
{
    size_t count = 0;
    if (asked->engine.chosen == MODEL || asked->engine.chosen == BOTH) {
        found->engines[count] = engines[MODEL];
        points[count++].engine = asked->user_model ? asked->user_model : &hl_model_engine;
    }
    if (asked->engine.chosen != MODEL) {
        points[count].engine = asked->engine.chosen == SYSTEMC ? &hl_systemc_engine
                               : asked->engine.chosen == BOTH  ? &hl_whole_rtl_engine
                                                               : &hl_rtl_engine;
        found->engines[count] = points[count].engine->name;
        count++;
    }
    found->engine_count = count;
    for (size_t i = 0; i < count; i++)
        points[i].config = asked->config;
    for (uint32_t further = 1; further < asked->seeds; further++) {
        points[count] = points[0];
        points[count++].config.seed += further;
    }
    return count;
}

static hl_status plan(hl_trial_request *wanted, hl_detect_run *found, const cli_trace *trace,
                      const request *asked, hl_point *points, hl_error *err)
{
    *found = (hl_detect_run){
        .config = asked->config,
        .scoring = asked->scoring,
        .loops = {.symbols = trace->symbols},
        .rows = {.threshold = asked->threshold},
        .user_model = asked->user_model ? asked->user_model->name : NULL,
    };
    if (!points)
        return hl_fail_memory(err);
    *wanted = (hl_trial_request){
        .reader = trace->reader,
        .points = points,
        .point_count = list_points(points, found, asked),
        .scoring = asked->scoring,
        .loops = asked->paths_only || asked->format == CLI_CSV ? NULL : &found->loops,
        .keep_details = true,
        .notify = cli_notify,
        .progress = show_progress,
    };
    for (size_t i = 0; i < found->engine_count; i++)
        HL_TRY(hl_engine_check(points[i].engine, &asked->config, err));
    return HL_OK;
}

static hl_status try_points(hl_detect_run *found, const hl_trial_request *wanted, hl_error *err)
{
    hl_status status = hl_trial_run(&found->trial, wanted, err);
    cli_progress_end();
    return status == HL_OK ? hl_trial_first_failure(&found->trial, err) : status;
}

static hl_status compare(hl_detect_run *found, const cli_trace *trace, hl_error *err)
{
    const hl_outcome *outcomes = found->trial.outcomes;
    size_t entry;
    found->verdict = HL_AGREE;
    if (hl_detection_agrees(&outcomes[0].detection, &outcomes[1].detection, &entry))
        return HL_OK;
    cli_say("the tables differ; running again to find where they part");
    hl_status status =
        hl_divergence_find(&found->divergence, trace->path, &trace->window, &found->config, err);
    if (status == HL_END)
        return hl_fail(err, "model and RTL differed, but not when run again");
    HL_TRY(status);
    found->verdict = found->divergence.after_drops ? HL_UNDECIDED : HL_DISAGREE;
    return HL_OK;
}

/* A user's model does not tell of its counts as they rise. */
static hl_status find_rows(hl_detect_run *found, const cli_trace *trace, const request *asked,
                           hl_error *err)
{
    HL_TRY(hl_hot_rows_judge(&found->rows, &found->trial, found->engine_count, &found->loops,
                             asked->top, err));
    return asked->user_model || asked->paths_only
               ? HL_OK
               : hl_hot_rows_time(&found->rows, &found->trial, &found->loops, &found->config,
                                  trace->reader, err);
}

static hl_status report(cli_call *call, const cli_trace *trace, const request *asked, hl_error *err)
{
    hl_detect_run found;
    hl_trial_request wanted;
    hl_point *points = calloc(HL_MAX_ENGINES + asked->seeds, sizeof *points);
    hl_status status = plan(&wanted, &found, trace, asked, points, err);
    if (status == HL_OK && points->engine == &hl_model_engine && !asked->paths_only)
        wanted.observer = hl_hot_rows_observer(&found.rows, &asked->config);
    if (status == HL_OK)
        status = try_points(&found, &wanted, err);
    if (status == HL_OK && found.engine_count > 1)
        status = compare(&found, trace, err);
    if (status == HL_OK && asked->dump)
        status = hl_dump_write(asked->dump, &asked->config, &found.trial.outcomes->detection,
                               trace->path, &trace->window, err);
    if (status == HL_OK)
        status = find_rows(&found, trace, asked, err);
    if (status == HL_OK)
        print(&found, trace, asked);
    call->exit_status = found.verdict == HL_DISAGREE || found.verdict == HL_UNDECIDED;
    hl_hot_rows_free(&found.rows);
    hl_trial_free(&found.trial);
    hl_loop_truth_clear(&found.loops);
    free(points);
    return status;
}

static void print_weighted(const hl_detect_run *found, const hl_weighted_trial *trial,
                           const cli_trace *trace, cli_format format)
{
    json_t *document = cli_trace_result(trace, hl_json_weighted(found, trial));
    json_t *rows = json_object_get(json_object_get(document, found->engines[0]), "intervals");
    if (format != CLI_TEXT) {
        cli_print_result(format, document, rows, &hl_simpoint_fields);
    } else {
        cli_trace_print_flaw(trace);
        cli_detect_print_weighted(found, trial, document);
    }
    json_decref(document);
}

static hl_status report_weighted(const hl_simpoint_files *files, const cli_trace *trace,
                                 const request *asked, hl_error *err)
{
    if (asked->dump)
        return hl_misuse(err,
                         "each of SimPoint's intervals has its own table, so there is no --dump");
    HL_TRY(hl_simpoint_files_check(files, trace->path, err));
    hl_detect_run found;
    hl_weighted_trial trial = {0};
    hl_weighted_request wanted = {files, trace->window, .must_agree = asked->engine.chosen == BOTH};
    hl_point *points = calloc(HL_MAX_ENGINES + asked->seeds, sizeof *points);
    hl_status status = plan(&wanted.trial, &found, trace, asked, points, err);
    if (status == HL_OK)
        status = hl_weighted_trial_run(&trial, &wanted, err);
    cli_progress_end();
    if (status == HL_OK)
        status = hl_trial_first_failure(&trial.means, err);
    found.verdict = wanted.must_agree ? HL_AGREE : HL_NOT_COMPARED;
    if (status == HL_OK)
        print_weighted(&found, &trial, trace, asked->format);
    hl_weighted_trial_free(&trial);
    free(points);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.engine = {engines, MODEL},
                     .scoring = CLI_SCORING_DEFAULTS,
                     .seeds = 1,
                     .top = 10,
                     .threshold = HL_USUAL_THRESHOLD};
    const char *model = NULL;
    cli_config chosen = {0};
    cli_window window = {0};
    const cli_option options[] = {
        {"engine", "NAME", "model (the default), rtl, systemc, or both to compare model and rtl",
         cli_take_choice, &asked.engine, 0},
        {"model", "FILE", "run your own detector, a shared object", cli_take_text, &model, 0},
        CLI_CONFIG_OPTIONS(&chosen),
        {"top", "N", "how many paths and loops to list; 10 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"threshold", "N", "tell when estimates reach N, a power of two; 1024 unless given",
         cli_take_positive, &asked.threshold, 0},
        {"paths-only", NULL, "leave out loops and the threshold, and so read the trace only once",
         cli_take_flag, &asked.paths_only, 0},
        CLI_SCORING_OPTIONS(&asked.scoring),
        {"seeds", "N", "also give each score's spread over N seeds", cli_take_positive,
         &asked.seeds, 0},
        {"dump", "FILE", "also write what the detector found as a dump, for 'hotloop decode'",
         cli_take_text, &asked.dump, 0},
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse_with_config(call, options, &chosen, &asked.config, err));
    if (asked.seeds > MAX_SEEDS)
        return hl_misuse(err, "--seeds is at most %d", MAX_SEEDS);
    if (asked.threshold & (asked.threshold - 1))
        return hl_misuse(err, "--threshold must be a power of two, as the block's is");
    if (asked.paths_only && asked.scoring.layout)
        return hl_misuse(err,
                         "--score-layout needs the code's graph, which --paths-only leaves out");
    if (model && asked.engine.chosen != MODEL)
        return hl_misuse(err, "--model has no RTL, so it cannot go with --engine %s",
                         engines[asked.engine.chosen]);
    if (model && asked.dump)
        return hl_misuse(err, "a dump is of the block, so --dump cannot go with --model");
    if (asked.dump)
        HL_TRY(hl_dump_check(asked.dump, &asked.config, err));
    if (model)
        HL_TRY(hl_engine_load(&asked.user_model, model, err));
    cli_trace trace;
    hl_simpoint_files files;
    bool is_sampled = hl_simpoint_files_of(call->operands[0], &files);
    hl_status status =
        cli_trace_open(&trace, is_sampled ? files.trace : call->operands[0], &window, err);
    if (status == HL_OK)
        status = is_sampled ? report_weighted(&files, &trace, &asked, err)
                            : report(call, &trace, &asked, err);
    hl_engine_unload(asked.user_model);
    return cli_trace_close(&trace, status);
}

const cli_command cli_detect_command = {
    .name = "detect",
    .summary = "run the hardware detector, and score it against the exact profile",
    .operands = "TRACE",
    .about = "Lists the hottest paths and loops, with the detector's estimates beside the truth.\n"
             "'overlap' is how much of the true profile it reproduces, and 'ceiling' the most\n"
             "that any table of its size could. Exits 1 if model and RTL disagree.\n\n"
             "For NAME.simpoints in place of NAME.hlt, it scores only the intervals that SimPoint\n"
             "chose, of the length --interval, and takes their means by NAME.weights.",
    .example = "hotloop detect gzip.hlt --engine both --set entries=128",
    .operand_count = 1,
    .run = run,
};
