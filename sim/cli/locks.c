/* hotloop locks: shows which locks threads waited for, who held them, and any deadlocks. */
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/thread_command.h"

enum {
    HOLDERS_SHOWN = 5,
    PATHS_SHOWN = 5,
};

static bool is_observed(const json_t *result)
{
    return !json_array_size(json_object_get(result, "not_observable"));
}

/* Locks of different processes can have one name. */
static json_t *title_of(const json_t *result, const json_t *row)
{
    if (cli_number_at(result, "processes") <= 1)
        return json_incref(json_object_get(row, "name"));
    const char *owner = json_is_integer(json_object_get(row, "rank")) ? "rank" : "process";
    return json_sprintf("%s in %s %.0f", cli_text_at(row, "name"), owner,
                        cli_number_at(row, owner));
}

static void print_locks(const json_t *result, json_t *rows, bool asked)
{
    (void)asked;
    if (!json_array_size(rows)) {
        puts(is_observed(result) ? "\nNo lock was taken." : "\nNo lock was seen to be taken.");
        return;
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_set_new(row, "title", title_of(result, row));
    }
    putchar('\n');
    cli_print_rows(rows, &hl_lock_fields, cli_clock_variant(result));
    cli_print_rest(rows, json_object_get(result, "distinct_locks"));
}

/* Gives each row in the parents' `list` its parent's value for `key`, under the name `as`. */
static void inherit(const json_t *parents, const char *list, const char *key, const char *as)
{
    for (size_t i = 0; i < json_array_size(parents); i++) {
        const json_t *parent = json_array_get(parents, i), *rows = json_object_get(parent, list);
        for (size_t j = 0; j < json_array_size(rows); j++)
            json_object_set(json_array_get(rows, j), as, json_object_get(parent, key));
    }
}

static void name_holders(const json_t *result)
{
    inherit(json_object_get(result, "locks"), "holders", "name", "name");
}

static void name_paths(const json_t *result)
{
    inherit(json_object_get(result, "critical_sections"), "paths", "name", "name");
    inherit(json_object_get(result, "critical_sections"), "paths", "where", "taken_at");
}

static void print_holders_of(const json_t *result, const json_t *lock, bool all)
{
    json_t *holders = json_object_get(lock, "holders"), *shown = json_array();
    size_t count = json_array_size(holders);
    for (size_t i = 0; i < hl_json_bound(count, all ? 0 : HOLDERS_SHOWN); i++)
        json_array_append(shown, json_array_get(holders, i));
    fputs("\nWho took ", stdout);
    cli_put_safely(cli_text_at(lock, "name"), stdout);
    puts(":");
    cli_print_rows(shown, &hl_holder_fields, cli_clock_variant(result));
    if (count > json_array_size(shown))
        printf("and %s more; --table holders lists all\n",
               hl_grouped(count - json_array_size(shown)).text);
    json_decref(shown);
}

/* Unless asked, only for the locks at which a hundredth of the run was lost. */
static void print_holders(const json_t *result, json_t *rows, bool asked)
{
    (void)rows;
    const json_t *locks = json_object_get(result, "locks");
    for (size_t i = 0; i < json_array_size(locks); i++) {
        const json_t *lock = json_array_get(locks, i);
        if (asked ||
            (cli_number_at(lock, "held_seconds") > 0 &&
             cli_number_at(lock, "wait_seconds") >= cli_number_at(result, "seconds") / 100))
            print_holders_of(result, lock, asked);
    }
}

static void print_section_heading(const json_t *result, const json_t *section)
{
    const char *where = cli_text_at(section, "where");
    uint64_t acquisitions = (uint64_t)cli_number_at(section, "acquisitions");
    fputs("\nInside ", stdout);
    json_t *title = title_of(result, section);
    cli_put_safely(title ? json_string_value(title) : "", stdout);
    json_decref(title);
    fputs(where ? ", taken at " : "", stdout);
    cli_put_safely(where ? where : "", stdout);
    printf(": %s in %s",
           hl_counted((uint64_t)cli_number_at(section, "instructions"), "instruction").text,
           hl_counted(acquisitions, "acquisition").text);
}

static void print_section(const json_t *result, const json_t *section, bool all)
{
    const json_t *paths = json_object_get(section, "paths");
    json_t *rows = json_array();
    for (size_t i = 0; i < hl_json_bound(json_array_size(paths), all ? 0 : PATHS_SHOWN); i++) {
        json_array_append_new(rows, json_copy(json_array_get(paths, i)));
        cli_add_shape(json_array_get(rows, i));
    }
    print_section_heading(result, section);
    puts(json_array_size(rows) ? "." : ", and no paths.");
    if (json_array_size(rows))
        cli_print_rows(rows, &hl_critical_section_path_fields, 0);
    json_decref(rows);
}

static void print_sections(const json_t *result, json_t *rows, bool asked)
{
    const json_t *sections = json_object_get(result, "critical_sections");
    if (asked && json_is_null(sections))
        puts("\nPaths are known only in a trace; 'hotloop record --sync' makes one.");
    for (size_t i = 0; i < json_array_size(sections); i++)
        print_section(result, json_array_get(sections, i), asked);
    if (json_array_size(rows))
        printf("\n%s\n", CLI_SHAPE_LEGEND);
}

static void print_call(const char *verb, const char *object, const json_t *stack)
{
    printf("    %s ", verb);
    cli_put_safely(object, stdout);
    putchar('\n');
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *frame = json_array_get(stack, i);
        if (!cli_text_at(frame, "function"))
            continue;
        fputs(i ? "      by " : "      at ", stdout);
        cli_put_safely(cli_text_at(frame, "where"), stdout);
        fputs(" in ", stdout);
        cli_put_safely(cli_text_at(frame, "function"), stdout);
        putchar('\n');
    }
}

static void print_step(const json_t *step)
{
    bool actual = strcmp(cli_text_at(step, "kind"), "actual") == 0;
    if (cli_number_at(step, "step") == 1)
        puts(actual
                 ? "\nDeadlock: each of these waits for the next."
                 : "\nPotential deadlock: had these come together, each would wait for the next.");
    fputs("  ", stdout);
    cli_put_safely(cli_text_at(step, "who"), stdout);
    putchar('\n');
    if (cli_text_at(step, "holds"))
        print_call(actual ? "holds" : "held", cli_text_at(step, "holds"),
                   json_object_get(step, "held_stack"));
    print_call(actual ? "waits for" : "and took", cli_text_at(step, "wants"),
               json_object_get(step, "stack"));
}

static void print_deadlocks(const json_t *result, json_t *rows, bool asked)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_step(json_array_get(rows, i));
    if (!json_is_true(json_object_get(result, "all_orders_searched")))
        puts(
            "\nLocks were nested in too many orders to try them all; there may be more deadlocks.");
    else if (!json_array_size(rows) && (asked || cli_number_at(result, "distinct_locks") > 1))
        puts("\nNo cycle in the order of the locks that were seen.");
}

static hl_status run(cli_call *call, hl_error *err)
{
    static const cli_thread_table tables[] = {
        {"locks", "locks", &hl_lock_fields, print_locks, NULL},
        {"holders", "locks.holders", &hl_holder_fields, print_holders, name_holders},
        {"paths", "critical_sections.paths", &hl_critical_section_path_fields, print_sections,
         name_paths},
        {"deadlocks", "deadlocks.steps", &hl_deadlock_step_fields, print_deadlocks, NULL},
        {0},
    };
    static hl_json_part *const parts[] = {hl_json_add_locks, hl_json_add_critical_sections,
                                          hl_json_add_deadlocks, NULL};
    static const cli_thread_command command = {
        .keep = HL_KEEP_LOCKS,
        .unaffected_by = HL_BLIND_SCHEDULER | HL_BLIND_HEAP,
        .parts = parts,
        .tables = tables,
        .table_help = "print only locks, holders, paths or deadlocks",
    };
    return cli_thread_command_run(call, &command, err);
}

const cli_command cli_locks_command = {
    .name = "locks",
    .summary = "show which locks were waited for, who held them, and any deadlocks",
    .operands = "FILE...",
    .about =
        "Reads what 'threads' or 'record --sync' collected. A potential deadlock is a cycle in\n"
        "the order of locks that another schedule could have closed.",
    .example = "hotloop locks server.hle --from 2s",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
