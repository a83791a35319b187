/* Talks to scontrol, squeue and sbatch. The file `job` in the tasks' folder holds the job's id. */
#include "sim/study/slurm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/array.h"
#include "common/output.h"
#include "common/tool.h"

enum {
    DESIGNS_PER_TASK = 256
};

/* With a line end before the first line, so that every line can be found by "\n" and its start. */
static char *read_lines(int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    char *text = size < 0 ? NULL : calloc(1, (size_t)size + 2);
    if (text && pread(file, text + 1, (size_t)size, 0) == size) {
        *text = '\n';
        return text;
    }
    free(text);
    return NULL;
}

static void append_tool_output(hl_error *err, char *lines)
{
    for (const char *line, *separator = ": "; (line = strsep(&lines, "\n"));) {
        size_t used = strlen(err->message);
        if (*line)
            snprintf(err->message + used, sizeof err->message - used, "%s%s", separator, line);
        separator = *line ? "; " : separator;
    }
}

/* On success the caller frees *lines. */
static hl_status ask(const char *const argv[], char **lines, hl_error *err)
{
    int output = memfd_create(argv[0], MFD_CLOEXEC);
    if (output < 0)
        return hl_fail_errno(err, "cannot run %s", argv[0]);
    hl_status status = hl_tool_run(argv, NULL, output, err);
    *lines = read_lines(output);
    close(output);
    if (status == HL_OK)
        return *lines ? HL_OK : hl_fail(err, "cannot read the answer of %s", argv[0]);
    append_tool_output(err, *lines);
    free(*lines);
    return status;
}

hl_status hl_slurm_check_idle(const hl_tasks *tasks, hl_error *err)
{
    char id[32] = "", line[sizeof id + 2], user[32], *jobs;
    FILE *stream = fopen(hl_tasks_path(tasks, "job").text, "re");
    if (!stream)
        return HL_OK;
    bool known = fscanf(stream, "%31[0-9]", id) == 1;
    fclose(stream);
    if (!known)
        return HL_OK;
    /* Asking for the job itself would be an error once Slurm has forgotten it. */
    snprintf(user, sizeof user, "--user=%u", getuid());
    HL_TRY(ask((const char *const[]){"squeue", "--noheader", "--all", "--format=%F", user, NULL},
               &jobs, err));
    snprintf(line, sizeof line, "\n%s\n", id);
    bool running = strstr(jobs, line);
    free(jobs);
    if (running)
        return hl_fail(err, "job %s of this sweep has not ended; wait, or run 'scancel %s'", id,
                       id);
    return HL_OK;
}

/* Lowers *limit to the number that follows `name` in scontrol's listing. */
static void apply_limit(int64_t *limit, const char *listing, const char *name)
{
    const char *at = strstr(listing, name);
    if (!at)
        return;
    at += strlen(name);
    int64_t value = strtoll(at + strspn(at, " ="), NULL, 10);
    *limit = value < *limit ? value : *limit;
}

static hl_status count_tasks(hl_slurm_job *job, hl_database *db, uint64_t asked, hl_error *err)
{
    int64_t points, wanted, limit = INT64_MAX;
    char *listing;
    HL_TRY(hl_database_number(db, &points, err, "SELECT count(*) FROM queue"));
    HL_TRY(hl_database_number(db, &wanted, err,
                              "SELECT sum(tasks) FROM (SELECT (count(*) - 1) / %d + 1 AS tasks"
                              " FROM queue JOIN points ON id = point GROUP BY trace)",
                              DESIGNS_PER_TASK));
    if (asked)
        wanted = asked < (uint64_t)points ? (int64_t)asked : points;
    HL_TRY(ask((const char *const[]){"scontrol", "show", "config", NULL}, &listing, err));
    apply_limit(&limit, listing, "\nMaxArraySize");
    apply_limit(&limit, listing, "max_array_tasks");
    free(listing);
    if (limit < 1)
        return hl_fail(err, "this cluster allows no job arrays; use --shard");
    job->capped = wanted > limit;
    job->tasks = job->capped ? limit : wanted;
    return HL_OK;
}

/*
 * Slurm's own messages, such as of a time limit, join the task's log. Its patterns can escape a
 * percent sign but not a backslash.
 */
static void format_output_option(char *option, const char *folder)
{
    option = stpcpy(option, "--output=");
    if (strchr(folder, '\\')) {
        stpcpy(option, "/dev/null");
        return;
    }
    for (; *folder; *option++ = *folder++)
        if (*folder == '%')
            *option++ = '%';
    stpcpy(option, "/task-%a.log");
}

static hl_status run_sbatch(char **answer, const hl_tasks *tasks, int64_t count,
                            const hl_slurm_request *request, hl_error *err)
{
    char array[48], cores[48], output[2 * PATH_MAX];
    snprintf(array, sizeof array, "--array=0-%" PRId64, count - 1);
    snprintf(cores, sizeof cores, "--cpus-per-task=%u", request->cores);
    format_output_option(output, tasks->folder);
    hl_task_path script = hl_tasks_path(tasks, "run.sh");
    const char *const ours[] = {
        "sbatch", "--parsable", "--job-name=hotloop", "--open-mode=append", array, output, cores};
    HL_ARRAY(const char *) argv = {0};
    bool built = true;
    for (size_t i = 0; i < HL_LENGTH(ours) - !request->cores; i++)
        built = built && hl_array_push(&argv, ours[i]);
    for (const char *const *option = request->options; option && *option; option++)
        built = built && hl_array_push(&argv, *option);
    built = built && hl_array_push(&argv, script.text) && hl_array_push(&argv, NULL);
    hl_status status = built ? ask(argv.items, answer, err) : hl_fail_memory(err);
    free(argv.items);
    return status;
}

/* The answer is a line "ID" or "ID;CLUSTER", perhaps among warnings. 0 if there is none. */
static uint64_t find_job_id(char *lines)
{
    for (char *line, *end; (line = strsep(&lines, "\n"));) {
        uint64_t id = strtoull(line, &end, 10);
        if (id && (!*end || *end == ';'))
            return id;
    }
    return 0;
}

hl_status hl_slurm_submit(hl_slurm_job *job, const hl_tasks *tasks, hl_database *db,
                          const hl_slurm_request *request, hl_error *err)
{
    char *answer;
    HL_TRY(count_tasks(job, db, request->tasks, err));
    HL_TRY(hl_tasks_split(tasks, db, job->tasks, err));
    HL_TRY(hl_tasks_write_script(tasks, err));
    HL_TRY(run_sbatch(&answer, tasks, job->tasks, request, err));
    job->id = find_job_id(answer);
    free(answer);
    if (!job->id)
        return hl_fail(err, "sbatch submitted no job");
    hl_output note;
    HL_TRY(hl_output_open(&note, hl_tasks_path(tasks, "job").text, err));
    fprintf(note.stream, "%" PRIu64 "\n", job->id);
    return hl_output_commit(&note, err);
}
