/* What the commands that read a run of threads share: their options, and all but their tables. */
#ifndef HL_SIM_CLI_SUPPORT_ANSWER_H
#define HL_SIM_CLI_SUPPORT_ANSWER_H

#include "sim/cli/support/table.h"
#include "sim/report/threads.h"

/* One table of a result. */
typedef struct cli_section {
    const char *name;        /* for --table */
    const char *const *keys; /* for CSV; the last two are "complete" and NULL */

    /* A new reference to its rows; NULL for the result's member of that name. */
    json_t *(*rows)(const json_t *result);

    /* As text, after a blank line. Unless it was `asked` for, a dull table may print nothing. */
    void (*print)(const json_t *result, json_t *rows, bool asked);

    const hl_fields *fields; /* in place of `keys` */
} cli_section;

typedef struct cli_answer {
    unsigned keep;                /* HL_KEEP_LOCKS, ... */
    uint32_t unaffected_by;       /* the blind spots that it need not mention */
    hl_json_answer *const *parts; /* ends in NULL */
    const cli_section *sections;  /* ends with a zeroed one; CSV prints the first */
    const char *table_help;
} cli_answer;

hl_status cli_answer_run(cli_call *call, const cli_answer *answer, hl_error *err);

/* Whether the result is on a real clock. */
bool cli_is_timed(const json_t *result);

/* After a table, says how many of `all` were left out, if any were. */
void cli_print_rest(const json_t *rows, const json_t *all);

// clang-format off
#define CLI_THREAD_KEYS "process", "rank", "thread", "who"
#define CLI_SITE_KEYS "function", "module", "file", "line"
#define CLI_SITE_COLUMNS {"where", NULL, CLI_WORDS}, {"function", NULL, CLI_WORDS}
// clang-format on

#endif
