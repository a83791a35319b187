/*
 * The format is the manual's, and files that users have saved depend on it: comments that follow no
 * space, a lone CR as a line end, sections without keys, and continued lines that keep their '#'
 * and ';'. inih reads each of those differently, whatever its options.
 */
#include "common/ini.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "common/text.h"

enum {
    MAX_BYTES = 1 << 20,
    MAX_LINE = 199 /* bytes, without the comment */
};

/* Drops the comment, and the white space at both ends. */
static char *strip(char *line, bool spaced_comments)
{
    for (char *space = line;
         (space = strstr(space, "\xc2\xa0"));) /* the no-break one of pasted text */
        space[0] = space[1] = ' ';
    char *end = line = hl_text_trim(line);
    while (*end &&
           !(strchr("#;", *end) && (!spaced_comments || end == line || strchr(" \t]", end[-1]))))
        end++;
    *end = '\0';
    return hl_text_trim(line);
}

static hl_status take_line(const hl_ini_taker *taker, char *line, int number, hl_error *err)
{
    const char *text = line + strspn(line, " \t");
    if (taker->more && text > line && *text && *text != '#')
        return taker->more(taker->context, text, err);
    line = strip(line, taker->spaced_comments);
    size_t length = strlen(line);
    if (length > MAX_LINE)
        return hl_misuse(err, "the line is longer than %d bytes", MAX_LINE);
    if (*line == '[') {
        if (line[length - 1] != ']')
            return hl_misuse(err, "expected ']' at the end of the line");
        line[length - 1] = '\0';
        return taker->section(taker->context, line + 1, err);
    }
    char *name = strsep(&line, "=:");
    if (line)
        return taker->key(taker->context, hl_text_trim(name), hl_text_trim(line), number, err);
    return length ? hl_misuse(err, "expected 'key = value' or '[section]'") : HL_OK;
}

static hl_status parse(char *text, const char *name, const hl_ini_taker *taker, hl_error *err)
{
    int32_t mark_length = 0;
    ucnv_detectUnicodeSignature(text, -1, &mark_length, &(UErrorCode){U_ZERO_ERROR});
    text += mark_length;
    for (int number = 1; *text; number++) {
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        hl_status status = take_line(taker, line, number, err);
        if (status != HL_OK) {
            hl_error_prefix(err, "%s:%d", name, number);
            return status;
        }
    }
    return HL_OK;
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
