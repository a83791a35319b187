/* The fields of races, their accesses and their stacks. */
#include "sim/report/races.h"

#include "sim/report/field_table.h"

// clang-format off
#define REQUIRED SQL_AS("NOT NULL")

#define SITE(F) \
    F(function, TEXT,  NULLABLE SQL, site.function) \
    F(module,   TEXT,  NULLABLE SQL, site.module) \
    F(file,     TEXT,  NULLABLE SQL, site.file) \
    F(line,     COUNT, SQL,          IF(site.line, site.line))

#define FRAME(F) \
    F(address, ADDRESS, REQUIRED, site.address) \
    SITE(F)
HL_FIELDS(hl_race_frame_fields, FRAME, .name = "RaceFrame");

#define ACCESS(F) \
    F(kind, ONE_OF("read, write"), NULLABLE SQL, hl_race_action_name(access->action)) \
    F(size,        COUNT, SQL,          IF(access->size, access->size)) \
    F(thread,      COUNT, SQL,          IF(access->thread, access->thread)) \
    F(thread_name, TEXT,  NULLABLE SQL, access->thread_name) \
    F(exact,       FLAG,  REQUIRED,     access->exact) \
    SITE(F) \
    F(source,      TEXT,  NULLABLE SQL, access->source) \
    F(stack, LIST(hl_race_frame_fields), JSON, describe_stack(access->stack)) \
    F(until, LIST(hl_race_frame_fields), JSON, describe_stack(access->until))
HL_FIELDS(hl_race_access_fields, ACCESS, .name = "RaceAccess");

/* CSV has no lists, so there each of the two accesses has columns of its own. */
#define SIDE(F, n) \
    F(kind_##n,     TEXT,  CSV, NOT_IN_JSON) \
    F(thread_##n,   COUNT, CSV, NOT_IN_JSON) \
    F(function_##n, TEXT,  CSV, NOT_IN_JSON) \
    F(file_##n,     TEXT,  CSV, NOT_IN_JSON) \
    F(line_##n,     COUNT, CSV, NOT_IN_JSON)

#define RACE(F) \
    F(rank,          COUNT, CSV REQUIRED SHOW(1, NULL), rank) \
    F(variable,      TEXT,  CSV REQUIRED SHOW(5, NULL), variable->name) \
    F(storage,       TEXT,  CSV REQUIRED,               hl_race_storage_name(variable->storage)) \
    F(declared_file, TEXT,  NULLABLE SQL,               variable->file) \
    F(declared_line, COUNT, SQL,                        IF(variable->line, variable->line)) \
    F(kind,          TEXT,  CSV REQUIRED,               hl_race_kind(race)) \
    F(count,         COUNT, CSV REQUIRED SHOW(2, NULL), race->count) \
    F(doubtful,      FLAG,  CSV,                        race->doubt != HL_DOUBT_NONE) \
    F(doubt,         TEXT,  NULLABLE CSV SQL,           hl_race_doubt_reason(race->doubt)) \
    F(accesses,   LIST(hl_race_access_fields), JSON,    accesses) \
    F(allocation, LIST(hl_race_frame_fields),  JSON,    describe_stack(variable->allocation)) \
    F(suppression,   TEXT,  NULLABLE SQL,               race->suppression) \
    F(caught,        TEXT,  SHOW(3, NULL),              NOT_IN_JSON) \
    F(earlier,       TEXT,  SHOW(4, NULL),              NOT_IN_JSON) \
    SIDE(F, 1) \
    SIDE(F, 2)
HL_FIELDS(hl_race_fields, RACE, .name = "Race");

#define PROBLEM(F) \
    F(kind,    TEXT,  REQUIRED SHOW(1, NULL), problem->kind) \
    F(message, TEXT,  REQUIRED SHOW(4, NULL), problem->message) \
    F(count,   COUNT, REQUIRED SHOW(2, NULL), problem->count) \
    SITE(F) \
    F(where,   TEXT,  SHOW(3, NULL),          NOT_IN_JSON) \
    F(stack, LIST(hl_race_frame_fields), JSON, describe_stack(problem->stack))
HL_FIELDS(hl_race_problem_fields, PROBLEM, .name = "RaceProblem");

#define SUPPRESSED(F) \
    F(name,  TEXT,  JSON, races->suppressed.items[i].name) \
    F(count, COUNT, JSON, races->suppressed.items[i].count) \
    F(shipped, FLAG, JSON, races->suppressed.items[i].is_shipped)
static HL_FIELDS(suppressed_fields, SUPPRESSED, .name = "SuppressedRaces");

#define CHECK(F) \
    F(tool,        TEXT,                         NULLABLE REQUIRED, races->tool) \
    F(command,     TEXT,                         NULLABLE REQUIRED, races->command) \
    F(complete,    FLAG,                         REQUIRED,          !races->flaw) \
    F(flaw,        TEXT,                         NULLABLE SQL,      races->flaw) \
    F(checked,     COUNT,                        REQUIRED,          NOT_IN_JSON) \
    F(races,       LIST(hl_race_fields),         JSON,              rows) \
    F(problems,    LIST(hl_race_problem_fields), JSON,              problems) \
    F(suppressed,  LIST(suppressed_fields),      SQL,               suppressed) \
    F(hidden,      COUNT,                        SQL,               hl_races_hidden(races)) \
    F(exit_status, INTEGER,                      SQL, IF(races->has_exited, races->exit_status))
HL_FIELDS(hl_race_check_fields, CHECK, .name = "RaceCheck");
// clang-format on

static json_t *describe_stack(hl_race_stack stack)
{
    json_t *frames = json_array();
    for (size_t i = 0; i < stack.depth; i++) {
        hl_race_frame site = stack.frames[i];
        HL_SET_FIELDS(hl_json_new_row(frames), FRAME);
    }
    return frames;
}

static void add_race(json_t *row, const hl_race *race, size_t rank)
{
    const hl_race_variable *variable = &race->variable;
    json_t *accesses = json_array();
    for (size_t i = 0; i < HL_LENGTH(race->accesses); i++) {
        const hl_race_access *access = &race->accesses[i];
        hl_race_frame site = hl_race_access_site(access);
        HL_SET_FIELDS(hl_json_new_row(accesses), ACCESS);
    }
    HL_SET_FIELDS(row, RACE);
}

json_t *hl_json_races(const hl_races *races)
{
    json_t *rows = json_array(), *problems = json_array(), *suppressed = json_array();
    for (size_t i = 0; i < races->races.count; i++)
        add_race(hl_json_new_row(rows), &races->races.items[i], i + 1);
    for (size_t i = 0; i < races->problems.count; i++) {
        const hl_race_problem *problem = &races->problems.items[i];
        hl_race_frame site = hl_race_site(problem->stack);
        HL_SET_FIELDS(hl_json_new_row(problems), PROBLEM);
    }
    for (size_t i = 0; i < races->suppressed.count; i++)
        HL_SET_FIELDS(hl_json_new_row(suppressed), SUPPRESSED);
    json_t *result = json_object();
    HL_SET_FIELDS(result, CHECK);
    return result;
}
