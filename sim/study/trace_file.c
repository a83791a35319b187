/* Hashes traces. */
#include "sim/study/trace_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/text.h"
#include "traces/format/reader.h"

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

static bool hash_stream(hl_trace_file *trace, FILE *stream)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return false;
    XXH3_128bits_reset(state);
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, stream));)
        XXH3_128bits_update(state, block, length);
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    snprintf(trace->hash, sizeof trace->hash, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return !ferror(stream);
}

hl_status hl_trace_file_identify(hl_trace_file *trace, const char *path, hl_error *err)
{
    *trace = (hl_trace_file){0};
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, path, NULL, err));
    hl_reader_close(reader);
    trace->path = absolute_path(path);
    FILE *stream = trace->path ? fopen(path, "re") : NULL;
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    bool hashed = fstat(fileno(stream), &trace->file) == 0 && hash_stream(trace, stream);
    hl_status status = hashed ? HL_OK : hl_fail_errno(err, "%s", path);
    fclose(stream);
    return status;
}

bool hl_trace_file_is_current(const hl_trace_file *trace)
{
    struct stat now;
    const struct stat *then = &trace->file;
    return stat(trace->path, &now) == 0 && now.st_ino == then->st_ino &&
           now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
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
