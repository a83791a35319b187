/*
 * One race, as a tool reports it. A stack belongs to the sentence before it:
 *
 *     Helgrind  Possible data race during read of size 4 at 0x10C14C by thread #3
 *               This conflicts with a previous write of size 4 by thread #2
 *           or  This conflicts with a previous access by thread #2, after ... but before ...
 *     DRD       Conflicting load by thread 3 at 0x0010c14c size 4
 *               and two stacks of another thread, between which the earlier access lay
 */
#include "sim/threads/races/report.h"

#include <stdlib.h>
#include <string.h>

#include "sim/threads/races/stack.h"
#include "sim/threads/races/variable.h"

static unsigned number_after(const char *words, const char *phrase)
{
    const char *found = strstr(words, phrase);
    if (!found)
        return 0;
    found += strlen(phrase);
    return (unsigned)strtoul(found + (*found == '#'), NULL, 10);
}

static hl_race_stack stack_after(hl_races *races, const hl_xml_node *sentence)
{
    const hl_xml_node *next = sentence ? sentence->next : NULL;
    return hl_race_stack_read(races, hl_xml_is(next, "stack") ? next : NULL);
}

static hl_race_access access_of(hl_races *races, const hl_xml_node *sentence)
{
    const char *words = hl_xml_sentence(sentence);
    bool writes = strstr(words, " write ") || strstr(words, " store ");
    bool reads = strstr(words, " read ") || strstr(words, " load ");
    return (hl_race_access){
        .action = writes  ? HL_RACE_WRITE
                  : reads ? HL_RACE_READ
                          : HL_RACE_UNKNOWN,
        .size = number_after(words, " size "),
        .thread = number_after(words, " thread "),
        .exact = writes || reads,
        .stack = stack_after(races, sentence),
    };
}

static const hl_xml_node *sentence_with(const hl_xml_node *error, const char *phrase)
{
    const hl_xml_node *node = error->first;
    while (node && !strstr(hl_xml_sentence(node), phrase))
        node = node->next;
    return node;
}

static hl_race_stack stack_within(hl_races *races, const hl_xml_node *error, const char *name)
{
    return hl_race_stack_read(races, hl_xml_child(hl_xml_child(error, name), "stack"));
}

static hl_race_access earlier_access(hl_races *races, const hl_xml_node *error)
{
    const hl_xml_node *sentence = sentence_with(error, "This conflicts with");
    hl_race_access access = access_of(races, sentence);
    if (!sentence) {
        access.stack = stack_within(races, error, "other_segment_start");
        access.until = stack_within(races, error, "other_segment_end");
    } else if (!access.exact) {
        access.until = stack_after(races, sentence_with(error, "but before"));
    }
    return access;
}

/* Suppressions match mangled names, which only the tool's own suggestion has. */
static const char *suggested_pattern(hl_races *races, const hl_xml_node *error)
{
    const hl_xml_node *frame = hl_xml_child(hl_xml_child(error, "suppression"), "sframe");
    const char *function = hl_xml_text(frame, "fun");
    return function ? hl_races_format(races, "fun:%s", function) : NULL;
}

hl_race hl_race_read(hl_machine_code *code, const hl_xml_node *error)
{
    hl_races *races = code->races;
    const hl_xml_node *what = hl_xml_child(error, "xwhat");
    hl_race_access caught = access_of(races, what ? what : hl_xml_child(error, "what"));
    if (!caught.stack.depth)
        caught.stack = hl_race_stack_read(races, hl_xml_child(error, "stack"));
    caught.exact = true;
    caught.thread_name = hl_races_copy(races, hl_xml_text(error, "threadname"));
    caught.pattern = suggested_pattern(races, error);

    hl_race_access earlier = earlier_access(races, error);
    if (caught.action == HL_RACE_READ)
        earlier.action = HL_RACE_WRITE; /* two reads do not race */
    return (hl_race){hl_race_variable_read(code, error), {caught, earlier}, .count = 1};
}
