/* hotloop locks: shows which locks threads waited for, who held them, and any deadlocks. */
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/answer.h"
#include "sim/cli/support/sections.h"
#include "sim/cli/support/terminal.h"

enum {
    HOLDERS_SHOWN = 5
};

static bool is_observed(const json_t *result)
{
    return !json_array_size(json_object_get(result, "not_observable"));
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
        bool ranked = json_is_integer(json_object_get(row, "rank"));
        json_object_set_new(row, "title",
                            cli_number_at(result, "processes") > 1
                                ? json_sprintf("%s in %s %.0f", cli_text_at(row, "name"),
                                               ranked ? "rank" : "process",
                                               cli_number_at(row, ranked ? "rank" : "process"))
                                : json_incref(json_object_get(row, "name")));
    }
    putchar('\n');
    cli_print_rows(rows, &hl_lock_fields, cli_is_timed(result) ? HL_TIMED : HL_COUNTED);
    cli_print_rest(rows, json_object_get(result, "distinct_locks"));
}

static json_t *holder_rows(const json_t *result)
{
    const json_t *locks = json_object_get(result, "locks");
    for (size_t i = 0; i < json_array_size(locks); i++)
        cli_copy_to_rows(json_array_get(locks, i), "name",
                         json_object_get(json_array_get(locks, i), "holders"));
    return hl_json_flatten(locks, "holders");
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
    cli_print_rows(shown, &hl_holder_fields, cli_is_timed(result) ? HL_TIMED : HL_COUNTED);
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

static json_t *deadlock_rows(const json_t *result)
{
    return hl_json_flatten(json_object_get(result, "deadlocks"), "steps");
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
    static const cli_section sections[] = {
        {"locks", NULL, NULL, print_locks, &hl_lock_fields},
        {"holders", NULL, holder_rows, print_holders, &hl_holder_fields},
        {"paths", cli_critical_section_keys, cli_critical_section_rows, cli_print_critical_sections,
         NULL},
        {"deadlocks", NULL, deadlock_rows, print_deadlocks, &hl_deadlock_step_fields},
        {0},
    };
    static hl_json_answer *const parts[] = {hl_json_add_locks, hl_json_add_sections,
                                            hl_json_add_deadlocks, NULL};
    static const cli_answer answer = {
        .keep = HL_KEEP_LOCKS,
        .unaffected_by = HL_BLIND_SCHEDULER | HL_BLIND_HEAP,
        .parts = parts,
        .sections = sections,
        .table_help = "print only locks, holders, paths or deadlocks",
    };
    return cli_answer_run(call, &answer, err);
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
