/*
 * Reads INI files with inih, and writes them.
 *
 * inih gets its lines from next_line, which first evens out how editors save text. Left alone,
 * inih would take an indented key for the rest of the value above it, and a long comment for two
 * lines; and it does not tell its handler which line it is on.
 */
#include "models/config/file.h"

#include <ctype.h>
#include <ini.h>
#include <stdbool.h>
#include <string.h>

#include "models/config/keys.h"

enum {
    MAX_BYTES = 1 << 20,
    KEY_COUNT = sizeof(hl_config) / sizeof(uint32_t),
};

typedef struct parser {
    FILE *stream;
    hl_config *config;
    size_t bytes;
    int line;
    int line_of[KEY_COUNT]; /* where each key was set; 0 if it was not */
    hl_status status;       /* of the first failure, which ends the reading */
    hl_error *err;
} parser;

/* Takes the next byte if it is this one. */
static bool skip(parser *p, int wanted)
{
    int byte = getc(p->stream);
    if (byte != wanted)
        ungetc(byte, p->stream);
    return byte == wanted;
}

/* The next byte, with LF for any line end, and a space for the no-break one of pasted text. */
static int next_byte(parser *p)
{
    int byte = getc(p->stream);
    p->bytes++;
    if (byte == '\r') {
        skip(p, '\n');
        return '\n';
    }
    return byte == 0xc2 && skip(p, 0xa0) ? ' ' : byte;
}

/* Copies a line without its indentation and its comment. HL_END follows the last. */
static hl_status copy_line(parser *p, char *line, int size)
{
    int length = 0, byte = next_byte(p);
    if (byte == EOF)
        return HL_END;
    p->line++;
    for (bool comment = false; p->bytes <= MAX_BYTES; byte = next_byte(p)) {
        line[length] = '\0';
        if (byte == '\n' || byte == EOF)
            return HL_OK;
        if (byte == '\0')
            return hl_misuse(p->err, "not plain text; a configuration is an INI file in UTF-8");
        comment = comment || byte == '#' || byte == ';';
        if (comment || (!length && isspace(byte)))
            continue;
        if (length == size - 1)
            return hl_misuse(p->err, "the line is longer than %d bytes", size - 1);
        line[length++] = (char)byte;
    }
    return hl_misuse(p->err, "a configuration is at most %d bytes long", MAX_BYTES);
}

static char *next_line(char *line, int size, void *context)
{
    parser *p = context;
    if (p->status == HL_OK)
        p->status = copy_line(p, line, size);
    return p->status == HL_OK ? line : NULL;
}

static hl_status take(parser *p, const char *section, const char *name, const char *value)
{
    if (*section && strcasecmp(section, "detector") != 0)
        return hl_misuse(p->err, "keys belong under [detector], not [%s]", section);

    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, p->err));
    int *earlier = &p->line_of[key - hl_config_keys];
    if (*earlier)
        return hl_misuse(p->err, "%s is already set on line %d", key->name, *earlier);
    *earlier = p->line;

    char bare[INI_MAX_LINE];
    int length = (int)strlen(value);
    int quote = length > 1 && strchr("\"'", *value) && value[length - 1] == *value;
    snprintf(bare, sizeof bare, "%.*s", length - 2 * quote, value + quote);
    return hl_config_key_parse(key, bare, p->config, p->err);
}

static int on_key(void *context, const char *section, const char *name, const char *value)
{
    parser *p = context;
    p->status = take(p, section, name, value);
    return true; /* so that inih's result speaks of syntax alone */
}

hl_status hl_config_read(hl_config *config, FILE *stream, const char *name, hl_error *err)
{
    parser p = {.stream = stream, .config = config, .err = err};
    int bad_line = ini_parse_stream(next_line, &p, on_key, &p);
    if (ferror(stream))
        return hl_fail_errno(err, "%s", name);
    if (bad_line < 0)
        return hl_fail_memory(err);
    if (bad_line > 0)
        return hl_misuse(err, "%s:%d: expected 'key = value' or '[detector]'", name, bad_line);
    if (p.status == HL_END)
        return HL_OK;
    hl_error_prefix(err, "%s:%d", name, p.line);
    return p.status;
}

hl_status hl_config_load(hl_config *config, const char *path, hl_error *err)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    hl_status status = hl_config_read(config, stream, path, err);
    fclose(stream);
    return status;
}

void hl_config_write(const hl_config *config, FILE *stream)
{
    fputs("[detector]\n", stream);
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        fprintf(stream, "%-14s = %-12s ; %s\n", key->name, hl_config_key_text(key, config).text,
                key->help);
}
