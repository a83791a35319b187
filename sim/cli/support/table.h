/*
 * A command builds its result once, as JSON. The same rows then print as JSON, CSV or an aligned
 * table, so the three cannot drift apart.
 */
#ifndef HL_SIM_CLI_SUPPORT_TABLE_H
#define HL_SIM_CLI_SUPPORT_TABLE_H

#include "sim/cli/support/command.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

enum {
    CLI_WIDEST_CELL = 40 /* on the screen, but for the last column */
};

typedef enum cli_format {
    CLI_TEXT,
    CLI_JSON,
    CLI_CSV
} cli_format;

/* Option takers that set a cli_format. Asking for both formats is a misuse. */
hl_status cli_take_json(void *format_target, const char *text, hl_error *err);
hl_status cli_take_csv(void *format_target, const char *text, hl_error *err);

// clang-format off
#define CLI_FORMAT_OPTIONS(format)                                                                 \
    {"json", NULL, "print JSON", cli_take_json, format, 0},                                        \
    {"csv", NULL, "print CSV", cli_take_csv, format, 0}
// clang-format on

/* The rest borrow their JSON. `rows` is an array of objects, and all printing is to stdout. */

/*
 * Prints an aligned table of the fields that `variant` shows; 0 if the table has no variants. Null
 * and missing values are "-".
 */
void cli_print_rows(const json_t *rows, const hl_fields *fields, unsigned variant);

/* The same, with the columns of a layout (see fields.h) in place of the table's own. */
void cli_print_layout(const json_t *rows, const hl_fields *fields, const char *layout);

/* The same, for columns that are known only at run time. They end with a zeroed one. */
void cli_print_table(const json_t *rows, const hl_column *columns);

/* Prints the document as JSON, or else the rows as CSV; those gain the document's `complete`. */
void cli_print_result(cli_format format, const json_t *document, json_t *rows,
                      const hl_fields *fields);

/*
 * Prints CSV, with the columns' keys as its header. They end with a zeroed one. Text that a
 * spreadsheet would run as a formula gets a leading quote.
 */
void cli_print_csv(const json_t *rows, const hl_column *columns);

/* Prints the document indented, with 15 digits for reals. */
void cli_print_json(const json_t *document);

/* A row's value; 0 or NULL if it has none. The text lives as long as the row. */
double cli_number_at(const json_t *row, const char *key);
const char *cli_text_at(const json_t *row, const char *key);

/* Gives every row the document's value for `key`, if it has one. */
void cli_copy_to_rows(const json_t *document, const char *key, json_t *rows);

#endif
