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

static bool hash_stream(hl_trace_file *source, FILE *stream)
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
    snprintf(source->hash, sizeof source->hash, "%016" PRIx64 "%016" PRIx64, hash.high64,
             hash.low64);
    return !ferror(stream);
}

hl_status hl_trace_file_identify(hl_trace_file *source, const char *path, hl_error *err)
{
    *source = (hl_trace_file){0};
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, path, NULL, err));
    hl_reader_close(reader);
    source->path = absolute_path(path);
    FILE *stream = source->path ? fopen(path, "re") : NULL;
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    bool hashed = fstat(fileno(stream), &source->file) == 0 && hash_stream(source, stream);
    hl_status status = hashed ? HL_OK : hl_fail_errno(err, "%s", path);
    fclose(stream);
    return status;
}

bool hl_trace_file_is_current(const hl_trace_file *source)
{
    struct stat now;
    const struct stat *then = &source->file;
    return stat(source->path, &now) == 0 && now.st_ino == then->st_ino &&
           now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

hl_status hl_trace_files_add(hl_trace_files *sources, const char *path, const char **twin,
                             hl_error *err)
{
    *twin = NULL;
    if (!hl_array_reserve(sources, 1))
        return hl_fail_memory(err);
    hl_trace_file source;
    hl_status status = hl_trace_file_identify(&source, path, err);
    for (size_t i = 0; status == HL_OK && i < sources->count; i++)
        if (strcmp(sources->items[i].hash, source.hash) == 0)
            *twin = sources->items[i].path;
    if (status == HL_OK && !*twin)
        sources->items[sources->count++] = source;
    else
        free(source.path);
    return status;
}

void hl_trace_files_free(hl_trace_files *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].path);
    free(sources->items);
    *sources = (hl_trace_files){0};
}
