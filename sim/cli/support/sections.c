/* A heading and a short table for each section. */
#include "sim/cli/support/sections.h"

#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

enum {
    SHOWN_PATHS = 5
};

static void print_heading(const json_t *section)
{
    const char *where = cli_text_at(section, "where");
    uint64_t acquisitions = (uint64_t)cli_number_at(section, "acquisitions");
    fputs("\nInside ", stdout);
    cli_put_safely(cli_text_at(section, "name"), stdout);
    fputs(where ? ", taken at " : "", stdout);
    cli_put_safely(where ? where : "", stdout);
    printf(": %s in %s",
           hl_counted((uint64_t)cli_number_at(section, "instructions"), "instruction").text,
           hl_counted(acquisitions, "acquisition").text);
}

static void print_section(const json_t *section, bool all)
{
    static const cli_column columns[] = {
        {"id", "path", CLI_ID},
        {"count", NULL, CLI_COUNT},
        {"instructions", NULL, CLI_COUNT},
        {"shape", "outcomes", CLI_WORDS},
        {"label", "function", CLI_WORDS},
        {"where", "head", CLI_WORDS},
        {0},
    };
    const json_t *paths = json_object_get(section, "paths");
    json_t *rows = json_array();
    for (size_t i = 0; i < hl_json_bound(json_array_size(paths), all ? 0 : SHOWN_PATHS); i++) {
        json_array_append_new(rows, json_copy(json_array_get(paths, i)));
        cli_add_shape(json_array_get(rows, i));
    }
    print_heading(section);
    puts(json_array_size(rows) ? "." : ", and no paths.");
    if (json_array_size(rows))
        cli_print_table(rows, columns);
    json_decref(rows);
}

void cli_print_critical_sections(const json_t *result, json_t *rows, bool asked)
{
    const json_t *sections = json_object_get(result, "critical_sections");
    if (asked && json_is_null(sections))
        puts("\nPaths are known only in a trace; 'hotloop record --sync' makes one.");
    for (size_t i = 0; i < json_array_size(sections); i++)
        print_section(json_array_get(sections, i), asked);
    if (json_array_size(rows))
        printf("\n%s\n", CLI_SHAPE_LEGEND);
}

const char *const cli_critical_section_keys[] = {
    "name",  "taken_at",     "id",          "head",     "latch", "outcomes",
    "count", "instructions", CLI_SITE_KEYS, "complete", NULL,
};

json_t *cli_critical_section_rows(const json_t *result)
{
    const json_t *sections = json_object_get(result, "critical_sections");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i);
        const json_t *paths = json_object_get(section, "paths");
        for (size_t j = 0; j < json_array_size(paths); j++) {
            json_t *row = json_copy(json_array_get(paths, j));
            json_object_set(row, "name", json_object_get(section, "name"));
            json_object_set(row, "taken_at", json_object_get(section, "where"));
            json_array_append_new(rows, row);
        }
    }
    return rows;
}
