/*
 * A file's name says whether it might belong to a run; the run's number inside it says whether it
 * does.
 */
#include "traces/events/run_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "traces/events/naming.h"
#include "traces/events/reader.h"

/* Whether it is ".1.hle", ".2.1.hle" or the like. */
static bool is_numbered(const char *rest, const char *suffix)
{
    do {
        size_t digits = *rest == '.' ? strspn(rest + 1, "0123456789") : 0;
        if (!digits)
            return false;
        rest += 1 + digits;
    } while (strcmp(rest, suffix) != 0);
    return true;
}

/* Takes over `path`. The first file sets the run. */
static hl_status add(hl_run_files *found, char *path, uint64_t *run, hl_error *err)
{
    hl_event_reader *reader = NULL;
    hl_status status = path ? hl_event_reader_open(&reader, path, err) : hl_fail_memory(err);
    if (status == HL_OK) {
        const hl_process *process = hl_event_reader_process(reader);
        if (!found->files.count)
            *run = process->run;
        hl_run_file file = {path, process->rank, process->ranks};
        if (process->run == *run ? !hl_array_push(&found->files, file)
                                 : !hl_array_push(&found->stale, path))
            status = hl_fail_memory(err);
    }
    if (status != HL_OK)
        free(path);
    hl_event_reader_close(reader);
    return status;
}

/* Traces made without --sync cannot be of this run. */
static hl_status add_numbered(hl_run_files *found, const char *path, uint64_t *run, hl_error *err)
{
    bool in_trace = hl_event_source_of(path) == HL_EVENTS_IN_TRACE;
    const char *suffix = in_trace ? HL_TRACE_SUFFIX : HL_EVENTS_SUFFIX;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    size_t stem = hl_naming_stem_length(name, suffix);
    char *folder = hl_text_format("%.*s", (int)(name - path), path);
    if (!folder)
        return hl_fail_memory(err);
    struct dirent **entries;
    int count = scandir(*folder ? folder : ".", &entries, NULL, versionsort);
    hl_status status = count < 0 ? hl_fail_errno(err, "cannot list the folder of %s", path) : HL_OK;
    for (int i = 0; i < count; i++) {
        const char *other = entries[i]->d_name;
        if (status == HL_OK && strncmp(other, name, stem) == 0 &&
            is_numbered(other + stem, suffix)) {
            char *full = hl_text_format("%s%s", folder, other);
            if (full && in_trace && hl_event_source_of(full) == HL_EVENTS_NONE)
                free(full);
            else
                status = add(found, full, run, err);
        }
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    free(folder);
    return status;
}

static uint32_t sort_key(const hl_run_file *file)
{
    return file->ranks ? file->rank : UINT32_MAX;
}

/* By insertion, which is stable, and quick on names that are nearly in order of rank. */
static void put_ranks_first(hl_run_file *files, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        hl_run_file file = files[i];
        size_t at = i;
        for (; at && sort_key(&files[at - 1]) > sort_key(&file); at--)
            files[at] = files[at - 1];
        files[at] = file;
    }
}

hl_status hl_run_files_find(hl_run_files *found, const char *path, hl_error *err)
{
    *found = (hl_run_files){0};
    uint64_t run = 0;
    HL_TRY(add(found, strdup(path), &run, err));
    HL_TRY(add_numbered(found, path, &run, err));
    put_ranks_first(found->files.items, found->files.count);
    return HL_OK;
}

void hl_run_files_free(hl_run_files *found)
{
    for (size_t i = 0; i < found->files.count; i++)
        free(found->files.items[i].path);
    for (size_t i = 0; i < found->stale.count; i++)
        free(found->stale.items[i]);
    free(found->files.items);
    free((void *)found->stale.items);
    *found = (hl_run_files){0};
}
