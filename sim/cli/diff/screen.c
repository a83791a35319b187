/* The screen: the totals, how many paths changed, and those that changed most. */
#include "sim/cli/diff/screen.h"

#include <stdlib.h>

#include "sim/cli/support/paths.h"
#include "sim/cli/support/terminal.h"

/* For people, differences have a sign. */
static void add_signs(json_t *row)
{
    if (json_is_null(json_object_get(row, "difference")))
        return;
    json_int_t difference = json_integer_value(json_object_get(row, "difference"));
    json_object_set_new(row, "difference",
                        json_sprintf("%c%s", difference < 0 ? '-' : '+',
                                     hl_grouped((uint64_t)llabs(difference)).text));
    const json_t *growth = json_object_get(row, "growth");
    json_object_set_new(row, "growth",
                        json_is_null(growth)
                            ? json_string("new")
                            : json_sprintf("%+.1f%%", 100 * json_number_value(growth)));
}

static void print_summary(json_t *total, const hl_diff_request *asked,
                          const hl_diff_summary *summary, const char *name)
{
    const uint64_t *changes = summary->changes;
    add_signs(total);
    printf("%s went from %s to %s (%s).\nPaths:", name, hl_grouped(asked->totals[HL_BEFORE]).text,
           hl_grouped(asked->totals[HL_AFTER]).text, cli_text_at(total, "growth"));
    for (size_t i = 0; i < HL_PATH_SAME; i++)
        printf(" %s %s,", hl_grouped(changes[i]).text, hl_path_change_names[i]);
    printf(" %s stayed the same.\n", hl_grouped(changes[HL_PATH_SAME]).text);
    if (asked->estimated)
        puts("Their weights are estimates. A path that came or went is in one table only, but "
             "may have run in both.");
}

static void print_paths(json_t *rows, const hl_diff_summary *summary, unsigned variant)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        cli_add_shape(row);
        add_signs(row);
        if (json_is_true(json_object_get(row, "over")))
            json_object_set_new(row, "change", json_sprintf("%s !", cli_text_at(row, "change")));
    }
    putchar('\n');
    cli_print_rows(rows, &hl_changed_path_fields, variant);
    printf("\n%s%s\n", summary->over ? "! over the limit; " : "", CLI_SHAPE_LEGEND);
}

void cli_diff_print(json_t *document, cli_format format, const hl_diff_request *asked,
                    const hl_diff_summary *summary, const char *total, unsigned variant)
{
    json_t *rows = json_object_get(document, "paths");
    if (format != CLI_TEXT) {
        cli_print_result(format, document, rows, &hl_changed_path_fields);
    } else {
        print_summary(json_object_get(document, "total"), asked, summary, total);
        if (json_array_size(rows))
            print_paths(rows, summary, variant);
    }
    /* Even with -g, the start-up code that the linker adds has no lines. */
    if (summary->without_source > asked->totals[HL_AFTER] / 100)
        cli_say("warning: paths without source lines were compared by machine code, so edited "
                "loops seem to come and go; build with -g%s",
                asked->estimated ? "" : ", and name a replaced build with --binary");
    cli_warn_of_empty_filter(&asked->filter, "path");
}
