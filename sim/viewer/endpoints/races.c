/*
 * The endpoint "races": the `checks` for races and the `runs` of threads that an input holds, with
 * what each found. An empty list means that nothing was looked for. The keys are the database's
 * columns; a race's frames also say whether they are the program's `own`.
 */
#include <string.h>

#include "sim/report/sql_rows.h"
#include "sim/report/threads.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/sources.h"
#include "sim/viewer/timeline/threads.h"
#include "traces/symbols/own_code.h"

enum {
    MOST_LISTED = 200 /* of each check's races and problems, and of each run's deadlocks */
};

static json_t *new_list(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static long long number_in(const json_t *row, const char *key)
{
    return json_integer_value(json_object_get(row, key));
}

static const char *text_in(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

/* The database keeps lists as JSON text. */
static void parse_list(json_t *row, const char *key)
{
    json_t *list = json_loads(json_string_value(json_object_get(row, key)), 0, NULL);
    json_object_set_new(row, key, json_is_array(list) ? json_incref(list) : json_array());
    json_decref(list);
}

static hl_status has_table(hl_database *db, const char *name, int64_t *has, hl_error *err)
{
    return hl_database_number(db, has, err, "SELECT count(*) FROM pragma_table_info(%Q)", name);
}

static hl_status read_race(json_t *race, hl_database *db, hl_error *err)
{
    long long id = number_in(race, "id");
    HL_TRY(hl_database_each(db, hl_json_take_row, new_list(race, "accesses"), err,
                            "SELECT * FROM race_accesses WHERE race = %lld ORDER BY side", id));
    json_t *frames = new_list(race, "frames");
    HL_TRY(hl_database_each(db, hl_json_take_row, frames, err,
                            "SELECT stack, address, function, module, file, line FROM race_frames"
                            " WHERE race = %lld ORDER BY stack, depth",
                            id));
    for (size_t i = 0; i < json_array_size(frames); i++) {
        json_t *frame = json_array_get(frames, i);
        bool own = hl_is_own_code(text_in(frame, "module"), text_in(frame, "file"),
                                  text_in(frame, "function"));
        json_object_set_new(frame, "own", json_boolean(own));
    }
    return HL_OK;
}

static hl_status read_check(json_t *check, hl_database *db, hl_error *err)
{
    long long id = number_in(check, "id");
    json_t *races = new_list(check, "races");
    parse_list(check, "suppressed");
    HL_TRY(hl_database_each(db, hl_json_take_row, races, err,
                            "SELECT * FROM races WHERE race_check = %lld ORDER BY rank LIMIT %d",
                            id, MOST_LISTED));
    for (size_t i = 0; i < json_array_size(races); i++)
        HL_TRY(read_race(json_array_get(races, i), db, err));
    return hl_database_each(db, hl_json_take_row, new_list(check, "problems"), err,
                            "SELECT * FROM race_problems WHERE race_check = %lld LIMIT %d", id,
                            MOST_LISTED);
}

static hl_status read_checks(json_t *checks, hl_database *db, hl_error *err)
{
    int64_t has;
    HL_TRY(has_table(db, "race_checks", &has, err));
    if (has)
        HL_TRY(
            hl_database_each(db, hl_json_take_row, checks, err,
                             "SELECT c.*, count(r.id) AS race_count, count(doubt) AS doubtful_count"
                             " FROM race_checks c LEFT JOIN races r ON race_check = c.id"
                             " GROUP BY c.id ORDER BY checked DESC, c.id DESC"));
    for (size_t i = 0; i < json_array_size(checks); i++)
        HL_TRY(read_check(json_array_get(checks, i), db, err));
    return HL_OK;
}

static hl_status read_steps(json_t *deadlock, const char *run, hl_database *db, hl_error *err)
{
    json_t *steps = new_list(deadlock, "steps");
    HL_TRY(hl_database_each(db, hl_json_take_row, steps, err,
                            "SELECT who, holds, wants, stack, held_stack FROM deadlock_steps"
                            " WHERE run = %Q AND deadlock = %lld ORDER BY step",
                            run, number_in(deadlock, "deadlock")));
    for (size_t i = 0; i < json_array_size(steps); i++) {
        parse_list(json_array_get(steps, i), "stack");
        parse_list(json_array_get(steps, i), "held_stack");
    }
    return HL_OK;
}

static hl_status read_run(json_t *run, hl_database *db, hl_error *err)
{
    const char *hash = json_string_value(json_object_get(run, "run"));
    json_t *deadlocks = new_list(run, "deadlocks");
    parse_list(run, "not_observable");
    HL_TRY(hl_database_each(db, hl_json_take_row, deadlocks, err,
                            "SELECT DISTINCT deadlock, kind FROM deadlock_steps WHERE run = %Q"
                            " ORDER BY deadlock LIMIT %d",
                            hash, MOST_LISTED));
    for (size_t i = 0; i < json_array_size(deadlocks); i++)
        HL_TRY(read_steps(json_array_get(deadlocks, i), hash, db, err));
    return HL_OK;
}

static hl_status read_runs(json_t *runs, hl_database *db, hl_error *err)
{
    int64_t has;
    HL_TRY(has_table(db, "thread_runs", &has, err));
    if (has)
        HL_TRY(hl_database_each(db, hl_json_take_row, runs, err,
                                "SELECT r.*, path AS file, (SELECT count(DISTINCT deadlock)"
                                " FROM deadlock_steps WHERE run = r.run) AS deadlock_count,"
                                " (SELECT count(DISTINCT deadlock) FROM deadlock_steps"
                                " WHERE run = r.run AND kind != 'actual') AS potential_count"
                                " FROM thread_runs r ORDER BY rowid DESC"));
    for (size_t i = 0; i < json_array_size(runs); i++)
        HL_TRY(read_run(json_array_get(runs, i), db, err));
    return HL_OK;
}

static json_t *frames_of(const json_t *deadlocks)
{
    json_t *frames = hl_json_flatten(deadlocks, "steps.stack");
    json_t *held = hl_json_flatten(deadlocks, "steps.held_stack");
    json_array_extend(frames, held);
    json_decref(held);
    return frames;
}

static size_t count_potential(const json_t *deadlocks)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(deadlocks); i++) {
        const json_t *kind = json_object_get(json_array_get(deadlocks, i), "kind");
        count += strcmp(json_string_value(kind), "actual") != 0;
    }
    return count;
}

static hl_status add_own_run(json_t *runs, const hl_api_request *request, hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_input_threads(request->input, &run, err));
    json_t *row = hl_json_thread_run(run, &HL_WHOLE_RUN);
    json_array_append_new(runs, row);
    HL_TRY(hl_json_add_deadlocks(row, run, &HL_WHOLE_RUN, 0, err));
    json_t *deadlocks = json_object_get(row, "deadlocks");
    json_object_set_new(row, "deadlock_count", hl_json_count(json_array_size(deadlocks)));
    json_object_set_new(row, "potential_count", hl_json_count(count_potential(deadlocks)));
    while (json_array_size(deadlocks) > MOST_LISTED)
        json_array_remove(deadlocks, json_array_size(deadlocks) - 1);
    json_t *frames = frames_of(deadlocks);
    hl_status status = hl_viewer_add_sources(row, frames, request, err);
    json_decref(frames);
    return status;
}

static hl_status describe(json_t *answer, const hl_api_request *request, hl_error *err)
{
    json_t *checks = new_list(answer, "checks"), *runs = new_list(answer, "runs");
    if (request->input->kind != HL_INPUT_DATABASE)
        return hl_input_has_threads(request->input) ? add_own_run(runs, request, err) : HL_OK;
    HL_TRY(read_checks(checks, &request->input->db, err));
    return read_runs(runs, &request->input->db, err);
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    json_t *described = json_object();
    hl_status status = describe(described, request, err);
    if (status == HL_OK)
        *out = json_incref(described);
    json_decref(described);
    return status;
}

const hl_endpoint hl_races_endpoint = {
    .name = "races",
    .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS | HL_INPUT_DATABASE,
    .answer = answer,
};
