/*
 * Cuts the queue into passes, each of which is one trial on one trace. A long pass shares more
 * work, but a kill loses all of it, and every table in it is in memory at once.
 */
#include "sim/study/sweep_runner.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "models/config/line.h"
#include "models/config/storage.h"
#include "sim/engine/weighted_trial.h"
#include "sim/study/database_store.h"
#include "sim/study/engine_set.h"
#include "sim/study/trace_file.h"

/* Rough costs, in units of one more table beside others. */
enum {
    COST_OF_INSTANCE = 16,
    COST_OF_UNSHARED = 128, /* an engine that shares nothing, such as the RTL */
    BUDGET_PER_CORE = 1024,
    BITS_PER_PASS = 1 << 30,
};

typedef struct pass {
    HL_ARRAY(hl_point) points;
    HL_ARRAY(int64_t) ids;
    int64_t trace, setup;
    char *trace_path, *trace_hash, *options;
    uint64_t cost, bits;
} pass;

/* What the passes over one trace under one setup share. Zeroed, it is empty. */
typedef struct subject {
    int64_t trace, setup;
    hl_window window;
    hl_reader *reader;
    hl_loop_truth loops;
} subject;

typedef struct run {
    const hl_runner *runner;
    hl_database *db;
    hl_engine_set engines;
    hl_trace_file source;     /* of the latest pass */
    uint64_t budget;          /* of a pass */
    int64_t length, from, to; /* of the queue; this pass has its positions in (from, to] */
    pass pass;
    subject subject;     /* of the latest pass */
    int64_t unstartable; /* a point that could not be set up, which ends the pass; or 0 */
    hl_error why;        /* it could not */
} run;

enum {
    POSITION,
    POINT,
    TRACE,
    SETUP,
    TRACE_PATH,
    TRACE_HASH,
    OPTIONS,
    ENGINE,
    ENGINE_HASH,
    CONFIG
};

/* Asks anew for each pass, since another command may be working on the same points. */
static const char next_points[] =
    "SELECT position, point, trace, setup, t.path, t.hash, options,"
    " ifnull(engine_path, engine), engine_hash, config"
    " FROM queue CROSS JOIN points p ON p.id = point JOIN traces t ON t.id = trace"
    " JOIN setups s ON s.id = setup JOIN designs d ON d.id = design"
    " WHERE position > %lld AND status != 'done' ORDER BY position";

static hl_status read_point(run *r, hl_point *point, sqlite3_stmt *row, hl_error *err)
{
    HL_TRY(hl_config_line_parse(&point->config, hl_row_text(row, CONFIG), err));
    HL_TRY(hl_engine_set_find(&r->engines, &point->engine, hl_row_text(row, ENGINE), err));
    const char *hash = hl_engine_set_loaded(&r->engines, point->engine)->hash;
    if (strcmp(hash, hl_row_text(row, ENGINE_HASH)) != 0)
        return hl_fail(err, "%s has changed since the sweep was planned", hl_row_text(row, ENGINE));
    return hl_engine_check(point->engine, &point->config, err);
}

static bool begin_pass(pass *p, sqlite3_stmt *row)
{
    p->trace = sqlite3_column_int64(row, TRACE);
    p->setup = sqlite3_column_int64(row, SETUP);
    p->trace_path = strdup(hl_row_text(row, TRACE_PATH));
    p->trace_hash = strdup(hl_row_text(row, TRACE_HASH));
    p->options = strdup(hl_row_text(row, OPTIONS));
    return p->trace_path && p->trace_hash && p->options;
}

static uint64_t cost_of(const pass *p, const hl_point *point)
{
    const hl_point *last = p->points.count ? &p->points.items[p->points.count - 1] : NULL;
    if (!point->engine->shares)
        return COST_OF_UNSHARED;
    bool shares = last && last->engine == point->engine &&
                  point->engine->shares(&last->config, &point->config);
    return shares ? 1 : COST_OF_INSTANCE;
}

static hl_status take_point(void *context, sqlite3_stmt *row, hl_error *err)
{
    run *r = context;
    pass *p = &r->pass;
    if (!p->points.count && !begin_pass(p, row))
        return hl_fail_memory(err);
    if (p->cost >= r->budget || p->bits >= BITS_PER_PASS ||
        p->trace != sqlite3_column_int64(row, TRACE) ||
        p->setup != sqlite3_column_int64(row, SETUP))
        return HL_END;
    r->to = sqlite3_column_int64(row, POSITION);
    hl_point point;
    if (read_point(r, &point, row, &r->why) != HL_OK) {
        r->unstartable = sqlite3_column_int64(row, POINT);
        return HL_END;
    }
    p->cost += cost_of(p, &point);
    p->bits += hl_config_storage(&point.config).total;
    bool kept = hl_array_push(&p->points, point) &&
                hl_array_push(&p->ids, sqlite3_column_int64(row, POINT));
    return kept ? HL_OK : hl_fail_memory(err);
}

/* A task may start days after it was planned. */
static hl_status check_trace(run *r, hl_error *err)
{
    const pass *p = &r->pass;
    hl_trace_file *source = &r->source;
    if (!source->path || strcmp(source->path, p->trace_path) != 0 ||
        !hl_trace_file_is_current(source)) {
        free(source->path);
        HL_TRY(hl_trace_file_identify(source, p->trace_path, err));
    }
    if (strcmp(source->hash, p->trace_hash) != 0)
        return hl_fail(err, "%s has changed since the sweep was planned", p->trace_path);
    return HL_OK;
}

static void show_progress(void *context, double fraction)
{
    const run *r = context;
    r->runner->progress(((double)r->from + fraction * (double)(r->to - r->from)) /
                        (double)r->length);
}

static void close_subject(subject *s)
{
    hl_loop_truth_clear(&s->loops);
    hl_symbols_free(s->loops.symbols);
    hl_reader_close(s->reader);
    *s = (subject){0};
}

static hl_status open_subject(run *r, const char *trace, const hl_setup *setup, hl_error *err)
{
    const pass *p = &r->pass;
    subject *s = &r->subject;
    if (s->reader && s->trace == p->trace && s->setup == p->setup) {
        hl_reader_rewind(s->reader);
        return HL_OK;
    }
    close_subject(s);
    s->trace = p->trace;
    s->setup = p->setup;
    HL_TRY(hl_setup_window(setup, trace, NULL, &s->window, err));
    HL_TRY(hl_reader_open(&s->reader, trace, &s->window, err));
    HL_TRY(check_trace(r, err)); /* that this is the file that was opened */
    return hl_symbols_create(&s->loops.symbols, &hl_reader_meta(s->reader)->modules, err);
}

/* The intervals open their files anew, so those are checked again afterwards. */
static hl_status try_intervals(run *r, hl_trial *trial, const hl_simpoint_files *files,
                               const hl_trial_request *each, hl_error *err)
{
    hl_weighted_request request = {.files = files, .window = r->subject.window, .trial = *each};
    hl_weighted_trial weighted;
    hl_status status = hl_weighted_trial_run(&weighted, &request, err);
    *trial = weighted.means;
    weighted.means = (hl_trial){0};
    hl_weighted_trial_free(&weighted);
    return status == HL_OK ? check_trace(r, err) : status;
}

static hl_status try_points(run *r, hl_trial *trial, bool *complete, hl_error *err)
{
    const pass *p = &r->pass;
    hl_setup setup;
    HL_TRY(check_trace(r, err));
    HL_TRY(hl_setup_parse(&setup, p->options, err));
    hl_simpoint_files files;
    bool is_sampled = hl_simpoint_files_of(p->trace_path, &files);
    HL_TRY(open_subject(r, is_sampled ? files.trace : p->trace_path, &setup, err));
    hl_trial_request request = {
        .reader = r->subject.reader,
        .points = p->points.items,
        .point_count = p->points.count,
        .scoring = setup.scoring,
        .loops = &r->subject.loops,
        .jobs = r->runner->jobs,
        .notify = r->runner->notify,
        .progress = r->runner->progress ? show_progress : NULL,
        .context = r,
    };
    HL_TRY(is_sampled ? try_intervals(r, trial, &files, &request, err)
                      : hl_trial_run(trial, &request, err));
    *complete = !hl_reader_flaw(request.reader);
    return HL_OK;
}

static hl_status run_pass(run *r, hl_error *err)
{
    const pass *p = &r->pass;
    hl_trial trial = {0};
    hl_error why;
    bool complete = false;
    bool tried = p->points.count && try_points(r, &trial, &complete, &why) == HL_OK;
    hl_status status = hl_database_begin(r->db, err);
    for (size_t i = 0; status == HL_OK && i < p->ids.count; i++)
        status = tried ? hl_store_outcome(r->db, p->ids.items[i], &trial.outcomes[i], complete, err)
                       : hl_store_failure(r->db, p->ids.items[i], why.message, err);
    if (status == HL_OK && r->unstartable)
        status = hl_store_failure(r->db, r->unstartable, r->why.message, err);
    hl_trial_free(&trial);
    if (!tried)
        close_subject(&r->subject);
    return hl_database_end_step(r->db, status, err);
}

static void free_pass(pass *p)
{
    free(p->points.items);
    free(p->ids.items);
    free(p->trace_path);
    free(p->trace_hash);
    free(p->options);
    *p = (pass){0};
}

/* HL_END if the queue is empty. */
static hl_status run_next(run *r, int64_t *ran, hl_error *err)
{
    r->from = r->to;
    r->unstartable = 0;
    hl_status status = hl_database_each(r->db, take_point, r, err, next_points, (long long)r->from);
    if (status == HL_OK)
        status = r->to > r->from ? run_pass(r, err) : HL_END;
    *ran += (int64_t)r->pass.ids.count + (r->unstartable != 0);
    free_pass(&r->pass);
    return status;
}

hl_status hl_runner_run(const hl_runner *runner, hl_database *db, int64_t *ran, hl_error *err)
{
    long cores = runner->jobs ? runner->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    run r = {
        .runner = runner, .db = db, .budget = BUDGET_PER_CORE * (uint64_t)(cores > 1 ? cores : 1)};
    hl_status status = hl_database_number(db, &r.length, err, "SELECT count(*) FROM queue");
    while (status == HL_OK)
        status = run_next(&r, ran, err);
    close_subject(&r.subject);
    free(r.source.path);
    hl_engine_set_free(&r.engines);
    return status == HL_END ? hl_database_save(db, err) : status;
}
