/* Builds each statement from the tables of keys, options and scores. */
#include "sim/study/database_store.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "models/config/line.h"
#include "sim/engine/results_version.h"

hl_status hl_store_trace(hl_database *db, int64_t *id, const char *hash, const char *path,
                         hl_error *err)
{
    struct timespec clock;
    clock_gettime(CLOCK_REALTIME, &clock);
    long long now = clock.tv_sec * 1000LL + clock.tv_nsec / 1000000;
    /* Of the traces that have had one path, the last one swept counts, whatever clocks say. */
    return hl_database_number(
        db, id, err,
        "INSERT INTO traces (hash, name, path, swept)"
        " SELECT %Q, %Q, %Q, max(%lld, ifnull(max(swept), 0) + 1) FROM traces WHERE path = %Q"
        " ON CONFLICT DO UPDATE SET (name, path, swept) ="
        "  (excluded.name, excluded.path, excluded.swept) RETURNING id",
        hash, basename(path), path, now, path);
}

/* Runs and frees a statement that returns an id. */
static hl_status finish(hl_database *db, int64_t *id, sqlite3_str *builder, hl_error *err)
{
    char *sql = sqlite3_str_finish(builder);
    hl_status status = sql ? hl_database_number(db, id, err, "%s", sql) : hl_fail_memory(err);
    sqlite3_free(sql);
    return status;
}

hl_status hl_store_setup(hl_database *db, int64_t *id, const hl_setup *setup, hl_error *err)
{
    char *options = hl_setup_format(setup);
    if (!options)
        return hl_fail_memory(err);
    sqlite3_str *sql = sqlite3_str_new(db->sql);
    sqlite3_str_appendall(sql, "INSERT INTO setups (options, start_at, stop_at");
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        sqlite3_str_appendf(sql, ", \"%w\"", option->name);
    sqlite3_str_appendf(sql, ") VALUES (%Q, %Q, %Q", options, setup->start_at, setup->stop_at);
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        sqlite3_str_appendf(sql, ", %llu", (unsigned long long)hl_setup_get(setup, option));
    sqlite3_str_appendall(sql, ") ON CONFLICT DO UPDATE SET options = options RETURNING id");
    free(options);
    return finish(db, id, sql, err);
}

hl_status hl_store_design(hl_database *db, int64_t *id, const hl_point *design,
                          const char *engine_path, const char *engine_hash, hl_error *err)
{
    sqlite3_str *sql = sqlite3_str_new(db->sql);
    sqlite3_str_appendall(sql,
                          "INSERT INTO designs (version, engine, engine_hash, engine_path, config");
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        sqlite3_str_appendf(sql, ", \"%w\"", key->name);
    sqlite3_str_appendf(sql, ") VALUES (%Q, %Q, %Q, %Q, %Q", hl_results_version,
                        design->engine->name, engine_hash, engine_path,
                        hl_config_line_of(&design->config).text);
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        sqlite3_str_appendf(sql, key->type == HL_CONFIG_CHOICE ? ", %Q" : ", %s",
                            hl_config_key_text(key, &design->config).text);
    sqlite3_str_appendall(
        sql, ") ON CONFLICT DO UPDATE SET engine_path = excluded.engine_path RETURNING id");
    return finish(db, id, sql, err);
}

/* Appends `pattern` for each score, with its name for the %w, if there is one. */
static void append_scores(sqlite3_str *sql, const char *pattern)
{
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        sqlite3_str_appendf(sql, pattern, kind->name);
}

static hl_status prepare(hl_database *db, sqlite3_stmt **out, sqlite3_str *builder, hl_error *err)
{
    char *sql = sqlite3_str_finish(builder);
    *out = NULL;
    hl_status status = sql ? hl_database_prepare(db, out, err, "%s", sql) : hl_fail_memory(err);
    sqlite3_free(sql);
    return status;
}

/* Scores are bound, as text would round them. SQLite stores NAN as NULL. */
static hl_status step_with_scores(hl_database *db, sqlite3_stmt *statement, int first,
                                  const hl_scores *scores, hl_error *err)
{
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        sqlite3_bind_double(statement, first++, hl_score_value(kind, scores));
    hl_status status = sqlite3_step(statement) == SQLITE_DONE ? HL_OK : hl_database_fail(db, err);
    sqlite3_reset(statement);
    return status;
}

static hl_status store_intervals(hl_database *db, int64_t point, const hl_outcome *outcome,
                                 hl_error *err)
{
    sqlite3_str *sql = sqlite3_str_new(db->sql);
    sqlite3_str_appendall(sql, "INSERT OR REPLACE INTO intervals (point, start, end");
    append_scores(sql, ", \"%w\"");
    sqlite3_str_appendf(sql, ") VALUES (%lld, ?, ?", (long long)point);
    append_scores(sql, ", ?");
    sqlite3_str_appendall(sql, ")");
    sqlite3_stmt *insert;
    hl_status status = prepare(db, &insert, sql, err);
    for (size_t i = 0; status == HL_OK && i < outcome->intervals.count; i++) {
        const hl_interval *interval = &outcome->intervals.items[i];
        sqlite3_bind_int64(insert, 1, (int64_t)interval->start);
        sqlite3_bind_int64(insert, 2, (int64_t)interval->end);
        status = step_with_scores(db, insert, 3, &interval->scores, err);
    }
    sqlite3_finalize(insert);
    return status;
}

hl_status hl_store_outcome(hl_database *db, int64_t point, const hl_outcome *outcome, bool complete,
                           hl_error *err)
{
    if (outcome->failure)
        return hl_store_failure(db, point, outcome->failure, err);
    sqlite3_str *sql = sqlite3_str_new(db->sql);
    sqlite3_str_appendf(
        sql,
        "UPDATE points SET status = 'done', reason = NULL, complete = %d, never_filled = %d,"
        " storage_bits = %llu, cycles = %llu, dropped = %llu, distinct_paths = %llu",
        complete, outcome->never_filled, (unsigned long long)outcome->storage_bits,
        (unsigned long long)outcome->cycles, (unsigned long long)outcome->dropped,
        (unsigned long long)outcome->distinct_paths);
    append_scores(sql, ", \"%w\" = ?");
    sqlite3_str_appendf(sql, " WHERE id = %lld AND status != 'done'", (long long)point);
    sqlite3_stmt *update;
    hl_status status = prepare(db, &update, sql, err);
    if (status == HL_OK)
        status = step_with_scores(db, update, 1, &outcome->scores, err);
    sqlite3_finalize(update);
    if (status != HL_OK || !sqlite3_changes(db->sql) || !outcome->intervals.count)
        return status;
    return store_intervals(db, point, outcome, err);
}

hl_status hl_store_failure(hl_database *db, int64_t point, const char *reason, hl_error *err)
{
    return hl_database_run(
        db, err,
        "UPDATE points SET status = 'failed', reason = %Q WHERE id = %lld AND status != 'done'",
        reason, (long long)point);
}
