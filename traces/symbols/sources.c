/*
 * A checksum from the compiler settles whether a file has changed. Without one, the file must be no
 * newer than the binary, and must still name each function on the line that declared it.
 */
#include "traces/symbols/sources.h"

#include <ctype.h>
#include <limits.h>
#include <md5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "traces/symbols/identity.h"

enum {
    MAX_FILE_SIZE = 1 << 26
};

static const char CHANGED[] = "it has changed since it was compiled";

static hl_source_file *find(const hl_sources *sources, const char *path)
{
    for (size_t i = 0; path && i < sources->files.count; i++)
        if (strcmp(sources->files.items[i].path, path) == 0)
            return &sources->files.items[i];
    return NULL;
}

/* Tries /a/b/c.c as FOLDER/a/b/c.c, FOLDER/b/c.c and FOLDER/c.c. */
static int open_in_folder(const char *folder, const char *path)
{
    int fd = -1;
    for (const char *tail = path; fd < 0 && tail; tail = strchr(tail + 1, '/')) {
        char joined[PATH_MAX];
        if (snprintf(joined, sizeof joined, "%s/%s", folder, tail) < (int)sizeof joined)
            fd = hl_identity_open(joined);
    }
    return fd;
}

/* Compilers end a line at LF, CR LF or a lone CR. */
static bool split_lines(hl_source_file *file, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (!hl_array_push(&file->starts, at))
            return false;
        while (at < size && file->text[at] != '\n' && file->text[at] != '\r')
            at++;
        size_t ending = file->text[at] == '\r' && file->text[at + 1] == '\n' ? 2 : 1;
        file->text[at] = '\0';
        at += ending;
    }
    return true;
}

static bool read_text(hl_source_file *file, int fd)
{
    struct stat status;
    file->problem = "it cannot be read";
    if (fstat(fd, &status) != 0 || status.st_size > MAX_FILE_SIZE)
        return true;
    size_t size = (size_t)status.st_size;
    file->text = calloc(size + 1, 1);
    if (!file->text || read(fd, file->text, size) != status.st_size)
        return file->text != NULL;
    file->problem = NULL;
    file->modified = status.st_mtim;
    file->changed = status.st_ctim;
    MD5_CTX sum;
    MD5Init(&sum);
    MD5Update(&sum, (const uint8_t *)file->text, size);
    MD5Final(file->checksum, &sum);
    return split_lines(file, size);
}

/* A relative path does not say what it is relative to, so a file of that name proves nothing. */
static bool load(hl_source_file *file, const char *folder)
{
    int fd = folder && *file->path ? open_in_folder(folder, file->path) : -1;
    file->from_folder = fd >= 0;
    if (fd < 0 && *file->path == '/')
        fd = hl_identity_open(file->path);
    if (fd < 0) {
        file->problem = "it was not found";
        return true;
    }
    bool fits = read_text(file, fd);
    close(fd);
    return fits;
}

static const char *line_of(const hl_source_file *file, size_t line)
{
    return line && line <= file->starts.count ? file->text + file->starts.items[line - 1] : NULL;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Whether the line has this whole word, and after it, if asked, a parenthesis. */
static bool has_word(const char *line, const char *word, size_t length, bool called)
{
    const char *end = line + strlen(line);
    for (const char *at = line; (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == line || !is_in_name(at[-1])) && !is_in_name(at[length]) &&
            (!called || at[length + strspn(at + length, " \t")] == '('))
            return true;
    return false;
}

/* A macro may have made the name, so its absence counts only if an unindented line has it. */
static bool has_moved(const hl_source_file *file, const hl_declaration *declared)
{
    if (!declared->word || !declared->source.file || !declared->source.line ||
        strcmp(declared->source.file, file->path) != 0)
        return false;
    size_t length = 0;
    while (is_in_name(declared->word[length]))
        length++;
    const char *line = line_of(file, declared->source.line);
    if (!line)
        return true;
    if (!length || has_word(declared->word, "operator", strlen("operator"), false) ||
        has_word(line, declared->word, length, false))
        return false;
    for (size_t other = 1; other <= file->starts.count; other++)
        if (!isspace((unsigned char)*line_of(file, other)) &&
            has_word(line_of(file, other), declared->word, length, true))
            return true;
    return false;
}

static bool is_after(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static const char *find_problem(const hl_source_file *file, const hl_frame *frame,
                                hl_provenance binary)
{
    if (binary.checksums.table)
        return hl_checksums_hold(binary.checksums, file->checksum) ? NULL : CHANGED;
    if (frame->at.line > file->starts.count || has_moved(file, &frame->declared))
        return CHANGED;
    /* The second date notices an old file that was moved or copied into place. */
    if (!file->from_folder &&
        (is_after(file->modified, binary.modified) || is_after(file->changed, binary.changed)))
        return "it is newer than the binary";
    return NULL;
}

bool hl_sources_check(hl_sources *sources, const hl_frame *frame, uint64_t address, uint64_t time)
{
    if (!frame->at.file)
        return true;
    hl_source_file *file = find(sources, frame->at.file);
    if (!file) {
        if (!hl_array_push(&sources->files, (hl_source_file){.path = frame->at.file}))
            return false;
        file = &sources->files.items[sources->files.count - 1];
        if (!load(file, sources->folder))
            return false;
    }
    if (!file->problem)
        file->problem =
            find_problem(file, frame, hl_symbols_provenance(sources->symbols, address, time));
    return true;
}

static bool check_in(hl_sources *sources, hl_source_line place, const hl_mapped_module *module)
{
    uint64_t address, time = module->times.items[0];
    hl_source_line found = hl_symbols_search(sources->symbols, module, place, &address);
    if (!found.file)
        return true;
    hl_frames frames;
    hl_symbols_frames(sources->symbols, address, time, &frames);
    hl_frame frame = frames.items[frames.count - 1];
    frame.at = (hl_source_line){.file = found.file, .line = place.line};
    return hl_sources_check(sources, &frame, address, time);
}

bool hl_sources_check_place(hl_sources *sources, hl_source_line place, const char *module)
{
    const hl_module_map *map = hl_symbols_modules(sources->symbols);
    for (size_t i = 0; i < map->modules.count; i++)
        if ((!module || strcmp(module, map->modules.items[i].module.path) == 0) &&
            !check_in(sources, place, &map->modules.items[i]))
            return false;
    return true;
}

const hl_source_file *hl_sources_find(const hl_sources *sources, const char *path)
{
    return find(sources, path);
}

const char *hl_sources_line(const hl_sources *sources, hl_source_line source)
{
    const hl_source_file *file = find(sources, source.file);
    return file && !file->problem ? line_of(file, source.line) : NULL;
}

void hl_sources_free(hl_sources *sources)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        free(sources->files.items[i].text);
        free(sources->files.items[i].starts.items);
    }
    free(sources->files.items);
}
