/*
 * The format is the manual's, and files that users have saved depend on it: comments that follow no
 * space, a lone CR as a line end, sections without keys, and continued lines that keep their '#'
 * and ';'. inih reads each of those differently, whatever its options.
 */
#include "common/ini.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "common/text.h"

#define NO_BREAK_SPACE "\xc2\xa0" /* as in pasted text */

enum {
    MAX_BYTES = 1 << 20,
    MAX_LINE = 199 /* bytes, without the comment */
};

typedef struct reader {
    const hl_ini_taker *taker;
    bool in_prose; /* the latest key holds some */
} reader;

/* The quote that closes one at `at`, or else `at`. An apostrophe within a word is neither. */
static char *skip_quoted(const char *start, char *at)
{
    if (!strchr("\"'", *at) || (at > start && isalnum((unsigned char)at[-1])))
        return at;
    char *close = strchr(at + 1, *at);
    return close && !isalnum((unsigned char)close[1]) ? close : at;
}

/* Drops the comment, and the white space at both ends. */
static char *strip(char *line, bool spaced_comments, bool is_prose)
{
    char *end = line = hl_text_trim(line);
    for (bool after_quote = false; *end; end++) {
        bool set_apart = !spaced_comments || end == line || strchr(" \t]", end[-1]) || after_quote;
        if (is_prose ? *end == ';' && isblank((unsigned char)end[-1])
                     : set_apart && strchr("#;", *end))
            break;
        char *close = skip_quoted(line, end);
        after_quote = close > end;
        end = close;
    }
    *end = '\0';
    return hl_text_trim(line);
}

static bool names_prose(const hl_ini_taker *taker, const char *line)
{
    line += strspn(line, " \t");
    size_t length = strcspn(line, " \t=:");
    for (const char *const *key = taker->prose_keys; key && *key; key++)
        if (strlen(*key) == length && strncasecmp(line, *key, length) == 0)
            return true;
    return false;
}

static hl_status take_line(reader *r, char *line, int number, hl_error *err)
{
    const hl_ini_taker *taker = r->taker;
    const char *text = line + strspn(line, " \t");
    if (taker->more && text > line && *text && (*text != '#' || r->in_prose))
        return taker->more(taker->context, text, err);
    for (char *space = line; (space = strstr(space, NO_BREAK_SPACE));)
        space[0] = space[1] = ' ';
    bool is_prose = names_prose(taker, line);
    line = strip(line, taker->spaced_comments, is_prose);
    size_t length = strlen(line);
    if (length > MAX_LINE && !is_prose)
        return hl_misuse(err, "the line is longer than %d bytes", MAX_LINE);
    if (*line == '[') {
        if (line[length - 1] != ']')
            return hl_misuse(err, "expected ']' at the end of the line");
        line[length - 1] = '\0';
        return taker->section(taker->context, line + 1, err);
    }
    char *name = strsep(&line, "=:");
    if (!line)
        return length ? hl_misuse(err, "expected 'key = value' or '[section]'") : HL_OK;
    r->in_prose = is_prose;
    return taker->key(taker->context, hl_text_trim(name), hl_text_trim(line), number, err);
}

static hl_status parse(char *text, const char *name, const hl_ini_taker *taker, hl_error *err)
{
    int32_t mark_length = 0;
    ucnv_detectUnicodeSignature(text, -1, &mark_length, &(UErrorCode){U_ZERO_ERROR});
    text += mark_length;
    reader r = {.taker = taker};
    for (int number = 1; *text; number++) {
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        hl_status status = take_line(&r, line, number, err);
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

char *hl_ini_unquote(char *text)
{
    text = hl_text_trim(text);
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

bool hl_ini_key_is(const char *typed, const char *name)
{
    for (; *typed && *name; typed++, name++)
        if ((*typed == '-' ? '_' : tolower((unsigned char)*typed)) != *name)
            return false;
    return *typed == *name;
}
