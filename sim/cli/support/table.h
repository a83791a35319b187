/*
 * A command builds its result once, as JSON. The same rows then print as JSON, CSV or an aligned
 * table, so the three cannot drift apart.
 */
#ifndef HL_SIM_CLI_SUPPORT_TABLE_H
#define HL_SIM_CLI_SUPPORT_TABLE_H

#include "sim/cli/support/command.h"
#include "sim/report/values.h"

typedef enum cli_format {
    CLI_TEXT,
    CLI_JSON,
    CLI_CSV
} cli_format;

hl_status cli_take_json(void *format_target, const char *text, hl_error *err);
hl_status cli_take_csv(void *format_target, const char *text, hl_error *err);

// clang-format off
#define CLI_FORMAT_OPTIONS(format)                                                                 \
    {"json", NULL, "print JSON", cli_take_json, format, 0},                                        \
    {"csv", NULL, "print CSV", cli_take_csv, format, 0}
// clang-format on

/* How the aligned table shows a value. Null and missing values are "-". */
typedef enum cli_style {
    CLI_WORDS,   /* to the left; a long one is cut unless it is last; booleans are yes and no */
    CLI_ID,      /* the first 8 characters */
    CLI_COUNT,   /* 1,234,567 */
    CLI_SHARE,   /* a fraction, as 12.3% */
    CLI_DECIMAL, /* 0.123 */
    CLI_SECONDS, /* 12.3 ms */
} cli_style;

typedef struct cli_column {
    const char *key;
    const char *heading; /* NULL for the key */
    cli_style style;
} cli_column;

/* Prints an array of objects. The columns end with a zeroed one. */
void cli_print_table(const json_t *rows, const cli_column *columns);

/* The keys end in NULL. Text that a spreadsheet would run as a formula gets a leading quote. */
void cli_print_csv(const json_t *rows, const char *const *keys);

void cli_print_json(const json_t *document);

/* Gives every row the document's value for `key`: CSV has nowhere else to say `complete`. */
void cli_copy_to_rows(const json_t *document, const char *key, json_t *rows);

/* The document as JSON, or else its rows as CSV, each saying whether the document is `complete`. */
void cli_print_data(cli_format format, const json_t *document, json_t *rows,
                    const char *const *keys);

#endif
