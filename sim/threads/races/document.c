/*
 * One process's XML file, in protocol 4 or any later one: elements that are not known are passed
 * over, and errors of kinds that are not known are listed as problems.
 */
#include "sim/threads/races/document.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/numbering.h"
#include "common/text.h"
#include "sim/threads/races/groups.h"
#include "sim/threads/races/report.h"
#include "sim/threads/races/stack.h"

typedef struct membership {
    bool is_race, is_counted;
    size_t group;
} membership;

typedef struct document {
    hl_races *races;
    hl_race_process process;
    hl_machine_code code;
    const char *fatal_signal;
    bool has_finished;
    hl_numbering errors;         /* by their <unique> */
    HL_ARRAY(membership) groups; /* by that number */
    hl_numbering creators;       /* the frames that have been seen to create threads */
} document;

static bool says(const char *text, const char *expected)
{
    return text && strcmp(text, expected) == 0;
}

static hl_status take_tool(document *d, const char *tool, hl_error *err)
{
    if (!says(tool, "helgrind") && !says(tool, "drd"))
        return hl_fail(err, "written by %s, which does not look for races; use helgrind or drd",
                       tool ? tool : "another tool");
    if (d->races->tool && !says(tool, d->races->tool))
        return hl_fail(err, "written by %s, and an earlier file by %s", tool, d->races->tool);
    d->races->tool = hl_races_copy(d->races, tool);
    return HL_OK;
}

static void take_command(hl_races *races, const hl_xml_node *argv)
{
    size_t size;
    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    for (const hl_xml_node *word = argv->first; stream && word; word = word->next)
        fprintf(stream, "%s%s", word == argv->first ? "" : " ",
                word->text.items ? word->text.items : "");
    races->exhausted |= !stream || fclose(stream) != 0;
    races->command = hl_races_own(races, text);
}

static hl_race_problem read_problem(hl_races *races, const hl_xml_node *error)
{
    const char *kind = hl_xml_text(error, "kind");
    const hl_xml_node *what = hl_xml_child(error, "xwhat");
    return (hl_race_problem){
        .kind = hl_races_copy(races, kind ? kind : "unknown"),
        .message = hl_races_copy(races, hl_xml_sentence(what ? what : hl_xml_child(error, "what"))),
        .stack = hl_race_stack_read(races, hl_xml_child(error, "stack")),
        .count = 1,
    };
}

static hl_race read_race(document *d, const hl_xml_node *error)
{
    const hl_races *races = d->races;
    hl_race race = hl_race_read(&d->code, error);
    race.process = races->processes.count;
    race.creators = races->creators.count;
    return race;
}

static void take_error(document *d, const hl_xml_node *error)
{
    hl_races *races = d->races;
    const char *kind = hl_xml_text(error, "kind");
    membership member = {.is_race = says(kind, "Race") || says(kind, "ConflictingAccess")};
    member.group = member.is_race ? hl_races_add(races, read_race(d, error))
                                  : hl_races_add_problem(races, read_problem(races, error));
    uint32_t number;
    if (hl_numbering_get(&d->errors, (hl_triple){.a = hl_xml_number(error, "unique")}, &number) &&
        hl_array_extend(&d->groups, (size_t)number + 1))
        d->groups.items[number] = member;
    else
        races->exhausted = true;
}

/* Each error has been counted once. A forked child also lists its parent's, which are not here. */
static void take_count(document *d, const hl_xml_node *pair)
{
    uint32_t number;
    uint64_t count = hl_xml_number(pair, "count");
    hl_triple unique = {.a = hl_xml_number(pair, "unique")};
    if (!count || count > UINT32_MAX || !hl_numbering_find(&d->errors, unique, &number))
        return;
    membership *member = &d->groups.items[number];
    if (!member->is_counted)
        *(member->is_race ? &d->races->races.items[member->group].count
                          : &d->races->problems.items[member->group].count) += count - 1;
    member->is_counted = true;
}

static bool is_shipped(const char *name)
{
    return hl_text_starts(name, "hotloop-") || hl_text_starts(name, "helgrind-") ||
           hl_text_starts(name, "drd-");
}

static void take_suppressed(hl_races *races, const hl_xml_node *pair)
{
    const char *name = hl_xml_text(pair, "name");
    if (!name)
        return;
    size_t i = 0;
    while (i < races->suppressed.count && !says(name, races->suppressed.items[i].name))
        i++;
    if (i < races->suppressed.count ||
        hl_array_push(&races->suppressed,
                      (hl_race_suppressed){hl_races_copy(races, name), 0, is_shipped(name)}))
        races->suppressed.items[i].count += hl_xml_number(pair, "count");
    else
        races->exhausted = true;
}

static void take_module(hl_races *races, const char *text)
{
    char *rest;
    hl_race_module module = {races->processes.count, .bias = strtoull(text, &rest, 16)};
    uint64_t modified = strtoull(rest, &rest, 16);
    rest += *rest == ' ';
    module.path = hl_races_format(races, "%.*s", (int)strcspn(rest, "\n"), rest);
    struct stat status;
    if (stat(module.path, &status) == 0 && (uint64_t)status.st_mtime == modified)
        races->exhausted |= !hl_array_push(&races->modules, module);
}

static void take_creator(document *d, const hl_xml_node *stack)
{
    hl_races *races = d->races;
    for (const hl_xml_node *node = hl_xml_child(stack, "frame"); node; node = node->next) {
        uint32_t number;
        hl_triple key = {hl_xml_number(node, "ip"), hl_xml_number(node, "line"), 0};
        if (hl_numbering_find(&d->creators, key, &number))
            continue;
        hl_race_creator creator = {races->processes.count, hl_race_frame_read(races, node)};
        races->exhausted |=
            !hl_numbering_add(&d->creators, key, &number) ||
            (hl_race_frame_is_own(&creator.frame) && !hl_array_push(&races->creators, creator));
    }
}

/* See preload/threads.c. The program's own messages are passed over. */
static void take_message(document *d, const hl_xml_node *message)
{
    static const char module[] = "hotloop module ";
    const char *text = hl_xml_text(message, "text");
    if (text && hl_text_starts(text, module))
        take_module(d->races, text + strlen(module));
    else if (text && hl_text_starts(text, "hotloop thread"))
        take_creator(d, hl_xml_child(message, "stack"));
}

static void take_state(document *d, const char *state)
{
    d->process.has_started = true;
    d->has_finished |= says(state, "FINISHED");
}

static void take_signal(document *d, const char *name)
{
    d->fatal_signal = hl_races_copy(d->races, name ? name : "a signal");
}

static hl_status take_element(void *context, const hl_xml_node *node, hl_error *err)
{
    document *d = context;
    if (hl_xml_is(node, "protocoltool"))
        HL_TRY(take_tool(d, node->text.items, err));
    else if (hl_xml_is(node, "pid") && node->text.items)
        d->process.pid = strtoull(node->text.items, NULL, 10);
    else if (hl_xml_is(node, "args") && !d->races->command && hl_xml_child(node, "argv"))
        take_command(d->races, hl_xml_child(node, "argv"));
    else if (hl_xml_is(node, "status"))
        take_state(d, hl_xml_text(node, "state"));
    else if (hl_xml_is(node, "fatal_signal"))
        take_signal(d, hl_xml_text(node, "signame"));
    else if (hl_xml_is(node, "error"))
        take_error(d, node);
    else if (hl_xml_is(node, "clientmsg"))
        take_message(d, node);
    for (const hl_xml_node *pair = node->first; pair; pair = pair->next) {
        if (hl_xml_is(node, "errorcounts"))
            take_count(d, pair);
        else if (hl_xml_is(node, "suppcounts"))
            take_suppressed(d->races, pair);
    }
    return d->races->exhausted ? hl_fail_memory(err) : HL_OK;
}

static void note_ending(document *d, const char *name, const char *flaw)
{
    hl_races *races = d->races;
    if (!name)
        name = hl_races_format(races, "process %" PRIu64, d->process.pid);
    d->process.is_cut = strstr(flaw, "cut short") && !d->fatal_signal;
    if (d->fatal_signal)
        d->process.flaw =
            hl_races_format(races, "%s: the program was killed by %s", name, d->fatal_signal);
    else if (*flaw || !d->has_finished)
        d->process.flaw =
            hl_races_format(races, "%s: %s", name, *flaw ? flaw : "the program did not finish");
}

static void add_process(hl_races *races, hl_race_process process)
{
    for (size_t i = 0; i < races->processes.count; i++) {
        hl_race_process *before_exec = &races->processes.items[i];
        if (process.pid && before_exec->pid == process.pid && before_exec->is_cut)
            before_exec->flaw = NULL;
    }
    races->exhausted |= !hl_array_push(&races->processes, process);
}

hl_status hl_races_read(hl_races *races, FILE *stream, const char *name, hl_error *err)
{
    document d = {.races = races, .code.races = races};
    hl_error flaw;
    hl_status status = hl_xml_read(stream, take_element, &d, &flaw, err);
    if (status == HL_OK) {
        note_ending(&d, name, flaw.message);
        add_process(races, d.process);
    } else if (name) {
        hl_error_prefix(err, "%s", name);
    }
    hl_numbering_free(&d.errors);
    hl_numbering_free(&d.creators);
    hl_machine_code_free(&d.code);
    free(d.groups.items);
    return status == HL_OK && races->exhausted ? hl_fail_memory(err) : status;
}
