/* Quotes follow RFC 4180, except that a cell cannot span lines. */
#include "traces/import/cells.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/array.h"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static bool separates(char character, char separator)
{
    if (separator != HL_ANY_SEPARATOR)
        return character == separator;
    return is_blank(character) || character == ',' || character == ';';
}

/* A spreadsheet's error values start with '#' too, and a row that has one must not vanish. */
static bool opens_comment(const char *at)
{
    static const char *const errors[] = {"#N/A",   "#REF!", "#VALUE!", "#DIV/0!",
                                         "#NAME?", "#NUM!", "#NULL!"};
    if (*at != '#')
        return false;
    for (size_t i = 0; i < HL_LENGTH(errors); i++)
        if (strncmp(at, errors[i], strlen(errors[i])) == 0)
            return false;
    return true;
}

/* Text that is pasted from a web page or a slide often has no-break spaces. */
static void replace_no_break_spaces(char *line)
{
    while ((line = strstr(line, "\xc2\xa0")))
        line[0] = line[1] = ' ';
}

/* Where the cell at `at` stops: at a separator or '#' outside quotes, or at the line's end. */
static char *find_end(char *at, char separator)
{
    bool has_quotes = *at == '"';
    for (bool quoted = false; *at && (quoted || (!opens_comment(at) && !separates(*at, separator)));
         at++)
        quoted ^= has_quotes && *at == '"';
    return at;
}

static char *trim(char *start, char *end)
{
    while (start < end && (is_blank(*start) || *start == '"'))
        start++;
    while (start < end && (is_blank(end[-1]) || end[-1] == '"'))
        end--;
    *end = '\0';
    return start;
}

void hl_cells_split(hl_cells *cells, char *line, char separator)
{
    replace_no_break_spaces(line);
    cells->count = 0;
    cells->comment = NULL;
    cells->first_empty = SIZE_MAX;
    char delimiter = 0;      /* the line's first comma, semicolon or tab */
    size_t at_delimiter = 0; /* the count when it last came */
    for (char stop = ' '; stop && !cells->comment;) {
        while (*line == ' ')
            line++;
        char *end = find_end(line, separator);
        stop = *end;
        char *cell = trim(line, end);
        line = end + 1;
        if (opens_comment(cell) && !cells->count) { /* a comment that a spreadsheet has quoted */
            cells->comment = cell + 1;
            return;
        }
        if (*cell || separator != HL_ANY_SEPARATOR) {
            if (cells->count < HL_MAX_CELLS)
                cells->items[cells->count] = cell;
            cells->count++;
        }
        if (!delimiter && (stop == ',' || stop == ';' || stop == '\t'))
            delimiter = stop;
        if (delimiter && (stop == delimiter || !stop)) {
            if (cells->count == at_delimiter && cells->first_empty == SIZE_MAX)
                cells->first_empty = cells->count;
            at_delimiter = cells->count;
        }
        if (stop == '#')
            cells->comment = line;
    }
}
