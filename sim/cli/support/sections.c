/* A heading and a short table for each section. */
#include "sim/cli/support/sections.h"

#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

enum {
    SHOWN_PATHS = 5
};

static uint64_t count_of(const json_t *row, const char *key)
{
    return (uint64_t)json_number_value(json_object_get(row, key));
}

static void print_heading(const json_t *section)
{
    const char *where = json_string_value(json_object_get(section, "where"));
    uint64_t acquisitions = count_of(section, "acquisitions");
    fputs("\nInside ", stdout);
    cli_put_safely(json_string_value(json_object_get(section, "lock")), stdout);
    fputs(where ? ", taken at " : "", stdout);
    cli_put_safely(where ? where : "", stdout);
    printf(": %s instructions in %s acquisition%s",
           cli_grouped(count_of(section, "instructions")).text, cli_grouped(acquisitions).text,
           acquisitions == 1 ? "" : "s");
}

/* Returns whether it has any paths. */
static bool print_section(const json_t *section)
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
    for (size_t i = 0; i < json_array_size(paths) && i < SHOWN_PATHS; i++) {
        json_array_append_new(rows, json_copy(json_array_get(paths, i)));
        cli_add_shape(json_array_get(rows, i));
    }
    print_heading(section);
    puts(json_array_size(rows) ? "." : ", and no paths.");
    if (json_array_size(rows))
        cli_print_table(rows, columns);
    json_decref(rows);
    return json_array_size(paths) > 0;
}

void cli_print_sections(const json_t *sections)
{
    bool any_paths = false;
    for (size_t i = 0; i < json_array_size(sections); i++)
        any_paths |= print_section(json_array_get(sections, i));
    if (any_paths)
        printf("\n%s\n", CLI_SHAPE_LEGEND);
}
