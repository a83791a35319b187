/*
 * The text form that `dump` prints: "thread pc kind next insns" on each line. A header row may put
 * the columns in another order, or among others; a title may stand above it.
 */
#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "traces/format/text.h"
#include "traces/import/cells.h"
#include "traces/import/importer.h"
#include "traces/import/scan.h"

enum {
    THREAD,
    PC,
    KIND,
    NEXT,
    INSNS,
    FIELDS
};

enum {
    MAX_HEADER = 1024 /* bytes */
};

static const char *const names[FIELDS] = {"thread", "pc", "kind", "next", "insns"};

typedef struct layout {
    char separator;
    size_t width;          /* cells in a row */
    size_t column[FIELDS]; /* of each field */
} layout;

typedef struct table {
    hl_import_job *job;
    layout layout;
    uint64_t line;
    uint64_t title_line; /* the first that is wrong unless a header row follows; or 0 */
    bool has_header;
} table;

static bool find_columns(const char *line, char separator, layout *found)
{
    char copy[MAX_HEADER];
    snprintf(copy, sizeof copy, "%s", line);
    hl_cells cells;
    hl_cells_split(&cells, copy, separator);
    if (cells.count > HL_MAX_CELLS)
        return false;
    *found = (layout){separator, cells.count, {0}};
    for (size_t field = 0; field < FIELDS; field++) {
        size_t *column = &found->column[field];
        while (*column < cells.count && strcasecmp(cells.items[*column], names[field]) != 0)
            ++*column;
        if (*column == cells.count)
            return false;
    }
    return true;
}

/* Other columns may be empty or hold blanks, so with them only the header's separator counts. */
static bool parse_header(const char *line, layout *found)
{
    if (!strcasestr(line, "insns"))
        return false;
    for (const char *separator = ",;\t"; *separator; separator++)
        if (find_columns(line, *separator, found) && found->width > FIELDS &&
            !(*separator == '\t' && strstr(line, "\t\t")))
            return true;
    return find_columns(line, HL_ANY_SEPARATOR, found);
}

/* Without "0x" the digits could be in either base. */
static hl_status parse_address(const char *text, uint64_t *address, hl_error *err)
{
    const char *at = text;
    if (hl_scan_number(&at, 16, address) && !*at && (!*address || (text[1] | 0x20) == 'x'))
        return HL_OK;
    return hl_fail(err, "'%.40s' is not an address such as 0x401010", text);
}

static hl_status parse_kind(char *text, hl_kind *kind, hl_error *err)
{
    for (char *at = text; *at; at++)
        *at = (char)(*at == '_' || *at == ' ' ? '-' : tolower((unsigned char)*at));
    for (*kind = 0; *kind <= HL_TRAP_RET; (*kind)++)
        if (strcmp(text, hl_kind_name(*kind)) == 0)
            return HL_OK;
    hl_suggestion suggestion = {.word = text};
    for (*kind = 0; *kind <= HL_TRAP_RET; (*kind)++)
        hl_suggestion_offer(&suggestion, hl_kind_name(*kind));
    return hl_suggestion_refuse(&suggestion, "kind", err);
}

/* Data frames write a whole number as "3.0". "3.000" may mean three thousand, so it is refused. */
static bool parse_whole(const char *text, uint64_t *value)
{
    return hl_scan_number(&text, 10, value) && (!*text || strcmp(text, ".0") == 0);
}

/* Loose on purpose: a mistyped line gets a better message from here than from detection. */
static bool is_text_line(char *line)
{
    layout header;
    if (strcmp(line, HL_TEXT_HEADER) == 0 || parse_header(line, &header))
        return true;
    hl_cells cells;
    hl_cells_split(&cells, line, HL_ANY_SEPARATOR);
    uint64_t number;
    const char *pc = cells.count > KIND ? cells.items[PC] : "";
    return hl_scan_number(&pc, 16, &number) && !*pc && parse_whole(cells.items[THREAD], &number);
}

static hl_status take_branch(table *rows, hl_cells *cells, hl_error *err)
{
    char *field[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        field[i] = cells->items[rows->layout.column[i]];
    hl_branch branch;
    uint64_t thread;
    uint64_t insns;
    if (!parse_whole(field[THREAD], &thread) || !thread || thread > HL_MAX_THREAD)
        return hl_fail(err, "'%.40s' is not a thread from 1 to %d", field[THREAD], HL_MAX_THREAD);
    HL_TRY(parse_address(field[PC], &branch.pc, err));
    HL_TRY(parse_kind(field[KIND], &branch.kind, err));
    HL_TRY(parse_address(field[NEXT], &branch.next, err));
    if (!parse_whole(field[INSNS], &insns) || insns > UINT32_MAX)
        return hl_fail(err, "'%.40s' is not an instruction count below 2^32", field[INSNS]);
    branch.insns = (uint32_t)insns;
    return hl_import_job_add(rows->job, (uint32_t)thread, branch, err);
}

static bool is_described_as(hl_ending ending, const char *reason)
{
    char text[128];
    hl_ending_describe(ending, text, sizeof text);
    return strcmp(text, reason) == 0;
}

/* The ending that `dump` describes in these words, so that the reason survives too. */
static hl_ending ending_for(const char *reason)
{
    for (hl_ending ending = {HL_ENDED_SIGNAL, 1}; ending.detail < NSIG; ending.detail++)
        if (is_described_as(ending, reason))
            return ending;
    for (hl_ending ending = {HL_ENDED_VANISHED, 0}; ending.kind < HL_ENDED_PARTIAL; ending.kind++)
        if (is_described_as(ending, reason))
            return ending;
    return (hl_ending){HL_ENDED_PARTIAL, 0};
}

/* A spreadsheet may have padded the comment with empty cells, or cut it into several. */
static hl_status take_comment(hl_import_job *job, char *comment, hl_error *err)
{
    static const char padding[] = " \t,;\"";
    const char *gap = &HL_TEXT_GAP[strlen("# ")];
    const char *incomplete = &HL_TEXT_INCOMPLETE[strlen("# ")];
    size_t mark_length = strcspn(incomplete, " ");

    comment += strspn(comment, padding);
    for (size_t length = strlen(comment); length && strchr(padding, comment[length - 1]);)
        comment[--length] = '\0';
    if (strncasecmp(comment, incomplete, mark_length) == 0)
        job->result.ending = ending_for(hl_scan_blanks(comment + mark_length));
    return strcasecmp(comment, gap) == 0 ? hl_import_job_add_gap(job, err) : HL_OK;
}

static bool is_blank_row(const hl_cells *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (i == HL_MAX_CELLS || *cells->items[i])
            return false;
    return true;
}

/*
 * Words above the data, none of which is an address: a mistyped branch must not pass for a title.
 */
static bool may_be_title(const table *rows, const hl_cells *cells)
{
    if (rows->has_header || rows->job->result.length.branches ||
        isdigit((unsigned char)*cells->items[0]))
        return false;
    for (size_t i = 0; i < cells->count && i < HL_MAX_CELLS; i++)
        if (strncasecmp(cells->items[i], "0x", 2) == 0)
            return false;
    return true;
}

static hl_status check_no_title(const table *rows, hl_error *err)
{
    if (!rows->title_line || rows->has_header)
        return HL_OK;
    return hl_fail(err,
                   "the text on line %" PRIu64
                   " is neither a branch nor a header that names the columns thread, "
                   "pc, kind, next and insns",
                   rows->title_line);
}

static hl_status check_filled(const layout *columns, const hl_cells *cells, hl_error *err)
{
    for (size_t field = 0; field < FIELDS; field++) {
        size_t column = columns->column[field];
        if ((cells->count < columns->width && column == cells->first_empty) ||
            (cells->count == columns->width && !*cells->items[column]))
            return hl_fail(err, "the cell for '%s' is empty", names[field]);
    }
    return HL_OK;
}

static hl_status take_line(void *context, char *line, hl_error *err)
{
    table *rows = context;
    rows->line++;
    layout header;
    if (!isdigit((unsigned char)*line) && parse_header(line, &header)) {
        rows->layout = header;
        rows->has_header = true;
        return HL_OK;
    }
    hl_cells cells;
    hl_cells_split(&cells, line, rows->layout.separator);
    if (is_blank_row(&cells))
        return cells.comment ? take_comment(rows->job, cells.comment, err) : HL_OK;
    if (may_be_title(rows, &cells)) {
        rows->title_line = rows->title_line ? rows->title_line : rows->line;
        return HL_OK;
    }
    HL_TRY(check_no_title(rows, err));
    HL_TRY(check_filled(&rows->layout, &cells, err));
    if (cells.count != rows->layout.width)
        return hl_fail(err, "%s, not the %zu of %s", hl_counted(cells.count, "field").text,
                       rows->layout.width,
                       rows->has_header ? "the header" : "'thread pc kind next insns'");
    return take_branch(rows, &cells, err);
}

static hl_status convert_text(hl_import_job *job, hl_error *err)
{
    table rows = {
        .job = job,
        .layout = {HL_ANY_SEPARATOR, FIELDS, {THREAD, PC, KIND, NEXT, INSNS}},
    };
    HL_TRY(hl_import_job_read_lines(job, take_line, &rows, err));
    return check_no_title(&rows, err);
}

const hl_importer hl_text_importer = {
    .name = "text",
    .recognises_line = is_text_line,
    .convert = convert_text,
};
