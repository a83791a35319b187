/* Turns a check into rows. */
#include "sim/threads/races/store.h"

#include <time.h>

#include "sim/study/race_tables.h"

typedef long long row_id;

static hl_status store_stack(hl_database *db, row_id race, const char *name, hl_race_stack stack,
                             hl_error *err)
{
    for (size_t depth = 0; depth < stack.depth; depth++) {
        const hl_race_frame *frame = &stack.frames[depth];
        HL_TRY(hl_database_run(db, err,
                               "INSERT INTO race_frames (race, " HL_RACE_FRAME_COLUMNS ")"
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
                           "INSERT INTO race_accesses (race, " HL_RACE_ACCESS_COLUMNS ")"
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
                           "INSERT INTO races (race_check, " HL_RACE_COLUMNS ")"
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
                           "INSERT INTO race_problems (race_check, " HL_RACE_PROBLEM_COLUMNS ")"
                           " VALUES (%lld, %Q, %Q, %llu, %Q, %Q, nullif(%u, 0))",
                           check, problem->kind, problem->message,
                           (unsigned long long)problem->count, site.function, site.file, site.line);
}

static hl_status store(const hl_races *races, hl_database *db, hl_error *err)
{
    const char *command = races->command ? races->command : "";
    const char *tool = races->tool ? races->tool : "";
    HL_TRY(hl_race_tables_create(db, err));
    HL_TRY(hl_race_tables_forget(db, command, tool, err));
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
