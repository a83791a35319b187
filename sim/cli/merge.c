/* hotloop merge: joins results databases, and lists the points that none of them has. */
#include "sim/cli/commands.h"
#include "sim/cli/support/sweep.h"
#include "sim/cli/support/terminal.h"
#include "sim/diagnosis/facts.h"
#include "sim/report/race_tables.h"
#include "sim/report/thread_tables.h"
#include "sim/study/database_merge.h"
#include "sim/study/slurm.h"

enum {
    MAX_LISTED = 20
};

static const char current[] = "NOT replaced";

typedef struct merger {
    hl_database db;
    int64_t files, gained;
    bool job_is_queued;
    hl_error job_unknown; /* why Slurm could not tell; or empty */
} merger;

static hl_status check_readable(const char *path, hl_error *err)
{
    hl_database db;
    hl_status status = hl_database_open(&db, path, HL_DATABASE_SNAPSHOT, err);
    hl_database_close(&db);
    return status;
}

static hl_status merge_tasks(merger *m, hl_error *err)
{
    hl_tasks tasks;
    HL_TRY(hl_tasks_locate(&tasks, m->db.path, err));
    /* Asked first, since a job that ends after its files are read may still have added to them. */
    hl_error why;
    if (hl_slurm_is_queued(&tasks, &m->job_is_queued, &why) != HL_OK)
        m->job_unknown = why;
    HL_TRY(hl_tasks_merge(&tasks, &m->db, &m->files, &m->gained, err));
    return m->files ? HL_OK : hl_fail(err, "no files to merge in %s; name some", tasks.folder);
}

static hl_status merge_threads_and_races(hl_database *db, hl_error *err)
{
    HL_TRY(hl_thread_tables_merge(db, err));
    return hl_race_tables_merge(db, err);
}

/* A mistyped name changes nothing, and makes no empty database. */
static hl_status merge_all(merger *m, const char *path, const char *const *files, hl_error *err)
{
    if (!*files)
        HL_TRY(check_readable(path, err));
    for (const char *const *file = files; *file; file++)
        HL_TRY(check_readable(*file, err));
    HL_TRY(hl_database_open(&m->db, path, HL_DATABASE_WRITE, err));
    if (!*files)
        return merge_tasks(m, err);
    for (; *files; files++, m->files++) {
        HL_TRY(hl_merge_from(&m->db, *files, merge_threads_and_races, &m->gained, err));
        HL_TRY(hl_facts_merge(&m->db, *files, err));
    }
    return HL_OK;
}

static hl_status print_unfinished(json_t *unfinished, hl_error *err)
{
    size_t count = json_array_size(unfinished);
    json_t *names = json_pack("[s]", "trace");
    cli_rows_add_varied(names, unfinished);
    cli_rows_add_name(names, "status");
    while (json_array_size(unfinished) > MAX_LISTED)
        json_array_remove(unfinished, json_array_size(unfinished) - 1);
    hl_status status = cli_rows_print(unfinished, names, CLI_TEXT, err);
    if (count > MAX_LISTED)
        printf("and %s more; --csv lists all\n", hl_grouped(count - MAX_LISTED).text);
    json_decref(names);
    return status;
}

static hl_status print(const merger *m, const hl_point_counts *points, json_t *unfinished,
                       cli_format format, hl_error *err)
{
    if (format == CLI_TEXT)
        return json_array_size(unfinished) ? print_unfinished(unfinished, err) : HL_OK;
    json_t *document = hl_json_merge(m->files, m->gained, points, unfinished);
    json_t *names =
        json_pack("[sssssss]", "trace", "variant", "engine", "config", "setup", "status", "reason");
    hl_status status = format == CLI_CSV ? cli_rows_print(unfinished, names, format, err) : HL_OK;
    if (format == CLI_JSON)
        cli_print_json(document);
    json_decref(names);
    json_decref(document);
    return status;
}

static hl_status report(merger *m, cli_format format, hl_error *err)
{
    hl_point_counts points;
    HL_TRY(hl_count_points(&m->db, &points, current, err));
    json_t *unfinished = json_array();
    hl_status status = hl_database_each(
        &m->db, cli_rows_take, unfinished, err,
        "SELECT * FROM all_points WHERE status IN ('missing', 'failed') AND %s ORDER BY point",
        current);
    if (status == HL_OK)
        status = print(m, &points, unfinished, format, err);
    json_decref(unfinished);
    HL_TRY(status);
    HL_TRY(cli_remark_on_points(&m->db, "NOT replaced AND status != 'impossible'", err));
    cli_say("%s from %s; %s now has %s done, %s failed and %s missing",
            hl_counted((uint64_t)m->gained, "new point").text,
            hl_counted((uint64_t)m->files, "file").text, m->db.path,
            hl_grouped((uint64_t)points.done).text, hl_grouped((uint64_t)points.failed).text,
            hl_grouped((uint64_t)points.missing).text);
    return HL_OK;
}

/* Points of an earlier release do not count, since no sweep would finish them. */
static hl_status check_finished(merger *m, hl_error *err)
{
    hl_point_counts points;
    HL_TRY(hl_count_points(&m->db, &points, "NOT replaced AND " HL_IS_OF_MERGED_VERSION, err));
    if (!points.missing && !points.failed)
        return HL_OK;
    if (*m->job_unknown.message)
        return hl_fail(err, "cannot tell whether tasks are still running: %s",
                       m->job_unknown.message);
    if (!m->job_is_queued)
        return hl_fail(err, "the results lack %s; run the sweep's command again for the rest",
                       hl_counted((uint64_t)(points.missing + points.failed), "point").text);
    cli_say("the job has not ended; merge again when it has");
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    const char *path = NULL;
    cli_format format = CLI_TEXT;
    const cli_option options[] = {
        {"db", "FILE", "the database to merge into; made if need be", cli_take_text, &path, 0},
        CLI_FORMAT_OPTIONS(&format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!path)
        return hl_misuse(err, "name the database to merge into with --db FILE");
    merger m = {0};
    hl_status status = merge_all(&m, path, call->operands, err);
    if (status == HL_OK)
        status = report(&m, format, err);
    if (status == HL_OK)
        status = check_finished(&m, err);
    hl_database_close(&m.db);
    return status;
}

const cli_command cli_merge_command = {
    .name = "merge",
    .summary = "join the results of shards or Slurm tasks",
    .operands = "[FILE...] --db FILE",
    .about =
        "Adds the files' points to the database, and lists those that are still missing or\n"
        "have failed. With no files, takes those of the tasks that 'sweep --slurm' submitted.\n"
        "Merging a file again changes nothing. Exits 1 if points are missing or have failed,\n"
        "unless their Slurm job is still in the queue.",
    .example = "hotloop merge part-*.db --db study.db",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
