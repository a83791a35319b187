/* Reads a study file. Its paths start from its own folder, so a study can be moved as a whole. */
#include "sim/study/study.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/ini.h"
#include "common/text.h"
#include "models/config/preset.h"

enum {
    MAX_VARIANTS = 1000
};

typedef struct loader {
    hl_study *study;
    const char *folder;
    hl_layer *layer;
    bool in_study;         /* as against a section of keys */
    uint32_t options_seen; /* a bit for each of hl_setup_options */
} loader;

static hl_status begin_variant(loader *l, const char *name, hl_error *err)
{
    hl_study *study = l->study;
    if (!*name)
        return hl_misuse(err, "a variant needs a name, as in [variant baseline]");
    if (study->variants.count == MAX_VARIANTS)
        return hl_misuse(err, "a study has at most %d variants", MAX_VARIANTS);
    for (size_t i = 0; i < study->variants.count; i++)
        if (strcmp(study->variants.items[i].variant, name) == 0)
            return hl_misuse(err, "there is already a variant '%s'", name);
    hl_layer variant = {.variant = hl_study_keep(study, "", name)};
    if (!variant.variant || !hl_array_push(&study->variants, variant))
        return hl_fail_memory(err);
    l->layer = &study->variants.items[study->variants.count - 1];
    return HL_OK;
}

static hl_status take_section(void *context, char *heading, hl_error *err)
{
    static const char *const plain[] = {"study", "detector", "vary"}, variant[] = "variant";
    loader *l = context;
    heading = hl_ini_unquote(heading);
    l->layer = &l->study->common;
    l->in_study = strcasecmp(heading, plain[0]) == 0;
    size_t word = strcspn(heading, " \t");
    if (word == strlen(variant) && strncasecmp(heading, variant, word) == 0)
        return begin_variant(l, hl_ini_unquote(heading + word), err);
    for (size_t i = 0; i < HL_LENGTH(plain); i++)
        if (strcasecmp(heading, plain[i]) == 0)
            return HL_OK;
    return hl_misuse(err, "expected [study], [detector], [vary] or [variant NAME], not [%s]",
                     heading);
}

static hl_status add_name(loader *l, hl_names *names, const char *folder, const char *text,
                          hl_error *err)
{
    const char *kept = hl_study_keep(l->study, folder, text);
    return kept && hl_array_push(names, kept) ? HL_OK : hl_fail_memory(err);
}

/* Only the pattern's own wildcards count, not any in the folder's name. */
static char *pattern_in(const char *folder, const char *pattern)
{
    char *whole = malloc(2 * strlen(folder) + strlen(pattern) + 1), *at = whole;
    if (!whole)
        return NULL;
    for (; *pattern != '/' && *folder; *at++ = *folder++)
        if (strchr("*?[\\", *folder))
            *at++ = '\\';
    memcpy(at, pattern, strlen(pattern) + 1);
    return whole;
}

static hl_status add_matches(loader *l, const char *item, hl_error *err)
{
    const char *literal = hl_study_keep(l->study, l->folder, item);
    if (literal && (!strpbrk(item, "*?[") || access(literal, F_OK) == 0))
        return hl_array_push(&l->study->traces, literal) ? HL_OK : hl_fail_memory(err);
    char *pattern = pattern_in(l->folder, item);
    if (!pattern)
        return hl_fail_memory(err);
    glob_t found = {0};
    hl_status status = HL_OK;
    /* As in a shell, a pattern that matches nothing stays: the command line may yet replace it. */
    if (glob(pattern, 0, NULL, &found) != 0)
        status = add_name(l, &l->study->traces, l->folder, item, err);
    for (size_t i = 0; status == HL_OK && i < found.gl_pathc; i++)
        status = add_name(l, &l->study->traces, "", found.gl_pathv[i], err);
    globfree(&found);
    free(pattern);
    return status;
}

static hl_status take_traces(loader *l, char *rest, hl_error *err)
{
    for (const char *item; (item = hl_axis_next_item(&rest));)
        if (*item)
            HL_TRY(add_matches(l, item, err));
    return HL_OK;
}

static hl_status take_once(loader *l, const char **field, const char *name, const char *value,
                           hl_error *err)
{
    if (*field)
        return hl_misuse(err, "%s is given twice", name);
    *field = hl_study_keep(l->study, "", value);
    return *field ? HL_OK : hl_fail_memory(err);
}

static hl_status take_option(loader *l, const hl_setup_option *option, const char *value,
                             hl_error *err)
{
    uint32_t bit = UINT32_C(1) << (option - hl_setup_options);
    uint64_t number;
    if (l->options_seen & bit)
        return hl_misuse(err, "%s is given twice", option->name);
    if (!hl_text_count(value, &number) || number < option->least)
        return hl_misuse(err, "%s must be a whole number%s, such as 16 or 200M, not '%s'",
                         option->name, option->least ? " above 0" : "", value);
    l->options_seen |= bit;
    hl_setup_set(&l->study->setup, option, number);
    return HL_OK;
}

static hl_status take_study_key(loader *l, const char *name, char *value, hl_error *err)
{
    static const char *const others[] = {"traces", "start_at", "stop_at",
                                         "preset", "config",   "engine"};
    const hl_config_key *key;
    if (strcmp(name, "traces") == 0)
        return take_traces(l, value, err);
    if (strcmp(name, "start_at") == 0)
        return take_once(l, &l->study->setup.start_at, name, value, err);
    if (strcmp(name, "stop_at") == 0)
        return take_once(l, &l->study->setup.stop_at, name, value, err);
    hl_suggestion suggestion = {.word = name};
    for (const hl_setup_option *option = hl_setup_options; option->name; option++) {
        if (strcmp(name, option->name) == 0)
            return take_option(l, option, value, err);
        hl_suggestion_offer(&suggestion, option->name);
    }
    if (hl_config_key_find(&key, name, err) == HL_OK)
        return hl_misuse(err, "%s belongs under [detector], [vary] or a variant", name);
    for (size_t i = 0; i < HL_LENGTH(others); i++)
        hl_suggestion_offer(&suggestion, others[i]);
    return hl_suggestion_refuse(&suggestion, "key", err);
}

static hl_status take_key(void *context, const char *typed, char *value, int line, hl_error *err)
{
    (void)line;
    loader *l = context;
    char name[64] = {0};
    for (size_t i = 0; typed[i] && i < sizeof name - 1; i++)
        name[i] = (char)(typed[i] == '-' ? '_' : tolower((unsigned char)typed[i]));
    value = hl_ini_unquote(value);
    if (!*value)
        return hl_misuse(err, "%s has no value", name);
    if (strcmp(name, "preset") == 0) {
        HL_TRY(hl_config_preset(&(hl_config){0}, value, err));
        return take_once(l, &l->layer->preset, name, value, err);
    }
    if (strcmp(name, "config") == 0)
        return add_name(l, &l->layer->configs, l->folder, value, err);
    if (l->in_study && strcmp(name, "engine") != 0)
        return take_study_key(l, name, value, err);
    return hl_study_vary(l->study, l->layer, name, value, l->folder, err);
}

hl_status hl_study_load(hl_study *study, const char *path, hl_error *err)
{
    char resolved[PATH_MAX]; /* a pipe has no real path */
    study->path = hl_study_keep(study, "", realpath(path, resolved) ? resolved : path);
    char *folder = study->path ? strndup(path, (size_t)(basename(path) - path)) : NULL;
    if (!folder)
        return hl_fail_memory(err);
    loader l = {.study = study, .folder = folder, .layer = &study->common, .in_study = true};
    hl_status status = hl_ini_load(
        path, &(hl_ini_taker){take_section, take_key, &l, .spaced_comments = true}, err);
    free(folder);
    return status;
}
