/* A column has the name of the JSON key that fills it. Add columns, but never change one. */
#include "sim/diagnosis/facts.h"

#include <stdlib.h>

#include "sim/report/paths.h"

#define PLACE "function TEXT, module TEXT, file TEXT, line INTEGER, place TEXT"

static const struct {
    const char *name, *columns;
} tables[] = {
    {"profiles", "trace_hash TEXT, version TEXT, instructions INTEGER, branches INTEGER,\n"
                 "  threads INTEGER, complete INTEGER, flaw TEXT, setup TEXT"},
    {"loops", "head TEXT, " PLACE ",\n"
              "  instructions INTEGER, share REAL, inclusive INTEGER, inclusive_share REAL,\n"
              "  entries INTEGER, trips INTEGER, min_trips INTEGER, mean_trips REAL,\n"
              "  max_trips INTEGER, iterations INTEGER, distinct_iterations INTEGER,\n"
              "  top_one REAL, top_two REAL, top_eight REAL, entropy REAL, repeat REAL"},
    {"phases", "phase INTEGER, thread INTEGER, start INTEGER, end INTEGER,\n"
               "  instructions INTEGER, share REAL, similarity REAL, " PLACE},
    {"audits", "audit INTEGER PRIMARY KEY, swept INTEGER, config TEXT, entries INTEGER,\n"
               "  storage_bits INTEGER, overlap REAL, ceiling REAL, top_weight REAL,\n"
               "  aliased REAL, dropped INTEGER, distinct_paths INTEGER"},
    {"losses", "audit INTEGER, cause TEXT, lost REAL, setting TEXT, overlap REAL,\n"
               "  storage_bits INTEGER, remedy TEXT, remedy_overlap REAL, remedy_bits INTEGER,\n"
               "  path TEXT, " PLACE},
    {"changes", "audit INTEGER, setting TEXT, overlap REAL, gain REAL, storage_bits INTEGER"},
};

hl_status hl_facts_create(hl_database *db, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(tables); i++)
        HL_TRY(hl_database_run(db, err,
                               "CREATE TABLE IF NOT EXISTS main.%s (subject TEXT NOT NULL,\n  %s)",
                               tables[i].name, tables[i].columns));
    return HL_OK;
}

void hl_facts_add(json_t *facts, const char *table, json_t *row)
{
    if (!json_object_get(facts, table))
        json_object_set_new(facts, table, json_array());
    json_array_append_new(json_object_get(facts, table), row);
}

void hl_facts_add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_json_add_place(row, symbols, address, time);
    json_object_set(row, "function", json_object_get(row, "label"));
    json_object_set(row, "place", json_object_get(row, "where"));
}

static void bind_value(sqlite3_stmt *insert, int number, const json_t *value)
{
    if (json_is_string(value))
        sqlite3_bind_text(insert, number, json_string_value(value), -1, SQLITE_STATIC);
    else if (json_is_integer(value))
        sqlite3_bind_int64(insert, number, json_integer_value(value));
    else if (json_is_real(value))
        sqlite3_bind_double(insert, number, json_real_value(value));
    else if (json_is_boolean(value))
        sqlite3_bind_int(insert, number, json_is_true(value));
    else
        sqlite3_bind_null(insert, number);
}

/* Each column but `subject` and `audit`, which is NULL if 0, is a parameter of its own name. */
static hl_status prepare_insert(hl_database *db, sqlite3_stmt **out, const char *table,
                                const char *subject, int64_t audit, hl_error *err)
{
    char *values;
    hl_status status =
        hl_database_text(db, &values, err,
                         "SELECT group_concat(CASE name WHEN 'subject' THEN quote(%Q)"
                         " WHEN 'audit' THEN quote(nullif(%lld, 0)) ELSE ':' || name END)"
                         " FROM pragma_table_info(%Q, 'main')",
                         subject, (long long)audit, table);
    *out = NULL;
    if (status == HL_OK)
        status = hl_database_prepare(db, out, err, "INSERT INTO %s VALUES (%s)", table, values);
    free(values);
    return status;
}

static hl_status insert_rows(hl_database *db, const json_t *facts, const char *table,
                             const char *subject, int64_t audit, hl_error *err)
{
    const json_t *rows = json_object_get(facts, table);
    sqlite3_stmt *insert;
    hl_status status = prepare_insert(db, &insert, table, subject, audit, err);
    for (size_t row = 0; status == HL_OK && row < json_array_size(rows); row++) {
        for (int i = 1; i <= sqlite3_bind_parameter_count(insert); i++)
            bind_value(insert, i,
                       json_object_get(json_array_get(rows, row),
                                       sqlite3_bind_parameter_name(insert, i) + 1));
        if (sqlite3_step(insert) != SQLITE_DONE)
            status = hl_database_fail(db, err);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    return status;
}

hl_status hl_facts_store_audit(hl_database *db, const json_t *facts, const char *subject,
                               hl_error *err)
{
    HL_TRY(insert_rows(db, facts, "audits", subject, 0, err));
    int64_t audit = sqlite3_last_insert_rowid(db->sql);
    HL_TRY(insert_rows(db, facts, "losses", subject, audit, err));
    return insert_rows(db, facts, "changes", subject, audit, err);
}

static const char *first_text(const json_t *facts, const char *table, const char *column)
{
    const json_t *row = json_array_get(json_object_get(facts, table), 0);
    return json_string_value(json_object_get(row, column));
}

/* Audits of other configurations stay, unless the path now has another trace or window. */
static hl_status forget(hl_database *db, const json_t *facts, const char *subject, hl_error *err)
{
    return hl_database_run(db, err,
                           "DELETE FROM audits WHERE subject = %Q AND (config = %Q OR"
                           " subject NOT IN (SELECT subject FROM profiles "
                           "  WHERE trace_hash = %Q AND setup IS %Q));"
                           "DELETE FROM losses WHERE audit NOT IN (SELECT audit FROM audits);"
                           "DELETE FROM changes WHERE audit NOT IN (SELECT audit FROM audits);"
                           "DELETE FROM profiles WHERE subject = %Q;"
                           "DELETE FROM loops WHERE subject NOT IN (SELECT subject FROM profiles);"
                           "DELETE FROM phases WHERE subject NOT IN (SELECT subject FROM profiles)",
                           subject, first_text(facts, "audits", "config"),
                           first_text(facts, "profiles", "trace_hash"),
                           first_text(facts, "profiles", "setup"), subject);
}

static hl_status store(hl_database *db, const json_t *facts, const char *subject, hl_error *err)
{
    HL_TRY(hl_facts_create(db, err));
    HL_TRY(forget(db, facts, subject, err));
    HL_TRY(insert_rows(db, facts, "profiles", subject, 0, err));
    HL_TRY(insert_rows(db, facts, "loops", subject, 0, err));
    HL_TRY(insert_rows(db, facts, "phases", subject, 0, err));
    return hl_facts_store_audit(db, facts, subject, err);
}

hl_status hl_facts_store(hl_database *db, const json_t *facts, const char *subject, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, store(db, facts, subject, err), err);
}

/* Rows that meet the condition, with `audit` raised by the offset. */
static hl_status copy_rows(hl_database *db, const char *table, const char *condition,
                           int64_t offset, hl_error *err)
{
    char *values;
    hl_status status = hl_database_text(
        db, &values, err,
        "SELECT group_concat(CASE WHEN name = 'audit' THEN 'audit + %lld'"
        " WHEN name IN (SELECT name FROM pragma_table_info(%Q, 'other'))"
        " THEN printf('\"%%w\"', name) ELSE 'NULL' END) FROM pragma_table_info(%Q, 'main')",
        (long long)offset, table, table);
    if (status == HL_OK)
        status = hl_database_run(db, err, "INSERT INTO main.%s SELECT %s FROM other.%s o WHERE %s",
                                 table, values, table, condition);
    free(values);
    return status;
}

/* A table that a condition reads is copied after the others that share the condition. */
static hl_status copy_facts(hl_database *db, hl_error *err)
{
    static const char new_subject[] = "subject NOT IN (SELECT subject FROM main.profiles)";
    static const char new_audit[] =
        "audit IN (SELECT audit FROM other.audits JOIN other.profiles a USING (subject)"
        " JOIN main.profiles b USING (subject, trace_hash) WHERE a.setup IS b.setup"
        " AND (subject, config) NOT IN (SELECT subject, config FROM main.audits))";
    int64_t last;
    HL_TRY(hl_facts_create(db, err));
    HL_TRY(hl_database_number(db, &last, err, "SELECT ifnull(max(audit), 0) FROM main.audits"));
    HL_TRY(copy_rows(db, "loops", new_subject, 0, err));
    HL_TRY(copy_rows(db, "phases", new_subject, 0, err));
    HL_TRY(copy_rows(db, "profiles", new_subject, 0, err));
    HL_TRY(copy_rows(db, "losses", new_audit, last, err));
    HL_TRY(copy_rows(db, "changes", new_audit, last, err));
    return copy_rows(db, "audits", new_audit, last, err);
}

static hl_status has_facts(const char *path, int64_t *has, hl_error *err)
{
    hl_database db;
    hl_status status = hl_database_open(&db, path, HL_DATABASE_READ, err);
    if (status == HL_OK)
        status = hl_database_number(&db, has, err,
                                    "SELECT count(*) FROM pragma_table_info('profiles', 'main')");
    hl_database_close(&db);
    return status;
}

hl_status hl_facts_merge(hl_database *db, const char *path, hl_error *err)
{
    int64_t has;
    HL_TRY(has_facts(path, &has, err));
    if (!has)
        return HL_OK;
    hl_status status = hl_database_attach(db, path, HL_DATABASE_SCRATCH, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK)
        status = hl_database_end(db, copy_facts(db, err), err);
    hl_database_detach(db);
    return status;
}
