/* The result's nested lists become tables, in which a row names its parent by that one's id. */
#include "sim/report/race_tables.h"

#include <time.h>

#include "sim/report/races.h"
#include "sim/study/command_lines.h"

enum {
    CHECKS,
    RACES,
    ACCESSES,
    FRAMES,
    PROBLEMS,
    TABLES
};

#define OF_CHECK "race_check INTEGER NOT NULL REFERENCES race_checks"
#define OF_RACE "race INTEGER NOT NULL REFERENCES races"

static const hl_sql_table tables[TABLES] = {
    [CHECKS] = {"race_checks", "id INTEGER PRIMARY KEY", &hl_race_check_fields, "command, *",
                .constraints = "UNIQUE (command, tool)"},
    [RACES] = {"races", "id INTEGER PRIMARY KEY, " OF_CHECK, .fields = &hl_race_fields},
    [ACCESSES] = {"race_accesses", OF_RACE ", side INTEGER NOT NULL", &hl_race_access_fields,
                  "*, -module", "PRIMARY KEY (race, side)", .without_rowid = true},
    [FRAMES] = {"race_frames", OF_RACE ", stack TEXT NOT NULL, depth INTEGER NOT NULL",
                &hl_race_frame_fields, NULL, "PRIMARY KEY (race, stack, depth)",
                .without_rowid = true},
    [PROBLEMS] = {"race_problems", OF_CHECK, &hl_race_problem_fields, .layout = "*, -module"},
};

/* What belonged to checks that have been deleted. */
static const char drop_orphans[] =
    "DELETE FROM main.race_problems WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.races WHERE race_check NOT IN (SELECT id FROM main.race_checks);"
    "DELETE FROM main.race_accesses WHERE race NOT IN (SELECT id FROM main.races);"
    "DELETE FROM main.race_frames WHERE race NOT IN (SELECT id FROM main.races)";

hl_status hl_race_tables_create(hl_database *db, hl_error *err)
{
    for (size_t i = 0; i < TABLES; i++)
        HL_TRY(hl_sql_table_create(db, &tables[i], err));
    return HL_OK;
}

static void link_frames(json_t *all, const json_t *frames, json_int_t race, const char *stack)
{
    for (size_t depth = 0; depth < json_array_size(frames); depth++) {
        json_t *frame = json_array_get(frames, depth);
        json_object_update_new(frame, json_pack("{sI ss sI}", "race", race, "stack", stack, "depth",
                                                (json_int_t)depth));
        json_array_append(all, frame);
    }
}

/* Gives a race its id, and appends its accesses and frames, linked to it, to their tables' rows. */
static void link_race(json_t *const rows[TABLES], json_t *race, json_int_t id)
{
    json_object_set_new(race, "id", json_integer(id));
    for (int side = 1; side <= 2; side++) {
        json_t *access = json_array_get(json_object_get(race, "accesses"), (size_t)side - 1);
        json_object_update_new(access, json_pack("{sI si}", "race", id, "side", side));
        json_array_append(rows[ACCESSES], access);
        link_frames(rows[FRAMES], json_object_get(access, "stack"), id, side == 1 ? "1" : "2");
        link_frames(rows[FRAMES], json_object_get(access, "until"), id, "until");
    }
    link_frames(rows[FRAMES], json_object_get(race, "allocation"), id, "allocation");
}

static hl_status insert_findings(hl_database *db, const json_t *check, hl_error *err)
{
    json_t *shared = json_pack("{sI}", "race_check", sqlite3_last_insert_rowid(db->sql));
    json_t *const rows[TABLES] = {
        [RACES] = json_object_get(check, "races"),
        [ACCESSES] = json_array(),
        [FRAMES] = json_array(),
        [PROBLEMS] = json_object_get(check, "problems"),
    };
    int64_t id;
    hl_status status = hl_database_number(db, &id, err, "SELECT max(id) FROM main.races");
    for (size_t i = 0; i < json_array_size(rows[RACES]); i++)
        link_race(rows, json_array_get(rows[RACES], i), ++id);
    for (size_t i = RACES; status == HL_OK && i < TABLES; i++)
        status = hl_sql_table_insert(db, &tables[i], rows[i], shared, err);
    json_decref(rows[ACCESSES]);
    json_decref(rows[FRAMES]);
    json_decref(shared);
    return status;
}

/* The two texts that identify a check are "" where they are unknown. */
static const char *identifier(json_t *check, const char *key)
{
    if (json_is_null(json_object_get(check, key)))
        json_object_set_new(check, key, json_string(""));
    return json_string_value(json_object_get(check, key));
}

/* Without their arguments, checks of one program must still differ, or one would replace another.
 */
#define CHECK_MARK(seconds, id) "printf('... (check %d-%d)', " seconds ", " id ")"

static hl_status replace(hl_database *db, json_t *check, hl_error *err)
{
    HL_TRY(hl_race_tables_create(db, err));
    HL_TRY(hl_command_line_admit(
        db, check, CHECK_MARK("strftime('%s')", "(SELECT max(id) + 1 FROM race_checks)"), err));
    HL_TRY(hl_database_run(db, err, "DELETE FROM race_checks WHERE command = %Q AND tool = %Q; %s",
                           identifier(check, "command"), identifier(check, "tool"), drop_orphans));
    json_object_set_new(check, "checked", json_integer(1000LL * time(NULL)));
    HL_TRY(hl_sql_table_insert(db, &tables[CHECKS], check, NULL, err));
    return insert_findings(db, check, err);
}

hl_status hl_races_store(const hl_races *races, hl_database *db, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    json_t *check = hl_json_races(races);
    hl_status status = hl_database_end(db, replace(db, check, err), err);
    json_decref(check);
    return status;
}

hl_status hl_race_tables_merge(hl_database *db, hl_error *err)
{
    static const char of_race[] = "race IN (SELECT id FROM other.races WHERE race_check IN newer)";
    static const char *const conditions[TABLES] = {
        [CHECKS] = "id IN newer", [RACES] = "race_check IN newer",    [ACCESSES] = of_race,
        [FRAMES] = of_race,       [PROBLEMS] = "race_check IN newer",
    };
    int64_t has_checks, shift;
    HL_TRY(hl_database_number(db, &has_checks, err,
                              "SELECT count(*) FROM pragma_table_info('race_checks', 'other')"));
    if (!has_checks)
        return HL_OK;
    HL_TRY(hl_race_tables_create(db, err));
    HL_TRY(
        hl_command_lines_admit_other(db, "race_checks", CHECK_MARK("checked / 1000", "id"), err));
    HL_TRY(hl_database_number(db, &shift, err,
                              "SELECT max(id) FROM (SELECT id FROM main.race_checks"
                              " UNION ALL SELECT id FROM main.races)"));
    HL_TRY(hl_database_run(db, err,
                           "CREATE TEMP TABLE newer AS SELECT id FROM other.race_checks o"
                           " WHERE NOT EXISTS (SELECT 1 FROM main.race_checks"
                           " WHERE (command, tool) = (o.command, o.tool) AND checked >= o.checked);"
                           "DELETE FROM main.race_checks WHERE (command, tool) IN"
                           " (SELECT command, tool FROM other.race_checks WHERE id IN newer); %s",
                           drop_orphans));
    for (size_t i = 0; i < TABLES; i++)
        HL_TRY(hl_sql_table_copy(db, &tables[i], conditions[i], "'id', 'race_check', 'race'", shift,
                                 err));
    return hl_database_run(db, err, "DROP TABLE newer");
}
