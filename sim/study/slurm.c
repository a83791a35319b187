/*
 * Talks to scontrol, squeue and sbatch. The file `job` in the tasks' folder holds sbatch's answer:
 * "ID", or "ID;CLUSTER" if a cluster was named.
 */
#include "sim/study/slurm.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "common/output.h"
#include "common/text.h"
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

typedef struct submitted_job {
    char id[32];       /* empty if there is none */
    char cluster[128]; /* empty for this one */
    uid_t user;        /* who may not be us, in a shared folder */
} submitted_job;

static hl_status read_job(submitted_job *job, const hl_tasks *tasks, hl_error *err)
{
    *job = (submitted_job){0};
    hl_task_path path = hl_tasks_path(tasks, "job");
    FILE *stream = fopen(path.text, "re");
    if (!stream)
        return errno == ENOENT ? HL_OK : hl_fail_errno(err, "%s", path.text);
    struct stat file;
    bool known = fstat(fileno(stream), &file) == 0 &&
                 fscanf(stream, "%31[0-9];%127s", job->id, job->cluster) >= 1;
    fclose(stream);
    job->user = known ? file.st_uid : 0;
    return known ? HL_OK : hl_fail(err, "%s holds no job's id; remove it if none runs", path.text);
}

/* These make squeue list fewer jobs, or those of another cluster. */
static bool could_hide_jobs(const char *variable)
{
    return strncmp(variable, "SQUEUE_", strlen("SQUEUE_")) == 0 ||
           strncmp(variable, "SLURM_CLUSTERS=", strlen("SLURM_CLUSTERS=")) == 0;
}

/* All the user's jobs: asking for one would be an error once Slurm has forgotten it. */
static hl_status list_jobs(const submitted_job *job, char **lines, hl_error *err)
{
    HL_ARRAY(char *) argv = {0};
    bool built = hl_array_push(&argv, strdup(HL_TOOL_ENV));
    for (char **variable = environ; built && *variable; variable++)
        if (could_hide_jobs(*variable))
            built = hl_array_push(
                &argv, hl_text_format("--unset=%.*s", (int)strcspn(*variable, "="), *variable));
    static const char *const words[] = {"squeue", "--noheader", "--all", "--format=%F"};
    for (size_t i = 0; i < HL_LENGTH(words); i++)
        built = built && hl_array_push(&argv, strdup(words[i]));
    built = built && hl_array_push(&argv, hl_text_format("--user=%u", job->user));
    if (*job->cluster)
        built = built && hl_array_push(&argv, hl_text_format("--clusters=%s", job->cluster));
    for (size_t i = 0; i < argv.count; i++)
        built = built && argv.items[i];
    hl_status status = built && hl_array_push(&argv, NULL)
                           ? ask((const char *const *)argv.items, lines, err)
                           : hl_fail_memory(err);
    for (size_t i = 0; i < argv.count; i++)
        free(argv.items[i]);
    free(argv.items);
    return status;
}

static hl_status find_job(submitted_job *job, bool *queued, const hl_tasks *tasks, hl_error *err)
{
    char line[sizeof job->id + 2], *jobs;
    *queued = false;
    HL_TRY(read_job(job, tasks, err));
    if (!*job->id)
        return HL_OK;
    HL_TRY(list_jobs(job, &jobs, err));
    snprintf(line, sizeof line, "\n%s\n", job->id);
    *queued = strstr(jobs, line);
    free(jobs);
    return HL_OK;
}

hl_status hl_slurm_is_queued(const hl_tasks *tasks, bool *queued, hl_error *err)
{
    submitted_job job;
    return find_job(&job, queued, tasks, err);
}

hl_status hl_slurm_check_idle(const hl_tasks *tasks, hl_error *err)
{
    submitted_job job;
    bool queued;
    HL_TRY(find_job(&job, &queued, tasks, err));
    if (!queued)
        return HL_OK;
    return hl_fail(err, "job %s of this sweep has not ended; wait, or run 'scancel %s%s%s'", job.id,
                   job.id, *job.cluster ? " --clusters=" : "", job.cluster);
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

/* Finds the line "ID" or "ID;CLUSTER" among any warnings, and returns what follows the id; NULL if
 * there is none. */
static const char *find_job_id(uint64_t *id, char *lines)
{
    for (char *line, *end; (line = strsep(&lines, "\n"));) {
        *id = strtoull(line, &end, 10);
        if (*id && (!*end || *end == ';'))
            return end;
    }
    return NULL;
}

static hl_status note_job(uint64_t *id, char *lines, const hl_tasks *tasks, hl_error *err)
{
    const char *cluster = find_job_id(id, lines);
    if (!cluster)
        return hl_fail(err, "sbatch submitted no job");
    hl_output note;
    HL_TRY(hl_output_open(&note, hl_tasks_path(tasks, "job").text, err));
    fprintf(note.stream, "%" PRIu64 "%s\n", *id, cluster);
    return hl_output_commit(&note, err);
}

hl_status hl_slurm_submit(hl_slurm_job *job, const hl_tasks *tasks, hl_database *db,
                          const hl_slurm_request *request, hl_error *err)
{
    char *answer;
    HL_TRY(count_tasks(job, db, request->tasks, err));
    HL_TRY(hl_tasks_split(tasks, db, job->tasks, err));
    HL_TRY(hl_tasks_write_script(tasks, err));
    HL_TRY(run_sbatch(&answer, tasks, job->tasks, request, err));
    hl_status status = note_job(&job->id, answer, tasks, err);
    free(answer);
    return status;
}
