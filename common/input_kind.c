/* Goes by a file's first bytes, not by its name. */
#include "common/input_kind.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/array.h"

static const struct {
    hl_input_kind kind;
    const char *mark;
} marks[] = {
    {HL_INPUT_TRACE, "\x89HLT"},
    {HL_INPUT_EVENTS, "\x89HLE"},
    {HL_INPUT_DATABASE, "SQLite format 3"},
};

hl_status hl_input_kind_of(const char *path, hl_input_kind *kind, hl_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return hl_fail_errno(err, "%s", path);
    if (!S_ISREG(about.st_mode))
        return hl_fail(err, "%s: not a regular file", path);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    char start[16];
    size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    for (size_t i = 0; i < HL_LENGTH(marks); i++) {
        size_t length = strlen(marks[i].mark);
        if (size >= length && memcmp(start, marks[i].mark, length) == 0) {
            *kind = marks[i].kind;
            return HL_OK;
        }
    }
    return hl_fail(err, "%s: not a trace, an event file or a results database", path);
}
