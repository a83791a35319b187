/* Each file numbers its rows in its own way, so rows are matched by what they describe. */
#include "sim/study/database_merge.h"

#include <stdlib.h>

#include "sim/study/database_file.h"
#include "sim/study/database_schema.h"
#include "sim/study/syntheses.h"

typedef struct transfer {
    hl_database *db;
    const char *from, *to;         /* schemas */
    char *keys, *options, *scores; /* the columns that both have */
} transfer;

static const char facts[] =
    "status, reason, complete, storage_bits, cycles, dropped, distinct_paths, never_filled";

/* For a design `a` of the source, and `b` of the target. */
static const char same_design[] =
    "b.config = canonical_config(a.version, a.config) AND b.version = a.version"
    " AND b.engine = a.engine AND b.engine_hash = a.engine_hash";

static hl_status list_columns(transfer *t, hl_error *err)
{
#define SHARED(role) "role = '" role "' AND name IN (SELECT name FROM other.columns)"
    HL_TRY(hl_database_list_columns(t->db, &t->keys, SHARED("key"), ", \"@\"", err));
    HL_TRY(hl_database_list_columns(t->db, &t->options, SHARED("option"), ", \"@\"", err));
    return hl_database_list_columns(t->db, &t->scores, SHARED("score"), ", \"@\"", err);
}

static hl_status copy_descriptions(const transfer *t, hl_error *err)
{
    HL_TRY(hl_database_run(t->db, err,
                           "INSERT INTO %s.traces (hash, name, path, swept)"
                           " SELECT hash, name, path, swept FROM %s.traces"
                           " WHERE id IN (SELECT trace FROM moving)"
                           " ON CONFLICT DO UPDATE SET (name, path, swept) ="
                           "  (excluded.name, excluded.path, excluded.swept)"
                           " WHERE excluded.swept > swept",
                           t->to, t->from));
    HL_TRY(hl_database_run(t->db, err,
                           "INSERT INTO %s.setups (options%s) SELECT options%s FROM %s.setups"
                           " WHERE id IN (SELECT setup FROM moving) ON CONFLICT DO NOTHING",
                           t->to, t->options, t->options, t->from));
    return hl_database_run(
        t->db, err,
        "INSERT INTO %s.designs (version, engine, engine_hash, engine_path, config%s)"
        " SELECT version, engine, engine_hash, engine_path, canonical_config(version, config)%s"
        " FROM %s.designs WHERE id IN (SELECT design FROM moving) ON CONFLICT DO NOTHING",
        t->to, t->keys, t->keys, t->from);
}

/* Gives the rows of `moving` the target's ids, and drops the points that the target has done. */
static hl_status renumber(const transfer *t, hl_error *err)
{
    return hl_database_run(
        t->db, err,
        "UPDATE moving SET"
        " trace = (SELECT b.id FROM %s.traces a JOIN %s.traces b USING (hash) WHERE a.id = trace),"
        " setup = (SELECT b.id FROM %s.setups a JOIN %s.setups b USING (options)"
        "  WHERE a.id = setup),"
        " design = (SELECT b.id FROM %s.designs a JOIN %s.designs b ON %s WHERE a.id = design);"
        "DELETE FROM moving AS m WHERE EXISTS (SELECT 1 FROM %s.points WHERE status = 'done'"
        " AND (design, setup, trace) = (m.design, m.setup, m.trace))",
        t->from, t->to, t->from, t->to, t->from, t->to, same_design, t->to);
}

static hl_status copy_points(const transfer *t, hl_error *err)
{
    HL_TRY(hl_database_run(t->db, err,
                           "INSERT INTO %s.points (design, setup, trace, status, storage_bits)"
                           " SELECT m.design, m.setup, m.trace, 'missing', storage_bits"
                           " FROM moving m JOIN %s.points ON id = source"
                           " WHERE true ORDER BY source ON CONFLICT DO NOTHING;"
                           "UPDATE moving AS m SET target = (SELECT id FROM %s.points"
                           " WHERE (design, setup, trace) = (m.design, m.setup, m.trace))",
                           t->to, t->from, t->to));
    HL_TRY(hl_database_run(t->db, err,
                           "UPDATE %s.points AS p SET (%s%s) ="
                           " (SELECT %s%s FROM %s.points q WHERE q.id = m.source)"
                           " FROM moving m WHERE p.id = m.target AND m.state != 'missing'",
                           t->to, facts, t->scores, facts, t->scores, t->from));
    return hl_database_run(t->db, err,
                           "INSERT OR REPLACE INTO %s.intervals (point, start, end%s)"
                           " SELECT target, start, end%s"
                           " FROM moving JOIN %s.intervals ON point = source",
                           t->to, t->scores, t->scores, t->from);
}

static hl_status move(transfer *t, const char *points, int64_t *gained, hl_error *err)
{
    HL_TRY(list_columns(t, err));
    HL_TRY(hl_database_run(t->db, err,
                           "CREATE TEMP TABLE moving AS SELECT id AS source, id AS target,"
                           " status AS state, design, setup, trace FROM %s.points WHERE id IN (%s)",
                           t->from, points));
    HL_TRY(copy_descriptions(t, err));
    HL_TRY(renumber(t, err));
    HL_TRY(copy_points(t, err));
    HL_TRY(
        hl_database_number(t->db, gained, err, "SELECT count(*) FROM moving WHERE state = 'done'"));
    return hl_database_run(t->db, err, "DROP TABLE moving");
}

static hl_status move_between(hl_database *db, const char *from, const char *to, const char *points,
                              int64_t *gained, hl_error *err)
{
    transfer t = {.db = db, .from = from, .to = to};
    hl_status status = move(&t, points, gained, err);
    free(t.keys);
    free(t.options);
    free(t.scores);
    return status;
}

/* Figures that the target has stay, unless only the source's were placed and routed. */
static hl_status take_figures(hl_database *db, hl_error *err)
{
    int64_t count;
    HL_TRY(hl_syntheses_count(db, "other", &count, err));
    if (!count)
        return HL_OK;
    char *keys;
    hl_status status = hl_database_list_columns(db, &keys, SHARED("key"), ", \"@\"", err);
    if (status == HL_OK)
        status = hl_database_run(
            db, err,
            "INSERT INTO main.designs (version, engine, engine_hash, config%s)"
            " SELECT version, engine, engine_hash, canonical_config(version, config)%s FROM "
            "other.designs"
            " WHERE id IN (SELECT design FROM other.syntheses) ON CONFLICT DO NOTHING;"
            "REPLACE INTO main.syntheses (design" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS ")"
            " SELECT b.id" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS " FROM other.syntheses s"
            " JOIN other.designs a ON a.id = s.design JOIN main.designs b ON %s"
            " WHERE NOT EXISTS (SELECT 1 FROM main.syntheses t WHERE (t.design, t.flow) ="
            "  (b.id, s.flow) AND (t.fmax_mhz NOTNULL OR s.fmax_mhz ISNULL))",
            keys, keys, same_design);
    free(keys);
    return status;
}

static hl_status take_all(hl_database *db, hl_table_merger *rest, int64_t *gained, hl_error *err)
{
    HL_TRY(hl_schema_adopt(db, err));
    HL_TRY(move_between(db, "other", "main", "SELECT id FROM other.points", gained, err));
    HL_TRY(hl_database_run(db, err,
                           "INSERT OR IGNORE INTO main.variants (design, name, study, position)"
                           " SELECT b.id, v.name, v.study, v.position FROM other.variants v"
                           " JOIN other.designs a ON a.id = v.design JOIN main.designs b ON %s",
                           same_design));
    HL_TRY(hl_database_run(db, err,
                           "CREATE TEMP TABLE IF NOT EXISTS merged_versions (version UNIQUE);"
                           "INSERT OR IGNORE INTO merged_versions SELECT version FROM other.designs"
                           " WHERE id IN (SELECT design FROM other.points)"));
    HL_TRY(take_figures(db, err));
    if (rest)
        HL_TRY(rest(db, err));
    int64_t older;
    HL_TRY(hl_database_number(db, &older, err,
                              "SELECT count(*) FROM main.columns"
                              " WHERE name NOT IN (SELECT name FROM other.columns)"));
    return older ? hl_schema_update(db, err) : HL_OK;
}

hl_status hl_merge_from(hl_database *db, const char *path, hl_table_merger *rest, int64_t *gained,
                        hl_error *err)
{
    int64_t count = 0;
    hl_status status = hl_database_attach(db, path, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK) {
        status = hl_database_end(db, take_all(db, rest, &count, err), err);
        if (status != HL_OK)
            hl_error_prefix(err, "cannot merge %s", path);
    }
    hl_database_detach(db);
    *gained += status == HL_OK ? count : 0;
    return status;
}

hl_status hl_merge_into(hl_database *db, const char *path, const char *points, hl_error *err)
{
    int64_t count;
    hl_status status = hl_database_attach(db, NULL, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK)
        status =
            hl_database_end_step(db, move_between(db, "main", "other", points, &count, err), err);
    if (status == HL_OK)
        status = hl_database_file_replace(path, db->sql, "other", NULL, err);
    hl_database_detach(db);
    return status;
}
