/* The text as a rule's file, and then each of its messages, filled from a row of awkward values. */
#include <float.h>
#include <string.h>

#include "common/locate.h"
#include "sim/diagnosis/message.h"
#include "sim/diagnosis/rule.h"
#include "tests/fuzz/fuzz.h"

/* Reading the shipped rules again would take most of the time. This folder has none. */
hl_status hl_locate_resource(const char *name, char path[PATH_MAX], hl_error *err)
{
    snprintf(path, PATH_MAX, "/proc/self/fd");
    return HL_OK;
}

static void fill(const char *pattern, hl_message_use use)
{
    json_t *row = json_pack("{ss sn si sf sf sf}", "function", "{a} [b] %s &", "line", "threads", 4,
                            "share", 0.25, "most", -DBL_MAX, "least", DBL_MIN);
    char *message;
    hl_error err = {""};
    require(hl_message_fill(&message, pattern, row, use, &err) == HL_OK ? message != NULL
                                                                        : *err.message);
    require(!message || !strstr(message, "  "));
    free(message);
    json_decref(row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    unsetenv("XDG_CONFIG_HOME"); /* nor the user's own rules */
    unsetenv("HOME");
    hl_rules rules = {0};
    hl_error err;
    if (hl_rules_load(&rules, (const char *[]){fuzz_fill(&file, data, size), NULL}, &err) ==
        HL_OK) {
        const hl_rule *rule = rules.items;
        require(rules.count == 1 && *rule->texts[HL_RULE_QUERY] && *rule->texts[HL_RULE_TITLE]);
        require(rule->threshold >= 0 && rule->threshold <= 1 && rule->time_limit >= 0);
        for (hl_rule_key key = 0; key <= HL_RULE_LINK; key++)
            if (rule->texts[key])
                fill(rule->texts[key], key == HL_RULE_LINK ? HL_MESSAGE_LINK : HL_MESSAGE_PROSE);
    }
    hl_rules_free(&rules);
    return 0;
}
