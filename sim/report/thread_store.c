/* The tables are filled from the same JSON that the commands print, key by column. */
#include "sim/report/thread_store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "sim/report/threads.h"
#include "sim/study/thread_tables.h"

enum {
    MOST_ROWS = 1000 /* of each ranked list */
};

static hl_status hash_file(XXH3_state_t *state, const char *path, hl_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hl_fail_errno(err, "%s", path);
    char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file));)
        XXH3_128bits_update(state, buffer, size);
    hl_status status = ferror(file) ? hl_fail_errno(err, "%s", path) : HL_OK;
    fclose(file);
    return status;
}

static hl_status hash_run(const hl_thread_run *run, hl_run_hash *hash, hl_error *err)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return hl_fail_memory(err);
    XXH3_128bits_reset(state);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < run->processes.count; i++)
        status = hash_file(state, run->processes.items[i].path, err);
    XXH128_hash_t sum = XXH3_128bits_digest(state);
    snprintf(hash->text, sizeof hash->text, "%016" PRIx64 "%016" PRIx64, sum.high64, sum.low64);
    XXH3_freeState(state);
    return status;
}

static int bind_value(sqlite3_stmt *insert, int place, const json_t *value)
{
    if (!value || json_is_null(value))
        return sqlite3_bind_null(insert, place);
    if (json_is_string(value))
        return sqlite3_bind_text(insert, place, json_string_value(value), -1, SQLITE_STATIC);
    if (json_is_real(value))
        return sqlite3_bind_double(insert, place, json_real_value(value));
    if (json_is_integer(value) || json_is_boolean(value))
        return sqlite3_bind_int64(insert, place, json_integer_value(value) + json_is_true(value));
    return sqlite3_bind_text(insert, place, json_dumps(value, JSON_COMPACT), -1, free);
}

/* Its parameters are named after the columns. */
static hl_status prepare_insert(hl_database *db, const char *table, const char *run,
                                sqlite3_stmt **insert, hl_error *err)
{
    char *values = NULL;
    hl_status status = hl_database_text(
        db, &values, err,
        "SELECT printf('(run, %%s) VALUES (%%Q, %%s)', group_concat(printf('\"%%w\"', name)), %Q,"
        " group_concat(':' || name)) FROM pragma_table_info(%Q, 'main')"
        " WHERE name != 'run' AND name NOT GLOB '*[^a-z_]*'",
        run, table);
    if (status == HL_OK)
        status = hl_database_prepare(db, insert, err, "INSERT INTO main.%s %s", table, values);
    free(values);
    return status;
}

static bool insert_row(sqlite3_stmt *insert, const json_t *row)
{
    for (int place = 1; place <= sqlite3_bind_parameter_count(insert); place++) {
        const char *column = sqlite3_bind_parameter_name(insert, place) + strlen(":");
        if (bind_value(insert, place, json_object_get(row, column)) != SQLITE_OK)
            return false;
    }
    return sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
}

static hl_status insert_rows(hl_database *db, const char *table, const char *run,
                             const json_t *rows, hl_error *err)
{
    sqlite3_stmt *insert = NULL;
    hl_status status = prepare_insert(db, table, run, &insert, err);
    for (size_t i = 0; status == HL_OK && i < json_array_size(rows); i++)
        if (!insert_row(insert, json_array_get(rows, i)))
            status = hl_database_fail(db, err);
    sqlite3_finalize(insert);
    return status;
}

static json_t *describe_run(const hl_thread_run *run, json_t *answers)
{
    uint64_t alive = 0, threads = 0, processors = 0;
    for (size_t i = 0; i < run->threads.count; i++) {
        const hl_thread *row = &run->threads.items[i];
        alive += row->runtime ? 0 : row->end - row->start;
        threads += !row->runtime;
    }
    for (size_t i = 0; i < run->processes.count; i++)
        processors = hl_most(processors, run->processes.items[i].process->processors);
    char *path = realpath(run->path, NULL);
    json_t *row = json_copy(answers);
    json_object_set_new(row, "name", hl_json_text(basename(run->path)));
    json_object_set_new(row, "path", hl_json_owned_text(path));
    json_object_set_new(row, "version", json_string(HL_VERSION));
    json_object_set_new(row, "threads", hl_json_count(threads));
    json_object_set_new(row, "processors", hl_json_count(processors));
    json_object_set_new(row, "thread_seconds", hl_json_seconds(run, alive));
    return json_pack("[o]", row);
}

/* The rows of each table, under its name. */
static json_t *tabulate(const hl_thread_run *run, json_t *answers)
{
    static const char *const lists[][2] = {
        {"thread_times", "threads"},
        {"thread_waits", "waits"},
        {"locks", "locks"},
        {"parallel_regions", "regions"},
        {"critical_path", "critical_path"},
        {"messages", "messages"},
        {"late_senders", "late_senders"},
    };
    json_t *heap = json_object_get(answers, "heap");
    json_t *tables =
        json_pack("{so so so sO sO}", "thread_runs", describe_run(run, answers), "lock_holders",
                  hl_json_flatten(json_object_get(answers, "locks"), "holders"), "deadlock_steps",
                  hl_json_flatten(json_object_get(answers, "deadlocks"), "steps"), "heap_threads",
                  json_object_get(heap, "threads"), "heap_sites", json_object_get(heap, "sites"));
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        json_object_set(tables, lists[i][0], json_object_get(answers, lists[i][1]));
    return tables;
}

static hl_status replace(hl_database *db, const char *run, json_t *tables, hl_error *err)
{
    HL_TRY(hl_thread_tables_create(db, err));
    HL_TRY(hl_thread_tables_forget(db, run, err));
    const char *table;
    json_t *rows;
    json_object_foreach(tables, table, rows) HL_TRY(insert_rows(db, table, run, rows, err));
    return HL_OK;
}

hl_status hl_thread_run_store(hl_database *db, hl_thread_run *run, hl_run_hash *hash, hl_error *err)
{
    static hl_json_answer *const parts[] = {
        hl_json_add_locks,   hl_json_add_deadlocks,     hl_json_add_threads,  hl_json_add_waits,
        hl_json_add_regions, hl_json_add_critical_path, hl_json_add_messages, hl_json_add_heap,
    };
    HL_TRY(hash_run(run, hash, err));
    json_t *answers = hl_json_thread_run(run, &HL_WHOLE_RUN);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < HL_LENGTH(parts); i++)
        status = parts[i](answers, run, &HL_WHOLE_RUN, MOST_ROWS, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK) {
        json_t *tables = tabulate(run, answers);
        status = hl_database_end(db, replace(db, hash->text, tables, err), err);
        json_decref(tables);
    }
    json_decref(answers);
    return status;
}
