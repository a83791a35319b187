/* What the commands that read a run of threads share: their options, and all but their tables. */
#ifndef HL_SIM_CLI_SUPPORT_THREAD_COMMAND_H
#define HL_SIM_CLI_SUPPORT_THREAD_COMMAND_H

#include "sim/cli/support/table.h"
#include "sim/report/threads.h"

/*
 * Prints one table of a result as text, after a blank line, and may add keys to the rows. Unless it
 * was `asked` for by --table, a table of no weight may print nothing.
 */
typedef void cli_table_printer(const json_t *result, json_t *rows, bool asked);

typedef struct cli_thread_table {
    const char *name; /* for --table */
    const char *rows; /* their path in the result, for hl_json_flatten */
    const hl_fields *fields;
    cli_table_printer *print;
    void (*before_csv)(const json_t *result); /* adds the keys that only CSV has; or NULL */
} cli_thread_table;

typedef struct cli_thread_command {
    unsigned keep;                  /* what to load: HL_KEEP_LOCKS, ... */
    uint32_t unaffected_by;         /* the blind spots that it need not mention */
    hl_json_part *const *parts;     /* of its result; ends in NULL */
    const cli_thread_table *tables; /* ends with a zeroed one; CSV prints the first */
    const char *table_help;
} cli_thread_command;

/* Parses the call's options, loads the run that its operands name, and prints the result. */
hl_status cli_thread_command_run(cli_call *call, const cli_thread_command *command, hl_error *err);

/* Whether the result is on a real clock, and the variant of the screen that follows from that. */
bool cli_is_timed(const json_t *result);
unsigned cli_clock_variant(const json_t *result);

/* After a table, says how many of `all`, a JSON integer, were left out, if any were. */
void cli_print_rest(const json_t *rows, const json_t *all);

/* A new list of the rows of threads in their order: a screenful with the most under `key`. */
json_t *cli_heaviest_threads(const json_t *rows, const char *key);

/* After a table of those, says how many rows were left out, if any were. */
void cli_print_other_threads(const json_t *shown, const json_t *rows);

#endif
