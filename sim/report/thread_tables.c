/* Each table holds one list of the same result that the commands print. */
#include "sim/report/thread_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/study/command_lines.h"

enum {
    MOST_ROWS = 1000 /* of each ranked list */
};

/* A row of `thread_runs`: the result's own fields, and these besides. */
// clang-format off
#define STORED_RUN(F) \
    F(name,           TEXT,                        SQL, basename(run->path)) \
    F(path,           TEXT,                        SQL, hl_json_owned_text(path)) \
    F(version,        TEXT,                        SQL, HL_VERSION) \
    F(threads,        COUNT,                       SQL, threads) \
    F(processors,     COUNT,                       SQL, processors) \
    F(result,         GROUP(hl_thread_run_fields), SQL, BY_CALLER) \
    F(thread_seconds, TIME,                        SQL, alive) \
    F(deadlocks,      GROUP(hl_deadlocks_fields),  SQL, BY_CALLER)
static HL_FIELDS(stored_run_fields, STORED_RUN, .name = NULL);
// clang-format on

#define OF_RUN "run TEXT NOT NULL"

static const hl_sql_table runs = {
    "thread_runs", OF_RUN, &stored_run_fields,
    "name, path, command, version, clock, complete, not_observable, processes, ranks, *",
    .constraints = "PRIMARY KEY (run)"};

static const struct {
    const char *rows; /* their path in the result */
    hl_sql_table table;
} lists[] = {
    {"threads", {"thread_times", OF_RUN, .fields = &hl_thread_time_fields}},
    {"waits", {"thread_waits", OF_RUN, .fields = &hl_wait_fields}},
    {"locks", {"locks", OF_RUN, .fields = &hl_lock_fields}},
    {"locks.holders", {"lock_holders", OF_RUN, .fields = &hl_holder_fields}},
    {"deadlocks.steps",
     {"deadlock_steps", OF_RUN, &hl_deadlock_step_fields, .layout = "*, at_seconds"}},
    {"regions", {"parallel_regions", OF_RUN, .fields = &hl_region_fields}},
    {"critical_path", {"critical_path", OF_RUN, .fields = &hl_critical_path_fields}},
    {"messages", {"messages", OF_RUN, .fields = &hl_message_fields}},
    {"late_senders",
     {"late_senders", OF_RUN, &hl_late_sender_fields, .layout = "*, start_seconds, end_seconds"}},
    {"heap.threads", {"heap_threads", OF_RUN, .fields = &hl_heap_thread_fields}},
    {"heap.sites", {"heap_sites", OF_RUN, .fields = &hl_heap_site_fields}},
};

hl_status hl_thread_tables_create(hl_database *db, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        HL_TRY(hl_sql_table_create(db, &lists[i].table, err));
    return hl_sql_table_create(db, &runs, err);
}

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

/* The threads of a runtime, such as MPI's helpers, are not the program's and do not count. */
static json_t *describe_run(const hl_thread_run *run, json_t *result)
{
    uint64_t alive = 0, threads = 0, processors = 0;
    for (size_t i = 0; i < run->threads.count; i++) {
        const hl_thread *thread = &run->threads.items[i];
        alive += thread->runtime ? 0 : thread->end - thread->start;
        threads += !thread->runtime;
    }
    for (size_t i = 0; i < run->processes.count; i++)
        processors = hl_most(processors, run->processes.items[i].process->processors);
    char *path = realpath(run->path, NULL);
    json_t *row = json_copy(result);
    HL_SET_FIELDS(row, STORED_RUN);
    return row;
}

/* Takes over `rows`. */
static hl_status replace_rows(hl_database *db, const hl_sql_table *table, const char *hash,
                              json_t *rows, hl_error *err)
{
    json_t *shared = json_pack("{ss}", "run", hash);
    hl_status status =
        hl_database_run(db, err, "DELETE FROM main.%s WHERE run = %Q", table->name, hash);
    if (status == HL_OK)
        status = hl_sql_table_insert(db, table, rows, shared, err);
    json_decref(shared);
    json_decref(rows);
    return status;
}

static hl_status replace(hl_database *db, const hl_thread_run *run, const char *hash,
                         json_t *result, hl_error *err)
{
    HL_TRY(hl_command_line_admit(db, result, "'...'", err));
    HL_TRY(hl_thread_tables_create(db, err));
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        HL_TRY(
            replace_rows(db, &lists[i].table, hash, hl_json_flatten(result, lists[i].rows), err));
    return replace_rows(db, &runs, hash, describe_run(run, result), err);
}

hl_status hl_thread_run_store(hl_database *db, hl_thread_run *run, hl_run_hash *hash, hl_error *err)
{
    static hl_json_part *const parts[] = {
        hl_json_add_locks,   hl_json_add_deadlocks,     hl_json_add_threads,  hl_json_add_waits,
        hl_json_add_regions, hl_json_add_critical_path, hl_json_add_messages, hl_json_add_heap,
    };
    HL_TRY(hash_run(run, hash, err));
    json_t *result = hl_json_thread_run(run, &HL_WHOLE_RUN);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < HL_LENGTH(parts); i++)
        status = parts[i](result, run, &HL_WHOLE_RUN, MOST_ROWS, err);
    if (status == HL_OK)
        status = hl_database_begin(db, err);
    if (status == HL_OK)
        status = hl_database_end(db, replace(db, run, hash->text, result, err), err);
    json_decref(result);
    return status;
}

/* The table of runs is copied last, since until then it tells which runs are new. */
hl_status hl_thread_tables_merge(hl_database *db, hl_error *err)
{
    static const char is_new[] = "run NOT IN (SELECT run FROM main.thread_runs)";
    int64_t has_runs;
    HL_TRY(hl_database_number(db, &has_runs, err,
                              "SELECT count(*) FROM pragma_table_info('thread_runs', 'other')"));
    if (!has_runs)
        return HL_OK;
    HL_TRY(hl_command_lines_admit_other(db, runs.name, "'...'", err));
    HL_TRY(hl_thread_tables_create(db, err));
    for (size_t i = 0; i < HL_LENGTH(lists); i++)
        HL_TRY(hl_sql_table_copy(db, &lists[i].table, is_new, "", 0, err));
    return hl_sql_table_copy(db, &runs, is_new, "", 0, err);
}
