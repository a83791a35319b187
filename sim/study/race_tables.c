/* Files outlive builds: add tables and columns, but never change one. */
#include "sim/study/race_tables.h"

static const char tables[] =
    "CREATE TABLE IF NOT EXISTS race_checks (\n"
    "  id INTEGER PRIMARY KEY, command TEXT NOT NULL, tool TEXT NOT NULL,\n"
    "  complete INTEGER NOT NULL, flaw TEXT, checked INTEGER NOT NULL, UNIQUE (command, tool));\n"
    "CREATE TABLE IF NOT EXISTS races (\n"
    "  id INTEGER PRIMARY KEY, race_check INTEGER NOT NULL REFERENCES race_checks,\n"
    "  rank INTEGER NOT NULL, variable TEXT NOT NULL, storage TEXT NOT NULL, declared_file TEXT,\n"
    "  declared_line INTEGER, kind TEXT NOT NULL, count INTEGER NOT NULL, doubt TEXT,\n"
    "  suppression TEXT);\n"
    "CREATE TABLE IF NOT EXISTS race_accesses (\n"
    "  race INTEGER NOT NULL REFERENCES races, side INTEGER NOT NULL, kind TEXT, size INTEGER,\n"
    "  thread INTEGER, thread_name TEXT, exact INTEGER NOT NULL, function TEXT, file TEXT,\n"
    "  line INTEGER, source TEXT, PRIMARY KEY (race, side)) WITHOUT ROWID;\n"
    "CREATE TABLE IF NOT EXISTS race_frames (\n"
    "  race INTEGER NOT NULL REFERENCES races, stack TEXT NOT NULL, depth INTEGER NOT NULL,\n"
    "  address TEXT NOT NULL, function TEXT, module TEXT, file TEXT, line INTEGER,\n"
    "  PRIMARY KEY (race, stack, depth)) WITHOUT ROWID;\n"
    "CREATE TABLE IF NOT EXISTS race_problems (\n"
    "  race_check INTEGER NOT NULL REFERENCES race_checks, kind TEXT NOT NULL,\n"
    "  message TEXT NOT NULL, count INTEGER NOT NULL, function TEXT, file TEXT, line INTEGER);\n";

/* What belonged to checks that have been deleted. */
static const char drop_orphans[] =
    "DELETE FROM main.race_problems WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.races WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.race_accesses WHERE race NOT IN (SELECT id FROM main.races);"
    "DELETE FROM main.race_frames WHERE race NOT IN (SELECT id FROM main.races)";

hl_status hl_race_tables_create(hl_database *db, hl_error *err)
{
    return hl_database_run(db, err, "%s", tables);
}

hl_status hl_race_tables_forget(hl_database *db, const char *command, const char *tool,
                                hl_error *err)
{
    return hl_database_run(db, err, "DELETE FROM race_checks WHERE command = %Q AND tool = %Q; %s",
                           command, tool, drop_orphans);
}

#define NEWER_RACES                                                                                \
    "(SELECT r.id AS race, shift FROM other.races r JOIN newer ON race_check = newer.id)"          \
    " USING (race)"

/* `shift` is added to the ids, to keep them clear of those that are there. */
static hl_status copy_newer_checks(hl_database *db, long long shift, hl_error *err)
{
    return hl_database_run(
        db, err,
        "CREATE TEMP TABLE newer AS SELECT id, %lld AS shift FROM other.race_checks o"
        " WHERE NOT EXISTS (SELECT 1 FROM main.race_checks"
        " WHERE (command, tool) = (o.command, o.tool) AND checked >= o.checked);"
        "DELETE FROM main.race_checks WHERE (command, tool) IN"
        " (SELECT command, tool FROM other.race_checks JOIN newer USING (id));"
        "%s;"
        "INSERT INTO main.race_checks (id, command, tool, complete, flaw, checked)"
        " SELECT id + shift, command, tool, complete, flaw, checked"
        " FROM other.race_checks JOIN newer USING (id);"
        "INSERT INTO main.races (id, race_check, " HL_RACE_COLUMNS ")"
        " SELECT r.id + shift, race_check + shift, " HL_RACE_COLUMNS
        " FROM other.races r JOIN newer ON race_check = newer.id;"
        "INSERT INTO main.race_problems (race_check, " HL_RACE_PROBLEM_COLUMNS ")"
        " SELECT race_check + shift, " HL_RACE_PROBLEM_COLUMNS
        " FROM other.race_problems JOIN newer ON race_check = id;"
        "INSERT INTO main.race_accesses (race, " HL_RACE_ACCESS_COLUMNS ")"
        " SELECT race + shift, " HL_RACE_ACCESS_COLUMNS
        " FROM other.race_accesses JOIN " NEWER_RACES ";"
        "INSERT INTO main.race_frames (race, " HL_RACE_FRAME_COLUMNS ")"
        " SELECT race + shift, " HL_RACE_FRAME_COLUMNS " FROM other.race_frames JOIN " NEWER_RACES
        ";"
        "DROP TABLE newer",
        shift, drop_orphans);
}

hl_status hl_race_tables_merge(hl_database *db, hl_error *err)
{
    int64_t has_checks, shift;
    HL_TRY(hl_database_number(db, &has_checks, err,
                              "SELECT count(*) FROM pragma_table_info('race_checks', 'other')"));
    if (!has_checks)
        return HL_OK;
    HL_TRY(hl_race_tables_create(db, err));
    HL_TRY(hl_database_number(db, &shift, err,
                              "SELECT max(id) FROM (SELECT id FROM main.race_checks"
                              " UNION ALL SELECT id FROM main.races)"));
    return copy_newer_checks(db, shift, err);
}
