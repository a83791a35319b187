/* Rules, as their files have them. docs/rules.md defines the format. */
#ifndef HL_SIM_DIAGNOSIS_RULE_H
#define HL_SIM_DIAGNOSIS_RULE_H

#include "common/array.h"
#include "common/error.h"

/* The keys of a rule's file. The messages come first. */
typedef enum hl_rule_key {
    HL_RULE_TITLE,
    HL_RULE_EVIDENCE,
    HL_RULE_ADVICE,
    HL_RULE_LINK,
    HL_RULE_QUERY,
    HL_RULE_SEVERITY,
    HL_RULE_THRESHOLD,
    HL_RULE_TIME_LIMIT,
    HL_RULE_KEYS
} hl_rule_key;

extern const char *const hl_rule_key_names[HL_RULE_KEYS];

typedef struct hl_rule {
    char *path, *name;
    char *texts[HL_RULE_KEYS]; /* NULL for what is not given */
    const char *severity;
    double threshold;  /* the least share, from 0 to 1 */
    double time_limit; /* in seconds of processor time */
} hl_rule;

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_rule) hl_rules;

/*
 * Loads the shipped rules, those in the user's own folder, and then `paths`, which are files or
 * folders and end in NULL. A rule replaces an earlier one of its name. Free them even if this
 * fails.
 */
hl_status hl_rules_load(hl_rules *rules, const char *const *paths, hl_error *err);

/* Frees the rules, and leaves the list empty. */
void hl_rules_free(hl_rules *rules);

#endif
