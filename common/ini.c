/*
 * Feeds inih one tidied line at a time. Left alone, it would take an indented key for the rest of
 * the value above, and a long comment for two lines; and it does not say which line it is on.
 */
#include "common/ini.h"

#include <ctype.h>
#include <ini.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BYTES = 1 << 20
};

typedef struct parser {
    const hl_ini_taker *taker;
    char *rest; /* of the file's text */
    int line;
    hl_status status; /* of the first failure, which ends the reading */
    hl_error *err;
} parser;

/* Cuts off the next line, whatever ends it. */
static char *cut_line(parser *p)
{
    char *line = p->rest, *end = line + strcspn(line, "\r\n");
    p->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    p->line++;
    return line;
}

/* Drops indentation, which inih takes for a continued value, and the comment. */
static char *tidy(char *line, bool spaced)
{
    for (char *space; (space = strstr(line, "\xc2\xa0"));) /* the no-break one of pasted text */
        space[0] = space[1] = ' ';
    while (isspace((unsigned char)*line))
        line++;
    char *end = line;
    while (*end && !(strchr("#;", *end) && (!spaced || end == line || strchr(" \t]", end[-1]))))
        end++;
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return line;
}

/* inih tells of no section until it has a key, and cuts long headings short. */
static hl_status pass_on(parser *p, char *line, char *out, size_t size)
{
    size_t length = strlen(line);
    *out = '\0';
    if (length >= size)
        return hl_misuse(p->err, "the line is longer than %zu bytes", size - 1);
    if (*line != '[') {
        memcpy(out, line, length + 1);
        return HL_OK;
    }
    if (line[length - 1] != ']')
        return hl_misuse(p->err, "expected ']' at the end of the line");
    line[length - 1] = '\0';
    return p->taker->section(p->taker->context, line + 1, p->err);
}

/* The line without its indentation, if it goes on with a value; or else NULL. */
static const char *continuation(const parser *p, const char *line)
{
    const char *text = line + strspn(line, " \t");
    return p->taker->more && text > line && *text && *text != '#' ? text : NULL;
}

static char *next_line(char *out, int size, void *context)
{
    parser *p = context;
    if (p->status != HL_OK || !*p->rest)
        return NULL;
    char *line = cut_line(p);
    const char *more = continuation(p, line);
    *out = '\0';
    p->status = more ? p->taker->more(p->taker->context, more, p->err)
                     : pass_on(p, tidy(line, p->taker->spaced_comments), out, (size_t)size);
    return out;
}

static int on_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    parser *p = context;
    char *copy = strdup(value);
    p->status = copy ? p->taker->key(p->taker->context, name, copy, p->line, p->err)
                     : hl_fail_memory(p->err);
    free(copy);
    return true; /* so that inih's result speaks of syntax alone */
}

static hl_status parse(char *text, const char *path, const hl_ini_taker *taker, hl_error *err)
{
    bool marked = strncmp(text, "\xef\xbb\xbf", 3) == 0;
    parser p = {.taker = taker, .rest = text + (marked ? 3 : 0), .err = err};
    int bad_line = ini_parse_stream(next_line, &p, on_key, &p);
    if (bad_line < 0)
        return hl_fail_memory(err);
    if (bad_line > 0)
        return hl_misuse(err, "%s:%d: expected 'key = value' or '[section]'", path, bad_line);
    if (p.status != HL_OK)
        hl_error_prefix(err, "%s:%d", path, p.line);
    return p.status;
}

static hl_status read_text(char *text, FILE *stream, const char *name, hl_error *err)
{
    size_t length = fread(text, 1, MAX_BYTES + 1, stream);
    if (ferror(stream))
        return hl_fail_errno(err, "%s", name);
    if (memchr(text, '\0', length))
        return hl_misuse(err, "%s: not plain text; expected an INI file in UTF-8", name);
    if (length > MAX_BYTES)
        return hl_misuse(err, "%s: longer than %d bytes", name, MAX_BYTES);
    return HL_OK;
}

hl_status hl_ini_read(FILE *stream, const char *name, const hl_ini_taker *taker, hl_error *err)
{
    char *text = calloc(1, MAX_BYTES + 1);
    if (!text)
        return hl_fail_memory(err);
    hl_status status = read_text(text, stream, name, err);
    if (status == HL_OK)
        status = parse(text, name, taker, err);
    free(text);
    return status;
}

hl_status hl_ini_load(const char *path, const hl_ini_taker *taker, hl_error *err)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    hl_status status = hl_ini_read(stream, path, taker, err);
    fclose(stream);
    return status;
}
