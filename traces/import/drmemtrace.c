/*
 * DynamoRIO's drmemtrace: one thread's file, or a folder with a file for each thread of a process.
 * The threads take turns in the order of their timestamps, as they do in DynamoRIO's own tools.
 */
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "traces/import/drmemtrace_thread.h"
#include "traces/import/importer.h"

enum {
    MAX_FILES = 1000 /* all are open at once */
};

typedef struct folder {
    char *path;
    struct dirent **names;
    size_t count;
    hl_drmemtrace_thread *threads;
} folder;

static bool is_drmemtrace(const uint8_t *start, size_t size)
{
    return hl_drmemtrace_record_size(start, size) > 0;
}

static hl_status convert_file(hl_import_job *job, hl_error *err)
{
    hl_drmemtrace_thread thread = {.job = job, .input = job->input, .number = 1};
    while (!thread.has_ended)
        HL_TRY(hl_drmemtrace_thread_advance(&thread, err));
    return HL_OK;
}

static int is_threads_file(const struct dirent *entry)
{
    return fnmatch("*.+([0-9]).@(trace|memtrace)?(.zip|.gz|.sz|.lz4)", entry->d_name,
                   FNM_EXTMATCH | FNM_PERIOD) == 0;
}

/* Sorts them by the thread's id, which is in each name. False if the place has none. */
static bool list_files(folder *files, const char *path, const char *within)
{
    free(files->path);
    free(files->names);
    *files = (folder){.path = hl_text_format("%s%s", path, within)};
    int count = files->path ? scandir(files->path, &files->names, is_threads_file, versionsort) : 0;
    files->count = count > 0 ? (size_t)count : 0;
    return files->count;
}

static bool has_raw_files(const char *path)
{
    char *raw = hl_text_format("%s/raw", path);
    DIR *found = raw ? opendir(raw) : NULL;
    free(raw);
    if (found)
        closedir(found);
    return found;
}

static hl_status advance(folder *files, size_t i, hl_error *err)
{
    hl_drmemtrace_thread *thread = &files->threads[i];
    if (hl_drmemtrace_thread_advance(thread, err) == HL_OK)
        return HL_OK;
    if (!thread->job->output_failed) {
        hl_input_locate(thread->input, err);
        hl_error_prefix(err, "%s", files->names[i]->d_name);
    }
    return HL_FAILED;
}

/* Reads up to its first timestamp, which comes before any instruction. */
static hl_status open_thread(folder *files, size_t i, hl_import_job *job, hl_error *err)
{
    hl_drmemtrace_thread *thread = &files->threads[i];
    *thread = (hl_drmemtrace_thread){.job = job, .number = (uint32_t)i + 1};
    char *path = hl_text_format("%s/%s", files->path, files->names[i]->d_name);
    hl_status status = path ? hl_import_job_check_not_output(job, path, err) : hl_fail_memory(err);
    if (status == HL_OK && (status = hl_input_open(&thread->input, path, err)) != HL_OK)
        hl_error_prefix(err, "%s", files->names[i]->d_name);
    free(path);
    HL_TRY(status);
    HL_TRY(advance(files, i, err));
    if (thread->process != files->threads[0].process)
        return hl_fail(err, "%s and %s are of different processes; give each process a folder",
                       files->names[0]->d_name, files->names[i]->d_name);
    return HL_OK;
}

/* The thread whose turn it is, or `count` once all have ended. */
static size_t earliest(const folder *files)
{
    size_t found = files->count;
    for (size_t i = 0; i < files->count; i++)
        if (!files->threads[i].has_ended &&
            (found == files->count || files->threads[i].time < files->threads[found].time))
            found = i;
    return found;
}

static hl_status read_folder(folder *files, hl_import_job *job, hl_error *err)
{
    const char *path = job->request->input;
    if (!list_files(files, path, "") && !list_files(files, path, "/trace"))
        return hl_fail(err, has_raw_files(path)
                                ? "its drmemtrace is still raw; convert it with drraw2trace -indir"
                                : "a folder, not a file, and it holds no drmemtrace");
    if (files->count > MAX_FILES)
        return hl_fail(err, "it has %zu threads, and import takes up to %d", files->count,
                       MAX_FILES);
    if (!(files->threads = calloc(files->count, sizeof *files->threads)))
        return hl_fail_memory(err);
    for (size_t i = 0; i < files->count; i++)
        HL_TRY(open_thread(files, i, job, err));
    for (size_t i; (i = earliest(files)) < files->count;)
        HL_TRY(advance(files, i, err));
    return HL_OK;
}

static hl_status convert_drmemtrace(hl_import_job *job, hl_error *err)
{
    if (job->input)
        return convert_file(job, err);
    folder files = {0};
    hl_status status = read_folder(&files, job, err);
    for (size_t i = 0; i < files.count; i++) {
        hl_input_close(files.threads ? files.threads[i].input : NULL);
        free(files.names[i]);
    }
    free(files.threads);
    free(files.names);
    free(files.path);
    return status;
}

const hl_importer hl_drmemtrace_importer = {
    .name = "drmemtrace",
    .recognises = is_drmemtrace,
    .convert = convert_drmemtrace,
};
