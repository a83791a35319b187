/* Unless a table is asked for by name, the screen leaves out its rows and columns of no weight. */
#include "sim/cli/waits/screen.h"

#include <string.h>

#include "sim/cli/support/terminal.h"
#include "sim/cli/support/tree.h"

enum {
    WIDEST_MATRIX = 12 /* ranks */
};

static const double least_share = 0.01;

static void print_titled(const char *title, const json_t *rows, const hl_fields *fields,
                         unsigned variant, bool asked)
{
    if (json_array_size(rows)) {
        printf("\n%s:\n", title);
        cli_print_rows(rows, fields, variant);
    } else if (asked) {
        printf("\n%s: none.\n", title);
    }
}

/* A new list of the rows whose value is at least `least`. */
static json_t *rows_from(const json_t *rows, const char *key, double least)
{
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (cli_number_at(json_array_get(rows, i), key) >= least)
            json_array_append(kept, json_array_get(rows, i));
    return kept;
}

/* A row's weight is its time under `key`. */
static void print_weighty(const char *title, const json_t *result, const json_t *rows,
                          const hl_fields *fields, const char *key, bool asked)
{
    double least = asked ? 0 : least_share * cli_number_at(result, "seconds");
    json_t *shown = rows_from(rows, key, least);
    if (cli_is_timed(result))
        print_titled(title, shown, fields, HL_TIMED, asked);
    json_decref(shown);
}

static bool is_used(const json_t *rows, const char *key)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (cli_number_at(json_array_get(rows, i), key) > 0)
            return true;
    return false;
}

void cli_waits_print_threads(const json_t *result, json_t *rows, bool asked)
{
    json_t *wanted = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (asked || !json_is_true(json_object_get(json_array_get(rows, i), "runtime")))
            json_array_append(wanted, json_array_get(rows, i));
    json_t *shown = asked
                        ? json_incref(wanted)
                        : cli_heaviest_threads(wanted, cli_is_timed(result) ? "seconds" : "waits");
    hl_columns all;
    hl_fields_columns(&all, &hl_thread_time_fields, HL_ON_SCREEN, cli_clock_variant(result), NULL);
    hl_column columns[HL_MOST_COLUMNS + 1] = {0};
    for (size_t i = 0, count = 0; i < all.count; i++)
        if (all.items[i].type < HL_FIELD_COUNT || is_used(shown, all.items[i].key))
            columns[count++] = all.items[i];
    putchar('\n');
    cli_print_table(shown, columns);
    cli_print_other_threads(shown, wanted);
    json_decref(wanted);
    json_decref(shown);
}

void cli_waits_print_sites(const json_t *result, json_t *rows, bool asked)
{
    if (asked || !cli_is_timed(result))
        print_titled("Waits", rows, &hl_wait_fields, cli_clock_variant(result), asked);
}

static bool is_last_sibling(const json_t *rows, size_t number)
{
    double depth = cli_number_at(json_array_get(rows, number), "depth");
    while (++number < json_array_size(rows))
        if (cli_number_at(json_array_get(rows, number), "depth") <= depth)
            return cli_number_at(json_array_get(rows, number), "depth") < depth;
    return true;
}

static json_t *draw_node(cli_tree *tree, const json_t *node, bool is_last)
{
    const char *lines = cli_tree_lines(tree, (uint32_t)cli_number_at(node, "depth"), is_last);
    const char *function = cli_text_at(node, "function");
    const char *state = cli_text_at(node, "state"), *object = cli_text_at(node, "object");
    if (state)
        return object && strcmp(object, state) != 0
                   ? json_sprintf("%s[%s: %s]", lines, state, object)
                   : json_sprintf("%s[%s]", lines, state);
    return function ? json_sprintf("%s%s  %s", lines, function, cli_text_at(node, "where"))
                    : json_sprintf("%s%s", lines, HL_UNKNOWN_CODE);
}

void cli_waits_print_tree(const json_t *result, json_t *rows, bool asked)
{
    double waited = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (cli_number_at(json_array_get(rows, i), "depth") == 0)
            waited += cli_number_at(json_array_get(rows, i), "seconds");
    json_t *shown = rows_from(rows, "seconds", asked ? 0 : least_share * waited);
    cli_tree tree = {0};
    for (size_t i = 0; i < json_array_size(shown); i++)
        json_object_set_new(json_array_get(shown, i), "drawing",
                            draw_node(&tree, json_array_get(shown, i), is_last_sibling(shown, i)));
    if (asked || cli_is_timed(result))
        print_titled("Where they waited", shown, &hl_wait_node_fields, cli_clock_variant(result),
                     asked);
    json_decref(shown);
}

void cli_waits_print_regions(const json_t *result, json_t *rows, bool asked)
{
    print_weighty("Parallel regions", result, rows, &hl_region_fields, "longest_seconds", asked);
}

static json_t *describe_stretch(const json_t *row)
{
    const char *state = cli_text_at(row, "state"), *where = cli_text_at(row, "where");
    bool running = strcmp(state, "running") == 0;
    if (!where)
        return running ? json_string("work, up to its end") : json_string(state);
    return json_sprintf("%s %s in %s", running ? "work, up to" : state, where,
                        cli_text_at(row, "function"));
}

void cli_waits_print_critical_path(const json_t *result, json_t *rows, bool asked)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_set_new(json_array_get(rows, i), "doing",
                            describe_stretch(json_array_get(rows, i)));
    char title[128];
    snprintf(title, sizeof title, "The critical path, of %s; for %s, no other thread had work",
             cli_duration(cli_number_at(result, "critical_seconds")).text,
             cli_duration(cli_number_at(result, "serial_seconds")).text);
    print_weighty(title, result, rows, &hl_critical_path_fields, "seconds", asked);
}

static void print_matrix(const json_t *rows, size_t ranks)
{
    char keys[WIDEST_MATRIX][sizeof "to 18446744073709551615"];
    hl_column columns[WIDEST_MATRIX + 2] = {{"from", NULL, HL_FIELD_COUNT}};
    json_t *matrix = json_array();
    for (size_t i = 0; i < ranks; i++) {
        snprintf(keys[i], sizeof keys[i], "to %zu", i);
        columns[i + 1] = (hl_column){keys[i], NULL, HL_FIELD_COUNT};
        json_array_append_new(matrix, json_pack("{sI}", "from", (json_int_t)i));
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *pair = json_array_get(rows, i);
        size_t from = (size_t)cli_number_at(pair, "sender"),
               to = (size_t)cli_number_at(pair, "receiver");
        if (from < ranks && to < ranks)
            json_object_set(json_array_get(matrix, from), keys[to], json_object_get(pair, "bytes"));
    }
    if (ranks) {
        puts("\nBytes sent:");
        cli_print_table(matrix, columns);
    }
    json_decref(matrix);
}

void cli_waits_print_messages(const json_t *result, json_t *rows, bool asked)
{
    size_t ranks = (size_t)cli_number_at(result, "ranks");
    if (asked)
        print_titled("Messages", rows, &hl_message_fields, HL_TIMED, asked);
    else if (json_array_size(rows) && ranks <= WIDEST_MATRIX)
        print_matrix(rows, ranks);
    else if (json_array_size(rows))
        printf("\n%s pairs of ranks sent messages; --table messages lists them.\n",
               hl_grouped(json_array_size(rows)).text);
    if (cli_number_at(result, "unmatched_messages") > 0)
        printf("Left out: %.0f sends and receives whose other end was not seen.\n",
               cli_number_at(result, "unmatched_messages"));
}

void cli_waits_print_late_senders(const json_t *result, json_t *rows, bool asked)
{
    print_weighty("Late senders", result, rows, &hl_late_sender_fields, "late_seconds", asked);
}
