/* hotloop tune: finds the cheapest detector that is accurate enough, or the best that fits. */
#include <stdlib.h>

#include "common/output.h"
#include "models/config/file.h"
#include "models/config/preset.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/sweep.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/study/sweep_plan.h"
#include "sim/study/tune.h"
#include "traces/import/simpoints.h"

typedef struct request {
    hl_tune_request search;
    cli_config config;
    const char *output, *database, *process;
    cli_format format;
} request;

static hl_status take_share(void *target, const char *text, hl_error *err)
{
    char *end;
    double share = *(double *)target = strtod(text, &end);
    if (*end || !(share > 0 && share <= 1))
        return hl_misuse(err, "'%.100s' is not a share above 0 and up to 1, such as 0.9", text);
    return HL_OK;
}

/*
 * The starting configuration is not checked: after --set ways=3, the search finds `entries` to fit.
 */
static hl_status choose_start(request *asked, hl_error *err)
{
    const cli_config *chosen = &asked->config;
    hl_config *start = &asked->search.start;
    HL_TRY(hl_config_preset(start, chosen->preset ? chosen->preset : "default", err));
    for (size_t i = 0; i < chosen->files.count; i++)
        HL_TRY(hl_config_load(start, chosen->files.items[i], err));
    for (size_t i = 0; i < chosen->assignments.count; i++)
        HL_TRY(hl_axis_assign(start, asked->search.pinned, chosen->assignments.items[i], err));
    return HL_OK;
}

/* With bytes for free, the best table that drains would be one entry that sends out every path. */
static hl_status check_drain_limit(const hl_tune_request *search, hl_error *err)
{
    if (search->start.drain_period && !search->target.max_drain_rate)
        return hl_misuse(err, "a table that drains trades bits for bytes; limit those with "
                              "--max-drain-rate, such as 2048 per million instructions");
    if (!search->start.drain_period && search->target.max_drain_rate)
        return hl_misuse(err, "--max-drain-rate is for a table that drains, as with "
                              "--preset drained");
    return HL_OK;
}

static hl_status prepare(request *asked, const char *const *traces, hl_error *err)
{
    if (!*traces)
        return hl_misuse(err, "name the traces to tune for");
    if (asked->search.target.overlap == 0 && !asked->search.target.max_bits)
        return hl_misuse(err, "give a target: --overlap SHARE, --max-bits N, or both");
    for (const char *const *each = traces; *each; each++)
        if (hl_simpoint_files_of(*each, NULL))
            return hl_misuse(err, "%s: only detect and sweep take SimPoint's intervals", *each);
    HL_TRY(hl_setup_check(&asked->search.setup, err));
    HL_TRY(choose_start(asked, err));
    HL_TRY(check_drain_limit(&asked->search, err));
    for (; *traces; traces++)
        HL_TRY(cli_add_trace(&asked->search.traces, *traces, asked->process, &asked->search.setup,
                             err));
    return asked->output ? hl_output_check(asked->output, err) : HL_OK;
}

typedef struct summary {
    char text[160];
} summary;

static summary summary_of(const hl_candidate *best)
{
    summary out;
    size_t length =
        (size_t)snprintf(out.text, sizeof out.text, "overlap %.4f and aliased %.4f in %s bits",
                         best->overlap, best->aliased, hl_grouped(best->bits).text);
    if (best->config.drain_period)
        snprintf(out.text + length, sizeof out.text - length,
                 ", draining %s per million instructions",
                 hl_counted((uint64_t)best->drain_rate, "byte").text);
    return out;
}

static void write_config(const hl_candidate *best, const json_t *rows, FILE *stream)
{
    size_t traces = json_array_size(rows);
    fprintf(stream, "; Tuned on %s: %s.\n", hl_counted(traces, "trace").text,
            summary_of(best).text);
    if (!cli_rows_are_complete(rows))
        fputs("; From an incomplete trace.\n", stream);
    hl_config_write(&best->config, stream);
}

static hl_status save(const request *asked, const hl_candidate *best, const json_t *rows,
                      hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, asked->output, err));
    write_config(best, rows, output.stream);
    return hl_output_commit(&output, err);
}

/* Without -o, the INI file is the output. */
static hl_status print(const request *asked, const hl_tuning *tuning, bool met, json_t *rows,
                       hl_error *err)
{
    if (asked->format == CLI_JSON) {
        json_t *document = hl_json_tuning(tuning, met, cli_rows_are_complete(rows), rows);
        cli_print_json(document);
        json_decref(document);
        return HL_OK;
    }
    if (asked->format == CLI_TEXT && !asked->output) {
        if (met)
            write_config(&tuning->best, rows, stdout);
        return HL_OK;
    }
    if (asked->format == CLI_TEXT)
        cli_rows_print_flaw(rows);
    json_t *names = asked->format == CLI_CSV
                        ? cli_rows_columns(rows)
                        : json_pack("[sssss]", "trace", "overlap", "ceiling", "aliased", "dropped");
    if (asked->format == CLI_TEXT)
        cli_rows_add_drain_rate(names, rows);
    hl_status status = cli_rows_print(rows, names, asked->format, err);
    json_decref(names);
    return status;
}

static const char *unmet_demand(const hl_tune_target *target, const hl_candidate *nearest)
{
    if (target->max_bits && nearest->bits > target->max_bits)
        return "was small enough";
    if (nearest->aliased >= HL_MOST_ALIASED)
        return "kept aliased under 1%";
    return hl_tune_target_allows_draining(target, nearest) ? "had enough overlap"
                                                           : "drained little enough";
}

static hl_status conclude(const request *asked, const hl_tuning *tuning, bool met, hl_error *err)
{
    const hl_candidate *best = &tuning->best;
    summary found = summary_of(best);
    if (met) {
        cli_say("%s: the best of %s", found.text, hl_counted(tuning->tried, "configuration").text);
        return HL_OK;
    }
    return hl_fail(err, "the target is out of reach: none of %s %s; the nearest has %s",
                   hl_counted(tuning->tried, "configuration").text,
                   unmet_demand(&asked->search.target, best), found.text);
}

static hl_status search(const request *asked, hl_database *db, hl_error *err)
{
    hl_tuning tuning;
    if (asked->output && asked->database)
        HL_TRY(cli_check_distinct(asked->output, asked->database, err));
    HL_TRY(hl_tune(&tuning, db, &asked->search, err));
    cli_progress_end();
    bool met = hl_tune_target_is_met(&asked->search.target, &tuning.best);
    json_t *rows = json_array();
    hl_status status = hl_database_each(db, cli_rows_take, rows, err,
                                        "SELECT a.* FROM all_points a JOIN wanted USING (point)"
                                        " GROUP BY position");
    if (status == HL_OK && met && asked->output)
        status = save(asked, &tuning.best, rows, err);
    if (status == HL_OK)
        status = print(asked, &tuning, met, rows, err);
    json_decref(rows);
    HL_TRY(status);
    HL_TRY(cli_remark_on_points(db, HL_IS_WANTED, err));
    return conclude(asked, &tuning, met, err);
}

static void show_progress(double fraction)
{
    cli_progress("tuning: %.0f%% of this step", 100 * fraction);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.search = {.setup = HL_SETUP_DEFAULTS, .runner.progress = show_progress}};
    hl_tune_target *target = &asked.search.target;
    const cli_option options[] = {
        {"overlap", "SHARE", "reach this mean overlap in the fewest bits", take_share,
         &target->overlap, 0},
        {"max-bits", "N", "use at most N bits of storage", cli_take_positive, &target->max_bits, 0},
        {"max-drain-rate", "N", "drain at most N bytes per million instructions", cli_take_positive,
         &target->max_drain_rate, 0},
        {"output", "FILE", "write the INI file there", cli_take_text, &asked.output, 'o'},
        CLI_CONFIG_OPTIONS(&asked.config),
        CLI_PROCESS_OPTION(&asked.process),
        CLI_WINDOW_BOUNDS(&asked.search.setup),
        {"db", "FILE", "keep every point tried in this database, and reuse its own", cli_take_text,
         &asked.database, 0},
        {"jobs", "N", "use N cores rather than all", cli_take_jobs, &asked.search.runner.jobs, 'j'},
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    hl_database db = {0};
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = prepare(&asked, call->operands, err);
    if (status == HL_OK)
        status = hl_database_open(&db, asked.database,
                                  asked.database ? HL_DATABASE_WRITE : HL_DATABASE_SCRATCH, err);
    if (status == HL_OK)
        status = search(&asked, &db, err);
    hl_database_close(&db);
    hl_trace_files_free(&asked.search.traces);
    free(asked.config.files.items);
    free(asked.config.assignments.items);
    return status;
}

const cli_command cli_tune_command = {
    .name = "tune",
    .summary = "find the cheapest detector that is accurate enough",
    .operands = "TRACE...",
    .about =
        "Searches sizes, widths, policy, hash, stack and queue among what the RTL can build,\n"
        "keeping 'aliased' under 1%, and prints or writes the INI file. Keys given with --set\n"
        "stay as they are. Exits 1 if the target is out of reach.",
    .example = "hotloop tune *.hlt --overlap 0.9 -o tuned.ini",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
