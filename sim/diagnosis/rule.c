/* Finds rules' files and reads them. Their queries and messages are checked in findings.c. */
#include "sim/diagnosis/rule.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/ini.h"
#include "common/locate.h"
#include "common/text.h"

#define SUFFIX ".ini"

enum {
    DEFAULT_TIME_LIMIT = 10,
    MAX_TIME_LIMIT = 3600
};

const char *const hl_rule_key_names[HL_RULE_KEYS] = {
    "title", "evidence", "advice", "link", "query", "severity", "threshold", "time_limit",
};

typedef struct reading {
    hl_rule *rule;
    hl_rule_key key; /* the latest; HL_RULE_KEYS before the first */
} reading;

static hl_status take_section(void *context, char *heading, hl_error *err)
{
    (void)context;
    return hl_misuse(err, "a rule has no sections, such as [%s]; indent a line that goes on",
                     heading);
}

static hl_status take_key(void *context, const char *name, char *value, int line, hl_error *err)
{
    (void)line;
    reading *r = context;
    hl_suggestion suggestion = {.word = name};
    for (r->key = 0; r->key < HL_RULE_KEYS; r->key++) {
        char **text = &r->rule->texts[r->key];
        hl_suggestion_offer(&suggestion, hl_rule_key_names[r->key]);
        if (!hl_ini_key_is(name, hl_rule_key_names[r->key]))
            continue;
        if (*text)
            return hl_misuse(err, "'%s' is given twice", name);
        *text = strdup(value);
        return *text ? HL_OK : hl_fail_memory(err);
    }
    return hl_suggestion_refuse(&suggestion, "key", err);
}

/* A query keeps its lines, since SQL's comments end with them. */
static hl_status take_more(void *context, const char *more, hl_error *err)
{
    const reading *r = context;
    if (r->key == HL_RULE_KEYS)
        return hl_misuse(err,
                         "an indented line goes on with a key's value, but no key came before");
    char **text = &r->rule->texts[r->key];
    const char *joint = !**text || r->key == HL_RULE_LINK ? ""
                        : r->key == HL_RULE_QUERY         ? "\n"
                                                          : " ";
    char *longer = hl_text_format("%s%s%s", *text, joint, more);
    if (!longer)
        return hl_fail_memory(err);
    free(*text);
    *text = longer;
    return HL_OK;
}

static hl_status parse_severity(hl_rule *rule, hl_error *err)
{
    static const char *const severities[] = {"warning", "error", "hint"};
    const char *text = rule->texts[HL_RULE_SEVERITY];
    for (size_t i = 0; i < HL_LENGTH(severities); i++) {
        rule->severity = severities[i];
        if (!text || strcasecmp(text, severities[i]) == 0)
            return HL_OK;
    }
    return hl_misuse(err, "severity: '%s' is not error, warning or hint", text);
}

/* Leaves *out alone if there is no text. */
static bool read_number(const char *text, const char *unit, double most, double *out)
{
    if (!text)
        return true;
    char *end;
    *out = strtod(text, &end);
    return end > text && strcmp(end + strspn(end, " "), unit) == 0 && *out >= 0 && *out <= most;
}

/* Once a value is whole, since its first line alone may happen to be a quotation. */
static void unquote_values(hl_rule *rule)
{
    for (size_t i = 0; i < HL_RULE_KEYS; i++) {
        const char *bare = rule->texts[i] ? hl_ini_unquote(rule->texts[i]) : NULL;
        if (bare)
            memmove(rule->texts[i], bare, strlen(bare) + 1);
    }
}

static hl_status parse_settings(hl_rule *rule, hl_error *err)
{
    static const hl_rule_key required[] = {HL_RULE_QUERY, HL_RULE_TITLE};
    for (size_t i = 0; i < HL_LENGTH(required); i++)
        if (!rule->texts[required[i]] || !*rule->texts[required[i]])
            return hl_misuse(err, "the rule has no %s", hl_rule_key_names[required[i]]);
    const char *threshold = rule->texts[HL_RULE_THRESHOLD],
               *limit = rule->texts[HL_RULE_TIME_LIMIT];
    if (!read_number(threshold, "%", 100, &rule->threshold))
        return hl_misuse(err, "threshold: '%s' is not a share of the run, such as 5%%", threshold);
    rule->threshold /= 100;
    rule->time_limit = DEFAULT_TIME_LIMIT;
    if (!read_number(limit, "", MAX_TIME_LIMIT, &rule->time_limit))
        return hl_misuse(err, "time_limit: '%s' is not 0 to %d seconds", limit, MAX_TIME_LIMIT);
    return parse_severity(rule, err);
}

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot > name && strcasecmp(dot, SUFFIX) == 0 ? (size_t)(dot - name) : strlen(name);
}

static hl_status read_rule(hl_rule *rule, const char *path, hl_error *err)
{
    rule->path = strdup(path);
    rule->name = strndup(basename(path), stem_length(basename(path)));
    if (!rule->path || !rule->name)
        return hl_fail_memory(err);
    const hl_ini_taker taker = {
        .section = take_section,
        .key = take_key,
        .more = take_more,
        .context = &(reading){rule, HL_RULE_KEYS},
        .spaced_comments = true,
        .prose_keys = (const char *const[]){"title", "evidence", "advice", NULL},
    };
    HL_TRY(hl_ini_load(path, &taker, err));
    unquote_values(rule);
    hl_status status = parse_settings(rule, err);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", path);
    return status;
}

static void free_rule(hl_rule *rule)
{
    free(rule->path);
    free(rule->name);
    for (size_t i = 0; i < HL_RULE_KEYS; i++)
        free(rule->texts[i]);
}

static hl_status add_file(hl_rules *rules, const char *path, hl_error *err)
{
    if (!hl_array_push(rules, (hl_rule){0}))
        return hl_fail_memory(err);
    hl_rule *added = &rules->items[rules->count - 1];
    HL_TRY(read_rule(added, path, err));
    for (hl_rule *earlier = rules->items; earlier < added; earlier++) {
        if (strcmp(earlier->name, added->name) == 0) {
            free_rule(earlier);
            *earlier = rules->items[--rules->count];
            break;
        }
    }
    return HL_OK;
}

static int is_rule(const struct dirent *entry)
{
    return *entry->d_name != '.' && entry->d_name[stem_length(entry->d_name)];
}

static hl_status add_folder(hl_rules *rules, const char *folder, hl_error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_rule, alphasort);
    if (count < 0)
        return hl_fail_errno(err, "%s", folder);
    hl_status status = HL_OK;
    for (int i = 0; i < count; i++) {
        char *path = hl_text_format("%s/%s", folder, entries[i]->d_name);
        if (status == HL_OK)
            status = path ? add_file(rules, path, err) : hl_fail_memory(err);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static hl_status add_users_folder(hl_rules *rules, hl_error *err)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    char folder[PATH_MAX] = "";
    if (config && *config == '/')
        snprintf(folder, sizeof folder, "%s/hotloop/rules", config);
    else if (home)
        snprintf(folder, sizeof folder, "%s/.config/hotloop/rules", home);
    return is_folder(folder) ? add_folder(rules, folder, err) : HL_OK;
}

static hl_status add_path(hl_rules *rules, const char *path, hl_error *err)
{
    return is_folder(path) ? add_folder(rules, path, err) : add_file(rules, path, err);
}

hl_status hl_rules_load(hl_rules *rules, const char *const *paths, hl_error *err)
{
    char shipped[PATH_MAX];
    HL_TRY(hl_locate_resource("rules", shipped, err));
    HL_TRY(add_folder(rules, shipped, err));
    HL_TRY(add_users_folder(rules, err));
    for (; paths && *paths; paths++)
        HL_TRY(add_path(rules, *paths, err));
    return HL_OK;
}

void hl_rules_free(hl_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        free_rule(&rules->items[i]);
    free(rules->items);
    *rules = (hl_rules){0};
}
