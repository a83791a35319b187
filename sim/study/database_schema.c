/* Version 1 of the format. Files outlive builds: add tables and columns, but never change one. */
#include "sim/study/database_schema.h"

#include <stdlib.h>
#include <string.h>

#include "models/config/line.h"
#include "sim/engine/results_version.h"
#include "sim/study/database_views.h"
#include "sim/study/setup.h"
#include "sim/study/syntheses.h"

static const char tables[] =
    "CREATE TABLE columns (\n"
    "  name TEXT PRIMARY KEY CHECK (name GLOB '[a-z]*' AND name NOT GLOB '*[^a-z0-9_]*'),\n"
    "  role TEXT NOT NULL,\n"
    "  type TEXT NOT NULL CHECK (type IN ('INTEGER', 'REAL', 'TEXT')),\n"
    "  less_is_better INTEGER NOT NULL);\n"
    "CREATE TABLE traces (\n"
    "  id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE,\n"
    "  name TEXT NOT NULL, path TEXT NOT NULL, swept INTEGER NOT NULL);\n"
    "CREATE TABLE setups (id INTEGER PRIMARY KEY, options TEXT NOT NULL UNIQUE);\n"
    "CREATE TABLE designs (\n"
    "  id INTEGER PRIMARY KEY, version TEXT NOT NULL,\n"
    "  engine TEXT NOT NULL, engine_hash TEXT NOT NULL, engine_path TEXT, config TEXT NOT NULL,\n"
    "  UNIQUE (config, version, engine, engine_hash));\n"
    "CREATE TABLE variants (\n"
    "  design INTEGER NOT NULL REFERENCES designs, name TEXT NOT NULL, study TEXT NOT NULL,\n"
    "  position INTEGER NOT NULL, PRIMARY KEY (design, name, study)) WITHOUT ROWID;\n"
    "CREATE TABLE points (\n"
    "  id INTEGER PRIMARY KEY, design INTEGER NOT NULL REFERENCES designs,\n"
    "  setup INTEGER NOT NULL REFERENCES setups, trace INTEGER NOT NULL REFERENCES traces,\n"
    "  status TEXT NOT NULL, reason TEXT, complete INTEGER, storage_bits INTEGER,\n"
    "  cycles INTEGER, dropped INTEGER, distinct_paths INTEGER, never_filled INTEGER,\n"
    "  UNIQUE (design, setup, trace));\n"
    "CREATE TABLE intervals (\n"
    "  point INTEGER NOT NULL REFERENCES points, start INTEGER NOT NULL, end INTEGER NOT NULL,\n"
    "  PRIMARY KEY (point, start)) WITHOUT ROWID;\n";

static const struct {
    const char *role, *table;
} tables_of_roles[] = {
    {"key", "designs"}, {"option", "setups"}, {"score", "points"}, {"score", "intervals"}};

/* Another release's text stays as it is: what it meant by a key that it lacked is not known. */
static void canonical_config(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *version = (const char *)sqlite3_value_text(arguments[0]);
    const char *text = (const char *)sqlite3_value_text(arguments[1]);
    hl_config config;
    hl_error ignored;
    if (version && text && strcmp(version, hl_results_version) == 0 &&
        hl_config_line_parse(&config, text, &ignored) == HL_OK)
        sqlite3_result_text(context, hl_config_line_of(&config).text, -1,
                            SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    else
        sqlite3_result_value(context, arguments[1]);
}

hl_status hl_schema_connect(hl_database *db, hl_error *err)
{
    int code =
        sqlite3_create_function(db->sql, "canonical_config", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                NULL, canonical_config, NULL, NULL);
    return code == SQLITE_OK ? HL_OK : hl_database_fail(db, err);
}

hl_status hl_schema_create(hl_database *db, hl_error *err)
{
    return hl_database_run(db, err, "PRAGMA application_id = %d; PRAGMA user_version = %d; %s",
                           HL_DATABASE_ID, HL_DATABASE_VERSION, tables);
}

static hl_status widen_table(hl_database *db, const char *table, const char *role, hl_error *err)
{
    char *changes;
    hl_status status = hl_database_text(
        db, &changes, err,
        "SELECT group_concat('ALTER TABLE main.%s ADD \"' || name || '\" ' || type, ';')"
        " FROM (SELECT name, type FROM main.columns WHERE role = %Q"
        "  AND name NOT IN (SELECT name FROM pragma_table_info(%Q, 'main')) ORDER BY rowid)",
        table, role, table);
    if (status == HL_OK)
        status = hl_database_run(db, err, "%s", changes);
    free(changes);
    return status;
}

/* Follows new rows of `columns`, if there are any since SQLite counted `changes`. */
static hl_status add_new_columns(hl_database *db, int changes, hl_error *err)
{
    if (sqlite3_total_changes(db->sql) == changes)
        return HL_OK;
    for (size_t i = 0; i < HL_LENGTH(tables_of_roles); i++)
        HL_TRY(widen_table(db, tables_of_roles[i].table, tables_of_roles[i].role, err));
    return hl_views_create(db, err);
}

static hl_status register_column(hl_database *db, const char *name, const char *role,
                                 const char *type, bool less_is_better, hl_error *err)
{
    return hl_database_run(db, err,
                           "INSERT INTO main.columns (name, role, type, less_is_better)"
                           " VALUES (%Q, %Q, %Q, %d) ON CONFLICT DO NOTHING",
                           name, role, type, less_is_better);
}

static hl_status register_columns(hl_database *db, hl_error *err)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        const char *type = key->type == HL_CONFIG_CHOICE        ? "TEXT"
                           : key->type == HL_CONFIG_THOUSANDTHS ? "REAL"
                                                                : "INTEGER";
        HL_TRY(register_column(db, key->name, "key", type, false, err));
    }
    HL_TRY(register_column(db, "start_at", "option", "TEXT", false, err));
    HL_TRY(register_column(db, "stop_at", "option", "TEXT", false, err));
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        HL_TRY(register_column(db, option->name, "option", "INTEGER", false, err));
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        HL_TRY(register_column(db, kind->name, "score", "REAL", kind->less_is_better, err));
    return HL_OK;
}

/* A key is added with a default that changes nothing, so that is what the older designs had. */
static hl_status fill_in_key(hl_database *db, const hl_config_key *key, hl_error *err)
{
    hl_config defaults;
    HL_TRY(hl_config_key_parse(key, key->initial, &defaults, err));
    hl_config_text value = hl_config_key_text(key, &defaults);
    return hl_database_run(
        db, err,
        key->type == HL_CONFIG_CHOICE
            ? "UPDATE OR IGNORE main.designs SET \"%w\" = %Q, %s version = %Q AND \"%w\" IS NULL"
            : "UPDATE OR IGNORE main.designs SET \"%w\" = %s, %s version = %Q AND \"%w\" IS NULL",
        key->name, value.text, "config = canonical_config(version, config) WHERE",
        hl_results_version, key->name);
}

hl_status hl_schema_update(hl_database *db, hl_error *err)
{
    int changes = sqlite3_total_changes(db->sql);
    HL_TRY(hl_syntheses_create(db, err));
    HL_TRY(register_columns(db, err));
    HL_TRY(add_new_columns(db, changes, err));
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        HL_TRY(fill_in_key(db, key, err));
    return HL_OK;
}

hl_status hl_schema_adopt(hl_database *db, hl_error *err)
{
    int changes = sqlite3_total_changes(db->sql);
    HL_TRY(hl_database_run(db, err,
                           "INSERT INTO main.columns (name, role, type, less_is_better)"
                           " SELECT name, role, type, less_is_better FROM other.columns"
                           " WHERE true ORDER BY rowid ON CONFLICT DO NOTHING"));
    return add_new_columns(db, changes, err);
}
