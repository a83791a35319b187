/* Reads source files: an access's line for people, and every line for the atomics on it. */
#include "sim/threads/races/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum {
    MAX_SOURCE_SIZE = 16 << 20,
    MAX_SOURCE_WIDTH = 200,
};

/* A file that changed after the program was built is stale: its lines may have moved. */
static FILE *open_source(hl_race_frame site, bool *is_stale)
{
    struct stat source, module;
    if (!site.file || !site.module || stat(site.file, &source) != 0 ||
        stat(site.module, &module) != 0 || !S_ISREG(source.st_mode) ||
        source.st_size > MAX_SOURCE_SIZE)
        return NULL;
    *is_stale = source.st_mtime > module.st_mtime;
    return fopen(site.file, "re");
}

static const char *trimmed(hl_races *races, const char *line)
{
    line += strspn(line, " \t");
    size_t width = strcspn(line, "\r\n");
    return hl_races_format(races, "%.*s",
                           (int)(width < MAX_SOURCE_WIDTH ? width : MAX_SOURCE_WIDTH), line);
}

void hl_race_source_read(hl_races *races, hl_race_access *access)
{
    hl_race_frame site = hl_race_access_site(access);
    bool is_stale;
    FILE *stream = open_source(site, &is_stale);
    if (!stream)
        return;
    char *line = NULL;
    size_t room;
    for (unsigned number = 0;
         !is_stale && number < site.line && getline(&line, &room, stream) >= 0;) {
        if (++number == site.line)
            access->source = trimmed(races, line);
        else
            access->after_atomic_pragma = strstr(line, "omp atomic") != NULL;
    }
    free(line);
    fclose(stream);
}

bool hl_is_atomic_header(const char *path)
{
    static const char *const headers[] = {"atomic", "atomic_base.h", "atomicity.h", "__atomic",
                                          "cxx_atomic_impl.h"};
    for (size_t i = 0; i < HL_LENGTH(headers); i++)
        if (strcmp(hl_race_file_name(path), headers[i]) == 0)
            return true;
    return path && strstr(path, "/core/src/sync/atomic.rs");
}

/* OpenMP's atomics and reductions are relaxed unless they name an order. */
static unsigned bits_of_pragma(const char *line)
{
    static const char *const pragmas[] = {"omp atomic", "reduction(", "reduction (", NULL};
    static const char *const orders[] = {"seq_cst", "acq_rel", "acquire", "release", NULL};
    if (!hl_race_text_holds(line, pragmas))
        return 0;
    return HL_LINE_STORES | HL_LINE_LOADS |
           (hl_race_text_holds(line, orders) ? 0 : HL_LINE_RELAXED);
}

static unsigned bits_of_calls(const char *line)
{
    static const char *const stores[] = {"atomic_store", "atomic_flag_clear", "__atomic_clear",
                                         "__sync_lock_release", NULL};
    static const char *const relaxed[] = {"order_relaxed", "ATOMIC_RELAXED", NULL};
    static const char *const ordered[] = {"order_acq",   "order_rele", "order_seq", "ATOMIC_ACQ",
                                          "ATOMIC_RELE", "ATOMIC_SEQ", NULL};
    bool is_relaxed = hl_race_text_holds(line, relaxed) && !hl_race_text_holds(line, ordered);
    return (hl_race_text_holds(line, stores) ? HL_LINE_STORES : 0) |
           (strstr(line, "atomic_load") ? HL_LINE_LOADS : 0) | (is_relaxed ? HL_LINE_RELAXED : 0);
}

static hl_atomic_file read_atomics(hl_race_frame frame)
{
    static const char *const fences[] = {"thread_fence", "omp flush", NULL};
    hl_atomic_file file = {.path = frame.file};
    FILE *stream = open_source(frame, &file.is_stale);
    if (!stream)
        return file;
    char *line = NULL;
    size_t room;
    for (unsigned above = 0; getline(&line, &room, stream) >= 0;) {
        unsigned pragma = bits_of_pragma(line);
        if (!hl_array_push(&file.lines, (uint8_t)(above | pragma | bits_of_calls(line))))
            break;
        file.anywhere |= (pragma | bits_of_calls(line)) & ~(unsigned)HL_LINE_RELAXED;
        above = pragma;
        file.has_fence |= hl_race_text_holds(line, fences);
    }
    free(line);
    fclose(stream);
    return file;
}

static const hl_atomic_file *file_of(hl_atomic_lines *known, hl_race_frame frame)
{
    uint64_t hash = XXH3_64bits(frame.file, strlen(frame.file));
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&known->index, hash); hl_probe_next(&probe, &item);)
        if (strcmp(known->files.items[item].path, frame.file) == 0)
            return &known->files.items[item];
    if (!hl_array_reserve(&known->files, 1) ||
        !hl_index_add(&known->index, hash, known->files.count))
        return NULL;
    known->files.items[known->files.count] = read_atomics(frame);
    return &known->files.items[known->files.count++];
}

/* A fence can make a relaxed operation order others, and on x86 it leaves no instruction. */
unsigned hl_atomic_lines_find(hl_atomic_lines *known, hl_race_frame frame)
{
    const hl_atomic_file *file = frame.file && frame.line ? file_of(known, frame) : NULL;
    if (file && file->is_stale)
        return file->anywhere;
    if (!file || frame.line > file->lines.count)
        return 0;
    return file->lines.items[frame.line - 1] & ~(file->has_fence ? HL_LINE_RELAXED : 0u);
}

void hl_atomic_lines_free(hl_atomic_lines *known)
{
    for (size_t i = 0; i < known->files.count; i++)
        free(known->files.items[i].lines.items);
    free(known->files.items);
    hl_index_free(&known->index);
    *known = (hl_atomic_lines){0};
}
