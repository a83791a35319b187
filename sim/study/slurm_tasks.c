/* Makes, merges and clears the files task-N.db. */
#include "sim/study/slurm_tasks.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output.h"
#include "sim/study/database_merge.h"

hl_status hl_tasks_locate(hl_tasks *tasks, const char *database, hl_error *err)
{
    char real[PATH_MAX];
    if (!realpath(database, real))
        return hl_fail_errno(err, "%s", database);
    if (snprintf(tasks->folder, sizeof tasks->folder, "%s.tasks", real) >=
        (int)sizeof tasks->folder)
        return hl_fail(err, "%s: the path is too long", database);
    return HL_OK;
}

hl_task_path hl_tasks_path(const hl_tasks *tasks, const char *name)
{
    hl_task_path path;
    snprintf(path.text, sizeof path.text, "%s/%.*s", tasks->folder, NAME_MAX - 1, name);
    return path;
}

typedef hl_status file_taker(void *taker, const char *path, hl_error *err);

static hl_status each_file(const hl_tasks *tasks, const char *pattern, file_taker *take,
                           void *taker, hl_error *err)
{
    struct dirent **entries;
    int count = scandir(tasks->folder, &entries, NULL, versionsort);
    if (count < 0)
        return errno == ENOENT ? HL_OK : hl_fail_errno(err, "%s", tasks->folder);
    hl_status status = HL_OK;
    for (int i = 0; i < count; i++) {
        if (status == HL_OK && fnmatch(pattern, entries[i]->d_name, 0) == 0)
            status = take(taker, hl_tasks_path(tasks, entries[i]->d_name).text, err);
        free(entries[i]);
    }
    free(entries);
    return status;
}

typedef struct merge_totals {
    hl_database *db;
    int64_t files, gained;
} merge_totals;

static hl_status merge_file(void *context, const char *path, hl_error *err)
{
    merge_totals *totals = context;
    totals->files++;
    return hl_merge_from(totals->db, path, NULL, &totals->gained, err);
}

hl_status hl_tasks_merge(const hl_tasks *tasks, hl_database *db, int64_t *files, int64_t *gained,
                         hl_error *err)
{
    merge_totals totals = {.db = db};
    hl_status status = each_file(tasks, "task-[0-9]*.db", merge_file, &totals, err);
    *files += totals.files;
    *gained += totals.gained;
    return status;
}

static hl_status remove_file(void *context, const char *path, hl_error *err)
{
    (void)context;
    return unlink(path) == 0 ? HL_OK : hl_fail_errno(err, "cannot remove %s", path);
}

static hl_status write_task(const hl_tasks *tasks, hl_database *db, long long number,
                            long long from, long long to, hl_error *err)
{
    char name[64], points[128];
    snprintf(name, sizeof name, "task-%lld.db", number);
    snprintf(points, sizeof points,
             "SELECT point FROM queue WHERE position > %lld AND position <= %lld", from, to);
    return hl_merge_into(db, hl_tasks_path(tasks, name).text, points, err);
}

hl_status hl_tasks_split(const hl_tasks *tasks, hl_database *db, int64_t count, hl_error *err)
{
    if (mkdir(tasks->folder, 0777) != 0 && errno != EEXIST)
        return hl_fail_errno(err, "cannot make %s", tasks->folder);
    HL_TRY(each_file(tasks, "task-[0-9]*.db*", remove_file, NULL, err));
    int64_t length;
    HL_TRY(hl_database_number(db, &length, err, "SELECT count(*) FROM queue"));
    for (int64_t i = 0; i < count; i++)
        HL_TRY(write_task(tasks, db, i, i * length / count, (i + 1) * length / count, err));
    return HL_OK;
}

static void put_assignment(const char *name, const char *value, FILE *script)
{
    fprintf(script, "%s='", name);
    for (; *value; value++) {
        if (*value == '\'')
            fputs("'\\'", script);
        fputc(*value, script);
    }
    fputs("'\n", script);
}

hl_status hl_tasks_write_script(const hl_tasks *tasks, hl_error *err)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return hl_fail_errno(err, "cannot find this program's own file");
    hl_output script;
    HL_TRY(hl_output_open(&script, hl_tasks_path(tasks, "run.sh").text, err));
    fputs("#!/bin/sh\n# One task of a sweep. Written by hotloop.\n", script.stream);
    put_assignment("hotloop", program, script.stream);
    put_assignment("folder", tasks->folder, script.stream);
    fputs("task=$folder/task-$SLURM_ARRAY_TASK_ID\n"
          "exec \"$hotloop\" sweep --resume --db \"$task.db\" --jobs \"${SLURM_CPUS_PER_TASK:-1}\" "
          "\\\n"
          "    >>\"$task.log\" 2>&1\n",
          script.stream);
    return hl_output_commit(&script, err);
}
