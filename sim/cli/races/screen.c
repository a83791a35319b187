/*
 * The sure races in full, then a table of the doubtful ones for each reason, then other problems.
 */
#include "sim/cli/races/screen.h"

#include <inttypes.h>
#include <string.h>

#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

static const char *file_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "?";
}

static json_t *where(hl_race_frame frame)
{
    char text[256];
    if (frame.file)
        snprintf(text, sizeof text, "%s:%u", file_name(frame.file), frame.line);
    else
        snprintf(text, sizeof text, "%s",
                 frame.function ? frame.function : file_name(frame.module));
    return frame.file || frame.module ? hl_json_text(text) : json_null();
}

static void print_frame(const hl_race_frame *frame)
{
    fputs("        ", stdout);
    if (frame->function)
        cli_put_name(frame->function, stdout);
    else
        printf("0x%" PRIx64, frame->address);
    fputs(frame->file ? " at " : " in ", stdout);
    cli_put_safely(file_name(frame->file ? frame->file : frame->module), stdout);
    if (frame->file)
        printf(":%u", frame->line);
    putchar('\n');
}

/* Below the program's outermost frame there is only what starts every thread. */
static void print_stack(hl_race_stack stack)
{
    size_t shown = stack.depth;
    while (shown && !hl_race_frame_is_own(&stack.frames[shown - 1]))
        shown--;
    for (size_t i = 0; i < (shown ? shown : stack.depth); i++)
        print_frame(&stack.frames[i]);
}

static void print_stretch(const hl_race_access *access)
{
    if (!access->stack.depth && !access->until.depth) {
        puts(", at a place that the tool no longer knows");
        return;
    }
    puts(access->stack.depth ? ", somewhere after" : ", somewhere");
    print_stack(access->stack);
    if (access->until.depth)
        puts(access->stack.depth ? "    and before" : "    before");
    print_stack(access->until);
}

static void print_access(const hl_race_access *access, const char *lead)
{
    const char *action = hl_race_action_name(access->action);
    printf("    %s%s", lead, action ? action : "access");
    if (access->size)
        printf(" of %u byte%s", access->size, access->size == 1 ? "" : "s");
    if (access->thread)
        printf(" by thread %u", access->thread);
    if (access->thread_name) {
        fputs(" (", stdout);
        cli_put_safely(access->thread_name, stdout);
        putchar(')');
    }
    if (!access->exact) {
        print_stretch(access);
        return;
    }
    fputs(access->source ? ":  " : "", stdout);
    cli_put_safely(access->source ? access->source : "", stdout);
    putchar('\n');
    print_stack(access->stack);
}

static void print_race(const hl_race *race, size_t rank)
{
    const hl_race_variable *variable = &race->variable;
    printf("\n%zu. ", rank);
    cli_put_safely(variable->name, stdout);
    if (variable->is_named && variable->file) {
        fputs(" (", stdout);
        cli_put_safely(file_name(variable->file), stdout);
        printf(":%u)", variable->line);
    }
    printf(": caught %s time%s\n", hl_grouped(race->count).text, race->count == 1 ? "" : "s");
    if (race->doubt)
        printf("    doubtful: %s\n", hl_race_doubt_reason(race->doubt));
    print_access(&race->accesses[0], "");
    print_access(&race->accesses[1], "earlier ");
}

/* Prints the races that share this one's doubt, and returns the index of the next. */
static size_t print_doubtful(const hl_races *races, const json_t *described, size_t i)
{
    hl_race_doubt doubt = races->races.items[i].doubt;
    json_t *rows = json_array();
    for (; i < races->races.count && races->races.items[i].doubt == doubt; i++) {
        const hl_race_access *accesses = races->races.items[i].accesses;
        json_t *row = json_array_get(described, i);
        json_object_set_new(row, "caught", where(hl_race_access_site(&accesses[0])));
        json_object_set_new(row, "earlier", where(hl_race_access_site(&accesses[1])));
        json_array_append(rows, row);
    }
    printf("\nDoubtful: %s.\n", hl_race_doubt_reason(doubt));
    if (doubt == HL_DOUBT_RUNTIME)
        printf("--all lists these %zu.\n", json_array_size(rows));
    else
        cli_print_rows(rows, &hl_race_fields, 0);
    json_decref(rows);
    return i;
}

static void print_problems(const hl_races *races, const json_t *rows)
{
    for (size_t i = 0; i < races->problems.count; i++)
        json_object_set_new(json_array_get(rows, i), "where",
                            where(hl_race_site(races->problems.items[i].stack)));
    puts("\nOther problems:");
    cli_print_rows(rows, &hl_race_problem_fields, 0);
}

static void print_summary(const hl_races *races, size_t sure)
{
    size_t doubtful = races->races.count - sure;
    if (races->flaw) {
        fputs("Incomplete: ", stdout);
        cli_put_safely(races->flaw, stdout);
        puts(races->races.count ? ". There may be more than these." : ". Races may be missing.");
        if (!races->races.count)
            return;
    }
    const char *tool = races->tool && strcmp(races->tool, "drd") == 0 ? "DRD" : "Helgrind";
    if (sure)
        printf("%s found %zu race%s", tool, sure, sure == 1 ? "" : "s");
    if (sure && doubtful)
        printf(", and %zu doubtful.\n", doubtful);
    else if (doubtful)
        printf("%s found only doubtful races: %zu.\n", tool, doubtful);
    else if (sure)
        puts(".");
    else if (races->exit_status)
        printf("%s found no races before the program failed.\n", tool);
    else
        printf("%s found no races in this run.\n", tool);
    if (hl_races_hidden(races))
        printf("Reports that your suppressions hid: %s.\n",
               hl_grouped(hl_races_hidden(races)).text);
}

void cli_races_print(const hl_races *races, const json_t *result, bool all)
{
    size_t sure = 0;
    while (sure < races->races.count && !races->races.items[sure].doubt)
        sure++;
    print_summary(races, sure);
    size_t next = 0;
    for (; next < (all ? races->races.count : sure); next++)
        print_race(&races->races.items[next], next + 1);
    while (next < races->races.count)
        next = print_doubtful(races, json_object_get(result, "races"), next);
    if (races->problems.count)
        print_problems(races, json_object_get(result, "problems"));
}
