/*
 * A command builds its result once, as JSON. The same rows then print as JSON, CSV or an aligned
 * table, so the three cannot drift apart.
 */
#ifndef HL_SIM_CLI_SUPPORT_TABLE_H
#define HL_SIM_CLI_SUPPORT_TABLE_H

#include "sim/cli/support/command.h"
#include "sim/report/fields.h"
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

/* Prints an array of rows as an aligned table of the fields that `variant` shows; 0 if none vary.
 */
void cli_print_rows(const json_t *rows, const hl_fields *fields, unsigned variant);

/* The same, with the columns of a layout (see fields.h) in place of the table's own. */
void cli_print_layout(const json_t *rows, const hl_fields *fields, const char *layout);

/* The document as JSON, or else its rows as CSV, which gain the document's `complete`. */
void cli_print_result(cli_format format, const json_t *document, json_t *rows,
                      const hl_fields *fields);

/* For columns that are known only at run time. */
typedef hl_column cli_column;
typedef hl_field_type cli_style;
#define CLI_WORDS HL_FIELD_TEXT
#define CLI_ID HL_FIELD_ID
#define CLI_COUNT HL_FIELD_COUNT
#define CLI_SHARE HL_FIELD_SHARE
#define CLI_DECIMAL HL_FIELD_REAL
#define CLI_SECONDS HL_FIELD_SECONDS

/* Prints an array of objects; null and missing values are "-". The columns end with a zeroed one.
 */
void cli_print_table(const json_t *rows, const hl_column *columns);

/* The keys end in NULL. Text that a spreadsheet would run as a formula gets a leading quote. */
void cli_print_csv(const json_t *rows, const char *const *keys);

void cli_print_json(const json_t *document);

/* A row's value; 0 or NULL if it has none. */
double cli_number_at(const json_t *row, const char *key);
const char *cli_text_at(const json_t *row, const char *key);

/* Gives every row the document's value for `key`: CSV has nowhere else to say `complete`. */
void cli_copy_to_rows(const json_t *document, const char *key, json_t *rows);

/* The document as JSON, or else its rows as CSV, each saying whether the document is `complete`. */
void cli_print_data(cli_format format, const json_t *document, json_t *rows,
                    const char *const *keys);

#endif
