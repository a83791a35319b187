/* Names the memory that a race is on. The XML says that only in English sentences. */
#include "sim/threads/races/variable.h"

#include <stdlib.h>
#include <string.h>

#include "sim/threads/races/stack.h"
#include "traces/symbols/functions.h"

/* What follows the phrase; NULL if the text does not have it. */
static const char *after(const char *text, const char *phrase)
{
    const char *found = strstr(text, phrase);
    return found ? found + strlen(phrase) : NULL;
}

/* Takes over the name, and drops its indices: a loop races on a[], not on each a[i]. */
static void set_name(hl_races *races, hl_race_variable *variable, char *name)
{
    if (!hl_races_own(races, name))
        return;
    char *to = name;
    for (const char *from = name; *from;) {
        bool opens = *from == '[';
        *to++ = *from++;
        from += opens ? strspn(from, "-0123456789") : 0;
    }
    *to = '\0';
    variable->name = strncmp(name, "_Z", 2) == 0 || strncmp(name, "_RN", 3) == 0
                         ? hl_races_own(races, hl_functions_demangle(name, false))
                         : name;
    variable->is_named = true;
    variable->storage = HL_STORAGE_GLOBAL;
}

/* Up to the closing quote or comma. */
static void take_name(hl_races *races, hl_race_variable *variable, const char *text)
{
    set_name(races, variable, strndup(text, strcspn(text, "\",")));
}

/* The second sentence on a variable that debug information knows. */
static void take_declaration(hl_races *races, hl_race_variable *variable, const hl_xml_node *node)
{
    if (strstr(hl_xml_sentence(node), "in frame #"))
        variable->storage = HL_STORAGE_STACK;
    variable->file = hl_races_copy(races, hl_xml_text(node, "file"));
    variable->line = (unsigned)hl_xml_number(node, "line");
}

/* Location 0x10c130 is 0 bytes inside global var "a", or: ... inside a.b[3], */
static void take_location(hl_races *races, hl_race_variable *variable, const hl_xml_node *node)
{
    const char *words = hl_xml_sentence(node);
    const char *quoted = after(words, " var \"");
    const char *name = quoted ? quoted : after(words, " inside ");
    if (name)
        take_name(races, variable, name);
    take_declaration(races, variable, node->next);
}

static void take_block(hl_races *races, hl_race_variable *variable, const hl_xml_node *stack)
{
    variable->allocation = hl_race_stack_read(races, stack);
    hl_race_frame site = hl_race_site(variable->allocation);
    variable->name = hl_races_format(races, "the block from %s", hl_race_frame_label(races, site));
    variable->storage = HL_STORAGE_HEAP;
    variable->file = site.file;
    variable->line = site.line;
}

static void take_local(hl_races *races, hl_race_variable *variable, const hl_xml_node *node)
{
    const char *function = after(hl_xml_sentence(node->next), ", created by ");
    variable->name =
        function ? hl_races_format(races, "a local of %s", function) : "a thread's stack";
    variable->storage = HL_STORAGE_STACK;
}

static void take_section(hl_races *races, hl_race_variable *variable, const char *module)
{
    variable->name = hl_races_format(races, "static data of %s", hl_race_file_name(module));
    variable->storage = HL_STORAGE_GLOBAL;
}

static void take_clue(hl_races *races, hl_race_variable *variable, const hl_xml_node *node)
{
    const char *words = hl_xml_sentence(node);
    const char *symbol = after(words, "inside data symbol \"");
    const char *segment = after(words, " segment of ");
    const char *section = after(words, " section of ");
    if (hl_xml_is(node, "allocation_context"))
        take_block(races, variable, hl_xml_child(node, "stack"));
    else if (strstr(words, "Location 0x") == words)
        take_location(races, variable, node);
    else if (symbol)
        take_name(races, variable, symbol);
    else if (strstr(words, " a block of size ") && hl_xml_is(node->next, "stack"))
        take_block(races, variable, node->next);
    else if (strstr(words, "'s stack"))
        take_local(races, variable, node);
    else if (segment || section)
        take_section(races, variable, segment ? segment : section);
}

/* Valgrind does not read split DWARF, and without its own reading DRD names nothing. */
static void take_from_files(hl_machine_code *code, hl_race_variable *variable,
                            const hl_xml_node *error)
{
    hl_races *races = code->races;
    const hl_xml_node *what = hl_xml_child(error, "xwhat");
    const char *address =
        after(hl_xml_sentence(what ? what : hl_xml_child(error, "what")), " at 0x");
    char *name = NULL;
    for (size_t i = 0; address && !name && i < races->modules.count; i++) {
        const hl_race_module *module = &races->modules.items[i];
        hl_code_place place = {.address = strtoull(address, NULL, 16) - module->bias};
        if (module->process == races->processes.count)
            place.file = hl_machine_code_open(code, module->path);
        name = place.file ? hl_code_place_variable(place) : NULL;
    }
    char *offset = name ? strstr(name, "+0x") : NULL;
    if (offset)
        *offset = '\0';
    if (name)
        set_name(races, variable, name);
}

hl_race_variable hl_race_variable_read(hl_machine_code *code, const hl_xml_node *error)
{
    hl_races *races = code->races;
    hl_race_variable variable = {0};
    for (const hl_xml_node *node = error->first; node && !variable.name; node = node->next)
        take_clue(races, &variable, node);
    if (!variable.file && (variable.storage == HL_STORAGE_GLOBAL || !variable.name))
        take_from_files(code, &variable, error);
    if (!variable.name)
        variable.name = "unnamed memory";
    return variable;
}
