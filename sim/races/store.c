/* Files outlive builds: add tables and columns, but never change one. */
#include "sim/races/store.h"

#include <time.h>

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

#define RACE_COLUMNS                                                                               \
    "rank, variable, storage, declared_file, declared_line, kind, count, doubt, suppression"
#define ACCESS_COLUMNS "side, kind, size, thread, thread_name, exact, function, file, line, source"
#define FRAME_COLUMNS "stack, depth, address, function, module, file, line"
#define PROBLEM_COLUMNS "kind, message, count, function, file, line"

/* What belonged to checks that have been deleted. */
static const char drop_orphans[] =
    "DELETE FROM main.race_problems WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.races WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.race_accesses WHERE race NOT IN (SELECT id FROM main.races);"
    "DELETE FROM main.race_frames WHERE race NOT IN (SELECT id FROM main.races)";

typedef long long row_id;

hl_status hl_race_tables_create(hl_database *db, hl_error *err)
{
    return hl_database_run(db, err, "%s", tables);
}

static hl_status store_stack(hl_database *db, row_id race, const char *name, hl_race_stack stack,
                             hl_error *err)
{
    for (size_t depth = 0; depth < stack.depth; depth++) {
        const hl_race_frame *frame = &stack.frames[depth];
        HL_TRY(hl_database_run(db, err,
                               "INSERT INTO race_frames (race, " FRAME_COLUMNS ")"
                               " VALUES (%lld, %Q, %lld, '0x%llx', %Q, %Q, %Q, nullif(%u, 0))",
                               race, name, (long long)depth, (unsigned long long)frame->address,
                               frame->function, frame->module, frame->file, frame->line));
    }
    return HL_OK;
}

static hl_status store_access(hl_database *db, row_id race, const char *side,
                              const hl_race_access *access, hl_error *err)
{
    hl_race_frame site = hl_race_access_site(access);
    HL_TRY(hl_database_run(db, err,
                           "INSERT INTO race_accesses (race, " ACCESS_COLUMNS ")"
                           " VALUES (%lld, %s, %Q,"
                           " nullif(%u, 0), nullif(%u, 0), %Q, %d, %Q, %Q, nullif(%u, 0), %Q)",
                           race, side, hl_race_action_name(access->action), access->size,
                           access->thread, access->thread_name, access->exact, site.function,
                           site.file, site.line, access->source));
    HL_TRY(store_stack(db, race, side, access->stack, err));
    return store_stack(db, race, "until", access->until, err);
}

static hl_status store_race(hl_database *db, row_id check, size_t rank, const hl_race *race,
                            hl_error *err)
{
    const hl_race_variable *variable = &race->variable;
    HL_TRY(hl_database_run(db, err,
                           "INSERT INTO races (race_check, " RACE_COLUMNS ")"
                           " VALUES (%lld, %lld, %Q, %Q, %Q, nullif(%u, 0), %Q, %llu, %Q, %Q)",
                           check, (long long)rank, variable->name,
                           hl_race_storage_name(variable->storage), variable->file, variable->line,
                           hl_race_kind(race), (unsigned long long)race->count,
                           hl_race_doubt_reason(race->doubt), race->suppression));
    row_id id = sqlite3_last_insert_rowid(db->sql);
    HL_TRY(store_access(db, id, "1", &race->accesses[0], err));
    HL_TRY(store_access(db, id, "2", &race->accesses[1], err));
    return store_stack(db, id, "allocation", variable->allocation, err);
}

static hl_status store_problem(hl_database *db, row_id check, const hl_race_problem *problem,
                               hl_error *err)
{
    hl_race_frame site = hl_race_site(problem->stack);
    return hl_database_run(db, err,
                           "INSERT INTO race_problems (race_check, " PROBLEM_COLUMNS ")"
                           " VALUES (%lld, %Q, %Q, %llu, %Q, %Q, nullif(%u, 0))",
                           check, problem->kind, problem->message,
                           (unsigned long long)problem->count, site.function, site.file, site.line);
}

static hl_status store(const hl_races *races, hl_database *db, hl_error *err)
{
    const char *command = races->command ? races->command : "";
    const char *tool = races->tool ? races->tool : "";
    HL_TRY(hl_race_tables_create(db, err));
    HL_TRY(hl_database_run(db, err, "DELETE FROM race_checks WHERE command = %Q AND tool = %Q; %s",
                           command, tool, drop_orphans));
    HL_TRY(hl_database_run(db, err,
                           "INSERT INTO race_checks (command, tool, complete, flaw, checked)"
                           " VALUES (%Q, %Q, %d, %Q, %lld)",
                           command, tool, !races->flaw, races->flaw, 1000LL * time(NULL)));
    row_id check = sqlite3_last_insert_rowid(db->sql);
    for (size_t i = 0; i < races->races.count; i++)
        HL_TRY(store_race(db, check, i + 1, &races->races.items[i], err));
    for (size_t i = 0; i < races->problems.count; i++)
        HL_TRY(store_problem(db, check, &races->problems.items[i], err));
    return HL_OK;
}

hl_status hl_races_store(const hl_races *races, hl_database *db, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, store(races, db, err), err);
}

#define NEWER_RACES                                                                                \
    "(SELECT r.id AS race, shift FROM other.races r JOIN newer ON race_check = newer.id)"          \
    " USING (race)"

/* `shift` is added to the ids, to keep them clear of those that are there. */
static hl_status copy_newer_checks(hl_database *db, row_id shift, hl_error *err)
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
        "INSERT INTO main.races (id, race_check, " RACE_COLUMNS ")"
        " SELECT r.id + shift, race_check + shift, " RACE_COLUMNS
        " FROM other.races r JOIN newer ON race_check = newer.id;"
        "INSERT INTO main.race_problems (race_check, " PROBLEM_COLUMNS ")"
        " SELECT race_check + shift, " PROBLEM_COLUMNS
        " FROM other.race_problems JOIN newer ON race_check = id;"
        "INSERT INTO main.race_accesses (race, " ACCESS_COLUMNS ")"
        " SELECT race + shift, " ACCESS_COLUMNS " FROM other.race_accesses JOIN " NEWER_RACES ";"
        "INSERT INTO main.race_frames (race, " FRAME_COLUMNS ")"
        " SELECT race + shift, " FRAME_COLUMNS " FROM other.race_frames JOIN " NEWER_RACES ";"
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
