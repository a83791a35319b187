/* Prints JSON rows three ways. */
#include "sim/cli/support/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/utf8.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/short_names.h"
#include "traces/symbols/names.h"

enum {
    ID_WIDTH = 8,
    CELL_SIZE = 4096
};

static hl_status take_format(cli_format *format, cli_format wanted, hl_error *err)
{
    if (*format != CLI_TEXT && *format != wanted)
        return hl_misuse(err, "choose one of --json and --csv");
    *format = wanted;
    return HL_OK;
}

hl_status cli_take_json(void *format_target, const char *text, hl_error *err)
{
    (void)text;
    return take_format(format_target, CLI_JSON, err);
}

hl_status cli_take_csv(void *format_target, const char *text, hl_error *err)
{
    (void)text;
    return take_format(format_target, CLI_CSV, err);
}

static int width_of(const char *text)
{
    return (int)hl_utf8_width(text);
}

static void shorten(char *text, size_t width)
{
    if (hl_utf8_width(text) > width)
        memcpy(text + hl_utf8_prefix(text, width - strlen("...")), "...", sizeof "...");
}

static void format_name(char cell[CELL_SIZE], const char *name, const hl_column *column)
{
    char *shortened = hl_name_shorten(name);
    if (shortened && column[1].key)
        hl_name_squeeze(shortened, CLI_WIDEST_CELL);
    snprintf(cell, CELL_SIZE, "%s", shortened ? shortened : name);
    free(shortened);
}

static void format_cell(char cell[CELL_SIZE], const json_t *value, const hl_column *column)
{
    if (!value || json_is_null(value))
        snprintf(cell, CELL_SIZE, "-");
    else if (json_is_boolean(value))
        snprintf(cell, CELL_SIZE, "%s", json_is_true(value) ? "yes" : "no");
    else if (json_is_string(value) && hl_key_names_function(column->key))
        format_name(cell, json_string_value(value), column);
    else if (json_is_string(value))
        snprintf(cell, column->type == HL_FIELD_ID ? ID_WIDTH + 1 : CELL_SIZE, "%s",
                 json_string_value(value));
    else if (column->type == HL_FIELD_SHARE)
        snprintf(cell, CELL_SIZE, "%.1f%%", 100 * json_number_value(value));
    else if (column->type == HL_FIELD_SECONDS)
        snprintf(cell, CELL_SIZE, "%s", cli_duration(json_number_value(value)).text);
    else if (column->type == HL_FIELD_REAL || json_is_real(value))
        snprintf(cell, CELL_SIZE, "%.*f",
                 column->type == HL_FIELD_COUNT || column->type == HL_FIELD_MEAN ? 1 : 3,
                 json_number_value(value));
    else
        snprintf(cell, CELL_SIZE, "%s%s", json_integer_value(value) < 0 ? "-" : "",
                 hl_grouped((uint64_t)llabs(json_integer_value(value))).text);
    if (column[1].key)
        shorten(cell, CLI_WIDEST_CELL);
}

/* Row 0 is the headings. */
static void cell_at(char cell[CELL_SIZE], const json_t *rows, size_t row, const hl_column *column)
{
    if (row)
        format_cell(cell, json_object_get(json_array_get(rows, row - 1), column->key), column);
    else
        snprintf(cell, CELL_SIZE, "%s", column->heading ? column->heading : column->key);
}

void cli_print_table(const json_t *rows, const hl_column *columns)
{
    char cell[CELL_SIZE];
    int widths[HL_MOST_COLUMNS] = {0};
    for (size_t i = 0; columns[i].key; i++) {
        assert(i < HL_MOST_COLUMNS);
        for (size_t row = 0; row <= json_array_size(rows); row++) {
            cell_at(cell, rows, row, &columns[i]);
            widths[i] = width_of(cell) > widths[i] ? width_of(cell) : widths[i];
        }
    }
    for (size_t row = 0; row <= json_array_size(rows); row++) {
        int owed = 0; /* spaces; none are printed at the end of a line */
        for (size_t i = 0; columns[i].key; i++) {
            cell_at(cell, rows, row, &columns[i]);
            int padding = widths[i] - width_of(cell);
            bool to_the_right = columns[i].type >= HL_FIELD_COUNT;
            owed += to_the_right ? padding : 0;
            if (*cell) {
                printf("%*s", owed, "");
                cli_put_safely(cell, stdout);
                owed = 0;
            }
            owed += 2 + (to_the_right ? 0 : padding);
        }
        putchar('\n');
    }
}

void cli_print_rows(const json_t *rows, const hl_fields *fields, unsigned variant)
{
    hl_columns columns;
    cli_print_table(rows, hl_fields_columns(&columns, fields, HL_ON_SCREEN, variant, NULL));
}

void cli_print_layout(const json_t *rows, const hl_fields *fields, const char *layout)
{
    hl_columns columns;
    cli_print_table(rows, hl_fields_columns(&columns, fields, HL_ON_SCREEN, 0, layout));
}

static void print_csv_text(const char *text)
{
    bool formula = *text && strchr("=+-@\t\r", *text);
    bool quoted = formula || strpbrk(text, ",;\"\r\n");
    fputs(formula ? "\"'" : quoted ? "\"" : "", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    fputs(quoted ? "\"" : "", stdout);
}

void cli_print_csv(const json_t *rows, const hl_column *columns)
{
    for (const hl_column *column = columns; column->key; column++) {
        print_csv_text(column->key);
        putchar(column[1].key ? ',' : '\n');
    }
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (const hl_column *column = columns; column->key; column++) {
            const json_t *value = json_object_get(json_array_get(rows, row), column->key);
            if (json_is_string(value))
                print_csv_text(json_string_value(value));
            else if (value && !json_is_null(value))
                json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
            putchar(column[1].key ? ',' : '\n');
        }
    }
}

double cli_number_at(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

const char *cli_text_at(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

void cli_print_json(const json_t *document)
{
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
}

void cli_copy_to_rows(const json_t *document, const char *key, json_t *rows)
{
    for (size_t row = 0; row < json_array_size(rows); row++)
        json_object_set(json_array_get(rows, row), key, json_object_get(document, key));
}

void cli_print_result(cli_format format, const json_t *document, json_t *rows,
                      const hl_fields *fields)
{
    if (format == CLI_JSON) {
        cli_print_json(document);
        return;
    }
    hl_columns columns;
    cli_copy_to_rows(document, "complete", rows);
    cli_print_csv(rows, hl_fields_columns(&columns, fields, HL_IN_CSV, 0, NULL));
}
