/* Reads and writes configurations as INI files. */
#include "models/config/file.h"

#include <string.h>

#include "common/ini.h"
#include "models/config/keys.h"

typedef struct parser {
    hl_config *config;
    int line_of[HL_KEY_COUNT]; /* where each key was set; 0 if it was not */
} parser;

/* NOLINTNEXTLINE(readability-non-const-parameter): hl_ini_taker's type */
static hl_status take_section(void *context, char *heading, hl_error *err)
{
    (void)context;
    if (strcasecmp(heading, "detector") != 0)
        return hl_misuse(err, "keys belong under [detector], not [%s]", heading);
    return HL_OK;
}

static hl_status take_key(void *context, const char *name, char *value, int line, hl_error *err)
{
    parser *p = context;
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    int *earlier = &p->line_of[key - hl_config_keys];
    if (*earlier)
        return hl_misuse(err, "%s is already set on line %d", key->name, *earlier);
    *earlier = line;
    return hl_config_key_parse(key, hl_ini_unquote(value), p->config, err);
}

hl_status hl_config_read(hl_config *config, FILE *stream, const char *name, hl_error *err)
{
    parser p = {.config = config};
    return hl_ini_read(stream, name, &(hl_ini_taker){take_section, take_key, .context = &p}, err);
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
