/* Stores the designs one by one, and leaves it to SQL to multiply them by the traces. */
#include "sim/study/sweep_plan.h"

#include <string.h>
#include <unistd.h>

#include "models/config/storage.h"
#include "sim/engine/results_version.h"
#include "sim/study/database_store.h"

enum {
    RECENT_FAMILIES = 256 /* bounds the search; more only cost some sharing */
};

/* Designs that one instance of an engine can run. */
typedef struct families {
    const hl_point *firsts[RECENT_FAMILIES];
    size_t count;
} families;

static size_t family_of(families *known, const hl_point *point)
{
    for (size_t age = 1; point->engine->shares && age <= known->count && age <= RECENT_FAMILIES;
         age++) {
        const hl_point *first = known->firsts[(known->count - age) % RECENT_FAMILIES];
        if (first->engine == point->engine && point->engine->shares(&first->config, &point->config))
            return known->count - age;
    }
    known->firsts[known->count % RECENT_FAMILIES] = point;
    return known->count++;
}

static hl_status recreate(hl_database *db, const char *table, hl_error *err)
{
    return hl_database_run(db, err,
                           "DROP TABLE IF EXISTS temp.%s; CREATE TEMP TABLE %s"
                           " (position INTEGER PRIMARY KEY, point INTEGER UNIQUE)",
                           table, table);
}

static hl_status add_design(hl_database *db, const hl_grid *grid, const hl_grid_design *design,
                            families *known, int64_t *id, hl_error *err)
{
    const hl_point *point = &design->point;
    hl_error why;
    bool possible = hl_engine_check(point->engine, &point->config, &why) == HL_OK;
    /* A user's detector tells its cost only when it runs. */
    bool has_cost = possible && !point->engine->file_hash;
    const hl_loaded_engine *loaded = hl_engine_set_loaded(&grid->engines, point->engine);
    HL_TRY(hl_store_design(db, id, point, loaded->path, loaded->hash, err));
    HL_TRY(hl_database_run(
        db, err, "INSERT OR IGNORE INTO grid VALUES (%lld, %llu, %Q, nullif(%llu, 0))",
        (long long)*id, possible ? family_of(known, point) : 0ULL, possible ? NULL : why.message,
        has_cost ? hl_config_storage(&point->config).total : 0ULL));
    if (!design->variant)
        return HL_OK;
    return hl_database_run(db, err,
                           "INSERT OR IGNORE INTO variants (design, name, study, position)"
                           " VALUES (%lld, %Q, %Q, %lld)",
                           (long long)*id, design->variant, grid->study,
                           (long long)(design - grid->designs.items));
}

/* Earlier builds of a user's detector or of the RTL lose their path, which marks them as replaced.
 */
static hl_status mark_replaced_builds(hl_database *db, const hl_engine_set *engines, hl_error *err)
{
    for (size_t i = 0; i < engines->count; i++)
        HL_TRY(hl_database_run(db, err,
                               "UPDATE designs SET engine_path = NULL"
                               " WHERE engine_path = %Q AND engine_hash != %Q",
                               engines->items[i].path, engines->items[i].hash));
    return HL_OK;
}

/*
 * A study of the same file name that shares a variant with this one, and is no longer where it was,
 * is this one before it moved. Release 0.1.0 kept only the name, so its studies count as moved.
 */
static hl_status forget_former_places(hl_database *db, const char *study, hl_error *err)
{
    sqlite3_stmt *others;
    HL_TRY(hl_database_prepare(db, &others, err,
                               "SELECT study FROM variants WHERE study != %Q AND name IN"
                               " (SELECT name FROM variants WHERE study = %Q) GROUP BY study",
                               study, study));
    hl_status status = HL_OK;
    int step = SQLITE_DONE;
    while (status == HL_OK && (step = sqlite3_step(others)) == SQLITE_ROW) {
        const char *other = hl_row_text(others, 0);
        if (strcmp(basename(other), basename(study)) == 0 &&
            (*other != '/' || access(other, F_OK) != 0))
            status = hl_database_run(db, err, "DELETE FROM variants WHERE study = %Q", other);
    }
    if (status == HL_OK && step != SQLITE_DONE)
        status = hl_database_fail(db, err);
    sqlite3_finalize(others);
    return status;
}

static hl_status add_designs(hl_database *db, const hl_grid *grid, int64_t *ids, hl_error *err)
{
    /* A variant is what its study last said, so that no front holds a design that has left it. */
    HL_TRY(hl_database_run(db, err,
                           "DELETE FROM variants WHERE study = %Q;"
                           "CREATE TEMP TABLE grid (design UNIQUE, family, reason, storage_bits)",
                           grid->study));
    families known = {0};
    for (size_t i = 0; i < grid->designs.count; i++) {
        int64_t id;
        HL_TRY(add_design(db, grid, &grid->designs.items[i], &known, ids ? &ids[i] : &id, err));
    }
    return grid->study ? forget_former_places(db, grid->study, err) : HL_OK;
}

static hl_status add_points(hl_database *db, const hl_trace_file *source, long long setup,
                            hl_error *err)
{
    int64_t trace;
    HL_TRY(hl_store_trace(db, &trace, source->hash, source->path, err));
    return hl_database_run(
        db, err,
        "INSERT INTO points (design, setup, trace, status, reason, storage_bits)"
        " SELECT design, %lld, %lld, iif(reason ISNULL, 'missing', 'impossible'), reason,"
        "  storage_bits FROM grid WHERE true ORDER BY family, rowid"
        " ON CONFLICT DO UPDATE SET (status, reason) = (excluded.status, excluded.reason)"
        " WHERE status != 'done' AND (status = 'impossible') != (excluded.status = 'impossible');"
        "INSERT INTO wanted (point) SELECT p.id FROM grid g CROSS JOIN points p"
        " ON (p.design, p.setup, p.trace) = (g.design, %lld, %lld) ORDER BY family, g.rowid",
        setup, (long long)trace, setup, (long long)trace);
}

static hl_status add_grid(hl_database *db, const hl_grid *grid, const hl_trace_files *traces,
                          const hl_setup *setup, int64_t *ids, hl_error *err)
{
    int64_t setup_id;
    HL_TRY(recreate(db, "wanted", err));
    HL_TRY(hl_store_setup(db, &setup_id, setup, err));
    HL_TRY(mark_replaced_builds(db, &grid->engines, err));
    HL_TRY(add_designs(db, grid, ids, err));
    for (size_t i = 0; i < traces->count; i++)
        HL_TRY(add_points(db, &traces->items[i], setup_id, err));
    return hl_database_run(db, err, "DROP TABLE grid");
}

hl_status hl_plan_grid(hl_database *db, const hl_grid *grid, const hl_trace_files *traces,
                       const hl_setup *setup, int64_t *ids, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, add_grid(db, grid, traces, setup, ids, err), err);
}

hl_status hl_plan_everything(hl_database *db, hl_error *err)
{
    HL_TRY(recreate(db, "wanted", err));
    return hl_database_run(db, err,
                           "INSERT OR IGNORE INTO wanted (point) SELECT point FROM all_points"
                           " WHERE version = %Q AND NOT replaced ORDER BY trace_hash, setup, point",
                           hl_results_version);
}

hl_status hl_plan_queue(hl_database *db, hl_shard shard, int64_t *length, hl_error *err)
{
    HL_TRY(recreate(db, "queue", err));
    HL_TRY(
        hl_database_run(db, err,
                        "INSERT INTO queue (point) SELECT point FROM ("
                        " SELECT point, status, row_number() OVER (ORDER BY position) - 1 AS rank,"
                        "  count(*) OVER () AS total"
                        " FROM wanted JOIN points ON id = point WHERE status != 'impossible')"
                        " WHERE status != 'done' AND rank * %llu / total + 1 = %llu ORDER BY rank",
                        (unsigned long long)shard.count, (unsigned long long)shard.number));
    return hl_database_number(db, length, err, "SELECT count(*) FROM queue");
}
