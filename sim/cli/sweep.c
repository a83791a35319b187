/* hotloop sweep: tries a grid of detectors on traces, and keeps the results in a database. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/study.h"
#include "sim/cli/support/sweep.h"
#include "sim/cli/support/terminal.h"
#include "sim/engine/results_version.h"
#include "sim/study/database_views.h"
#include "sim/study/slurm.h"
#include "sim/study/sweep_plan.h"

enum {
    MAX_SHOWN = 64 /* designs, in the table that follows a run */
};

typedef struct request {
    cli_study study;
    const char *path;
    bool dry_run, resume, slurm;
    hl_shard shard;
    unsigned jobs;
    uint64_t tasks;
    cli_list sbatch;
    cli_format format;
} request;

typedef struct sweep {
    const request *asked;
    hl_database db;
    int64_t queued, ran;
    hl_slurm_job job;
    hl_point_counts points;
} sweep;

static hl_status take_shard(void *target, const char *text, hl_error *err)
{
    hl_shard *shard = target;
    char number[24];
    const char *slash = strchr(text, '/');
    snprintf(number, sizeof number, "%.*s", slash ? (int)(slash - text) : 0, text);
    if (slash && hl_text_digits(number, 10, &shard->number) &&
        hl_text_digits(slash + 1, 10, &shard->count) && shard->number >= 1 &&
        shard->number <= shard->count && shard->count <= HL_MAX_POINTS)
        return HL_OK;
    return hl_misuse(err, "expected I/N with I from 1 to N, such as 2/8, not '%.100s'", text);
}

static hl_status check_request(const request *asked, const char *const *traces, hl_error *err)
{
    if (!asked->path && (!asked->dry_run || asked->resume))
        return hl_misuse(err, "name the results database with --db FILE");
    if (asked->resume && (*traces || !cli_study_is_blank(&asked->study)))
        return hl_misuse(err, "--resume takes its traces and keys from the database");
    if (!asked->slurm && (asked->tasks || asked->sbatch.count))
        return hl_misuse(err, "--tasks and --sbatch go with --slurm");
    return HL_OK;
}

static hl_status open_database(sweep *s, hl_error *err)
{
    const request *asked = s->asked;
    return hl_database_open(&s->db, asked->path,
                            asked->dry_run ? HL_DATABASE_SCRATCH : HL_DATABASE_WRITE, err);
}

/* The key whose value leaves `idle` without effect: the one that gives it some by changing. */
static const hl_config_key *find_switch(const hl_config_key *idle, const hl_config *config)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        hl_config changed = *config;
        hl_config_key_store(key, &changed, !hl_config_key_value(key, config));
        if (hl_config_key_has_effect(idle, &changed))
            return key;
    }
    return NULL;
}

static void note_idle_keys(const hl_grid *grid)
{
    for (size_t i = 0; i < HL_KEY_COUNT; i++) {
        const hl_idle_designs *idle = &grid->idle[i];
        const hl_config_key *key = &hl_config_keys[i];
        const hl_config_key *cause = idle->count ? find_switch(key, &idle->example) : NULL;
        if (cause)
            cli_say("note: %s has no effect with %s=%s, so varying it gives equal rows there (%s)",
                    key->name, cause->name, hl_config_key_text(cause, &idle->example).text,
                    hl_counted(idle->count, "design").text);
    }
}

/* All input is checked before the database is touched. */
static hl_status plan_study(sweep *s, const char *const *paths, hl_error *err)
{
    hl_study study;
    hl_grid grid = {0};
    hl_trace_files traces = {0};
    hl_status status = cli_study_resolve(&study, &s->asked->study, paths, err);
    if (status == HL_OK)
        status = hl_grid_build(&grid, &study, err);
    for (size_t i = 0; status == HL_OK && i < study.traces.count; i++)
        status = cli_add_trace(&traces, study.traces.items[i], s->asked->study.process,
                               &study.setup, err);
    if (status == HL_OK)
        status = open_database(s, err);
    if (status == HL_OK)
        status = hl_plan_grid(&s->db, &grid, &traces, &study.setup, NULL, err);
    if (status == HL_OK)
        note_idle_keys(&grid);
    hl_trace_files_free(&traces);
    hl_grid_free(&grid);
    hl_study_free(&study);
    return status;
}

static hl_status plan_resumption(sweep *s, hl_error *err)
{
    HL_TRY(hl_database_open(&s->db, s->asked->path, HL_DATABASE_READ, err));
    hl_database_close(&s->db);
    HL_TRY(open_database(s, err));
    HL_TRY(hl_plan_everything(&s->db, err));
    int64_t wanted;
    HL_TRY(hl_database_number(&s->db, &wanted, err, "SELECT count(*) FROM wanted"));
    return wanted ? HL_OK
                  : hl_fail(err,
                            "%s has no points of hotloop %s, and only those can be resumed; "
                            "repeat the sweep's own command",
                            s->db.path, hl_results_version);
}

/* What tasks have done counts as done, wherever the rest is to run. */
static hl_status gather_tasks(sweep *s, hl_tasks *tasks, hl_error *err)
{
    int64_t files = 0, gained = 0;
    bool submits = s->asked->slurm && !s->asked->dry_run;
    if (!s->asked->path || hl_tasks_locate(tasks, s->asked->path, err) != HL_OK)
        return submits ? HL_FAILED : HL_OK;
    if (submits)
        HL_TRY(hl_slurm_check_idle(tasks, err));
    HL_TRY(hl_tasks_merge(tasks, &s->db, &files, &gained, err));
    if (gained && !s->asked->dry_run)
        cli_say("merged %s from %s", hl_counted((uint64_t)gained, "point").text, tasks->folder);
    return HL_OK;
}

static void show_progress(double fraction)
{
    cli_progress("sweeping: %.0f%%", 100 * fraction);
}

static hl_status work(sweep *s, hl_error *err)
{
    const request *asked = s->asked;
    hl_tasks tasks;
    HL_TRY(gather_tasks(s, &tasks, err));
    HL_TRY(hl_plan_queue(&s->db, asked->shard, &s->queued, err));
    if (asked->dry_run || !s->queued)
        return HL_OK;
    if (asked->slurm)
        return hl_slurm_submit(&s->job, &tasks, &s->db,
                               &(hl_slurm_request){asked->tasks, asked->jobs, asked->sbatch.items},
                               err);
    hl_status status =
        hl_runner_run(&(hl_runner){asked->jobs, cli_notify, show_progress}, &s->db, &s->ran, err);
    cli_progress_end();
    return status;
}

/*
 * Prints the columns that differ among the rows, and then those of `always`, which it frees.
 */
static hl_status print_designs(const json_t *rows, json_t *always, hl_error *err)
{
    json_t *names = json_array();
    cli_rows_add_varied(names, rows);
    json_array_extend(names, always);
    hl_status status = cli_rows_print(rows, names, CLI_TEXT, err);
    json_decref(names);
    json_decref(always);
    return status;
}

static hl_status print_plan(sweep *s, json_t *rows, hl_error *err)
{
    HL_TRY(
        hl_database_each(&s->db, cli_rows_take, rows, err,
                         "SELECT a.*, sum(a.status = 'done') AS done,"
                         " sum(point IN (SELECT point FROM queue)) AS to_run,"
                         " ifnull(iif(a.status = 'impossible', a.reason, NULL), '') AS impossible"
                         " FROM all_points a JOIN points p ON p.id = point %s WHERE %s"
                         " GROUP BY design, a.setup, variant ORDER BY rank, variant, design",
                         HL_WITH_VARIANT_RANK, HL_IS_WANTED));
    json_t *always = json_pack("[sss]", "storage_bits", "done", "to_run");
    if (s->points.impossible)
        cli_rows_add_name(always, "impossible");
    return print_designs(rows, always, err);
}

static hl_status print_means(sweep *s, json_t *rows, hl_error *err)
{
    char *means;
    hl_status status = hl_views_means(&s->db, &means, HL_IS_WANTED, err);
    if (status == HL_OK)
        status = hl_database_each(&s->db, cli_rows_take, rows, err,
                                  "%s %s ORDER BY rank, variant, storage_bits LIMIT %d", means,
                                  HL_WITH_VARIANT_RANK, MAX_SHOWN + 1);
    free(means);
    if (status != HL_OK || json_array_size(rows) > MAX_SHOWN)
        return status;
    cli_rows_print_flaw(rows);
    bool seeds = json_integer_value(json_object_get(json_array_get(rows, 0), "seeds")) > 1;
    json_t *always =
        json_pack("[ss s* sss*]", "storage_bits", "overlap", seeds ? "overlap_sd" : NULL, "ceiling",
                  "aliased", s->points.failed ? "failed" : NULL);
    if (json_integer_value(json_object_get(json_array_get(rows, 0), "score_layout")))
        cli_rows_add_name(always, "layout_gain");
    cli_rows_add_drain_rate(always, rows);
    return print_designs(rows, always, err);
}

static hl_status print_points(sweep *s, json_t *rows, hl_error *err)
{
    HL_TRY(hl_database_each(&s->db, cli_rows_take, rows, err,
                            "SELECT a.* FROM all_points a JOIN wanted USING (point)"
                            " ORDER BY position, variant"));
    json_t *names = cli_rows_columns(rows);
    json_t *document = hl_json_sweep(s->queued, s->ran, s->job.id, &s->points, rows);
    hl_status status =
        s->asked->format == CLI_CSV ? cli_rows_print(rows, names, CLI_CSV, err) : HL_OK;
    if (s->asked->format == CLI_JSON)
        cli_print_json(document);
    json_decref(document);
    json_decref(names);
    return status;
}

static hl_status print(sweep *s, hl_error *err)
{
    json_t *rows = json_array();
    hl_status status = s->asked->format != CLI_TEXT           ? print_points(s, rows, err)
                       : s->asked->dry_run                    ? print_plan(s, rows, err)
                       : s->points.done && !s->points.missing ? print_means(s, rows, err)
                                                              : HL_OK;
    json_decref(rows);
    return status;
}

static void sum_up(const sweep *s)
{
    const hl_point_counts *points = &s->points;
    const int64_t counts[] = {points->done, points->failed, points->missing, points->impossible};
    static const char *const words[] = {"done", "failed", "missing", "impossible"};
    char state[256];
    int used = 0;
    for (size_t i = 0; i < HL_LENGTH(counts); i++)
        if (counts[i] || !i)
            used += snprintf(state + used, sizeof state - (size_t)used, "%s%s %s", i ? ", " : "",
                             hl_grouped((uint64_t)counts[i]).text, words[i]);
    int64_t count = s->asked->dry_run || s->job.id ? s->queued : s->ran;
    cli_say("%s %s; the sweep has %s",
            s->asked->dry_run ? "would run"
            : s->job.id       ? "submitted"
                              : "ran",
            hl_counted((uint64_t)count, "point").text, state);
    if (s->job.id)
        cli_say("job %" PRIu64 " has %s%s; when it ends, run: hotloop merge --db %s", s->job.id,
                hl_counted((uint64_t)s->job.tasks, "task").text,
                s->job.capped ? ", the most that the cluster allows" : "", s->db.path);
}

static hl_status report(cli_call *call, sweep *s, hl_error *err)
{
    int64_t failed;
    HL_TRY(hl_count_points(&s->db, &s->points, HL_IS_WANTED, err));
    HL_TRY(print(s, err));
    HL_TRY(cli_remark_on_points(&s->db, HL_IS_WANTED, err));
    if (!s->points.done && !s->points.failed && !s->points.missing)
        return hl_misuse(err, "no point of the grid is possible");
    sum_up(s);
    HL_TRY(hl_database_number(&s->db, &failed, err,
                              "SELECT count(*) FROM queue JOIN points ON id = point"
                              " WHERE status = 'failed'"));
    call->exit_status = s->ran && failed;
    return HL_OK;
}

static hl_status carry_out(cli_call *call, sweep *s, hl_error *err)
{
    HL_TRY(check_request(s->asked, call->operands, err));
    HL_TRY(s->asked->resume ? plan_resumption(s, err) : plan_study(s, call->operands, err));
    HL_TRY(work(s, err));
    return report(call, s, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.study = cli_study_blank(), .shard = HL_WHOLE_SWEEP};
    const cli_option options[] = {
        {"db", "FILE", "the results database; made if need be", cli_take_text, &asked.path, 0},
        CLI_STUDY_OPTIONS(&asked.study),
        {"dry-run", NULL, "show the points, and change nothing", cli_take_flag, &asked.dry_run, 0},
        {"resume", NULL, "run whatever the database lacks", cli_take_flag, &asked.resume, 0},
        {"jobs", "N", "use N cores rather than all; with --slurm, per task", cli_take_jobs,
         &asked.jobs, 'j'},
        {"shard", "I/N", "run only the Ith of N parts, counting from 1", take_shard, &asked.shard,
         0},
        {"slurm", NULL, "submit a job array instead of running here", cli_take_flag, &asked.slurm,
         0},
        {"tasks", "N", "how many tasks the array should have", cli_take_positive, &asked.tasks, 0},
        {"sbatch", "OPTION", "pass this on, as in --sbatch=--time=30", cli_take_list, &asked.sbatch,
         0},
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    sweep s = {.asked = &asked};
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = carry_out(call, &s, err);
    hl_database_close(&s.db);
    cli_study_free(&asked.study);
    free(asked.sbatch.items);
    return status;
}

const cli_command cli_sweep_command = {
    .name = "sweep",
    .summary = "try a grid of detectors on traces, here or on a cluster",
    .operands = "[TRACE...] --db FILE",
    .about = "Runs every combination of the varied keys on every trace, and stores the scores for\n"
             "'query' and 'pareto'. Points that the database already has are not run again.\n"
             "Exits 1 if any point fails.",
    .example = "hotloop sweep *.hlt --vary entries=32..1024:x2 --vary ways=2,4 --db study.db",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
