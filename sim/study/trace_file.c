/* Hashes traces. */
#include "sim/study/trace_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/text.h"
#include "traces/import/simpoints.h"

static char *absolute_path(const char *path)
{
    const char *name = basename(path);
    char *folder = hl_text_format("%.*s.", (int)(name - path), path);
    char *real = folder ? realpath(folder, NULL) : NULL;
    char *whole = real ? hl_text_format("%s/%s", real[1] ? real : "", name) : NULL;
    free(folder);
    free(real);
    return whole;
}

/* Lists the files that `path` stands for, and returns how many. The trace comes first. */
static size_t list_parts(const char *path, hl_simpoint_files *files,
                         const char *parts[HL_MAX_TRACE_PARTS])
{
    bool is_sampled = hl_simpoint_files_of(path, files);
    parts[0] = is_sampled ? files->trace : path;
    parts[1] = files->points;
    parts[2] = files->weights;
    return is_sampled ? HL_MAX_TRACE_PARTS : 1;
}

static hl_status check_parts(const char *const *parts, size_t count, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, parts[0], NULL, err));
    hl_reader_close(reader);
    hl_simpoints chosen = {0};
    hl_status status = count > 1 ? hl_simpoints_read(&chosen, parts[1], parts[2], err) : HL_OK;
    free(chosen.items);
    return status;
}

static hl_status hash_file(XXH3_state_t *state, const char *path, struct stat *about, hl_error *err)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    bool is_known = fstat(fileno(stream), about) == 0;
    char block[1 << 16];
    for (size_t length; is_known && (length = fread(block, 1, sizeof block, stream));)
        XXH3_128bits_update(state, block, length);
    hl_status status = is_known && !ferror(stream) ? HL_OK : hl_fail_errno(err, "%s", path);
    fclose(stream);
    return status;
}

hl_status hl_trace_file_identify(hl_trace_file *trace, const char *path, hl_error *err)
{
    *trace = (hl_trace_file){0};
    hl_simpoint_files files;
    const char *parts[HL_MAX_TRACE_PARTS];
    size_t count = list_parts(path, &files, parts);
    HL_TRY(check_parts(parts, count, err));
    trace->path = absolute_path(path);
    XXH3_state_t *state = trace->path ? XXH3_createState() : NULL;
    if (!state)
        return hl_fail_errno(err, "%s", path);
    XXH3_128bits_reset(state);
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < count; i++)
        status = hash_file(state, parts[i], &trace->parts[i], err);
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    snprintf(trace->hash, sizeof trace->hash, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return status;
}

static bool is_unchanged(const char *path, const struct stat *then)
{
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == then->st_ino && now.st_size == then->st_size &&
           now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

bool hl_trace_file_is_current(const hl_trace_file *trace)
{
    hl_simpoint_files files;
    const char *parts[HL_MAX_TRACE_PARTS];
    size_t count = list_parts(trace->path, &files, parts);
    for (size_t i = 0; i < count; i++)
        if (!is_unchanged(parts[i], &trace->parts[i]))
            return false;
    return true;
}

hl_status hl_trace_files_add(hl_trace_files *traces, const char *path, const char **duplicate,
                             hl_error *err)
{
    *duplicate = NULL;
    if (!hl_array_reserve(traces, 1))
        return hl_fail_memory(err);
    hl_trace_file trace;
    hl_status status = hl_trace_file_identify(&trace, path, err);
    for (size_t i = 0; status == HL_OK && i < traces->count; i++)
        if (strcmp(traces->items[i].hash, trace.hash) == 0)
            *duplicate = traces->items[i].path;
    if (status == HL_OK && !*duplicate)
        traces->items[traces->count++] = trace;
    else
        free(trace.path);
    return status;
}

void hl_trace_files_free(hl_trace_files *traces)
{
    for (size_t i = 0; i < traces->count; i++)
        free(traces->items[i].path);
    free(traces->items);
    *traces = (hl_trace_files){0};
}
