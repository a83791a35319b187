/* Where GCC leaves a fact out of a function's entry, it is taken from elsewhere. */
#include "sim/optimisers/die.h"

#include <dwarf.h>
#include <string.h>

const char *hl_die_text(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

uint32_t hl_die_number(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) ? 0
                                                                                : (uint32_t)value;
}

const char *hl_die_function_name(Dwarf_Die *function)
{
    const char *name = hl_die_text(function, DW_AT_linkage_name);
    name = name ? name : hl_die_text(function, DW_AT_MIPS_linkage_name);
    return name ? name : hl_die_text(function, DW_AT_name);
}

/* Moves the DIE on to the one that its attribute refers to, and past any `const`. */
static bool follow(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), die) &&
           dwarf_peel_type(die, die) == 0;
}

/* GCC gives a lambda's line only for its closure: the type that its `this` points to. */
int hl_die_first_line(Dwarf_Die *function)
{
    uint32_t line = hl_die_number(function, DW_AT_decl_line);
    const char *name = hl_die_text(function, DW_AT_name);
    Dwarf_Die closure = *function;
    if (!line && name && strncmp(name, "operator()", strlen("operator()")) == 0 &&
        follow(&closure, DW_AT_object_pointer) && follow(&closure, DW_AT_type) &&
        follow(&closure, DW_AT_type))
        line = hl_die_number(&closure, DW_AT_decl_line);
    return (int)line;
}

/*
 * GCC's debug information has no mangled name for a C++ function that is local to its file, so
 * every lambda is "operator()". The symbol has it, before any suffix such as ".isra.0". Of two
 * symbols, as a constructor has, GCC knows only one, but it also looks for the short name.
 */
char *hl_die_copy_full_name(hl_functions *symbols, const char *name, uint64_t entry)
{
    const hl_function *function = hl_functions_find(symbols, entry);
    const hl_function *end = symbols->items + symbols->count;
    bool is_only =
        function && function->start == entry && (function + 1 == end || function[1].start != entry);
    const char *symbol = is_only ? function->symbol : NULL;
    return symbol && strncmp(symbol, "_Z", 2) == 0 && strncmp(name, "_Z", 2) != 0
               ? strndup(symbol, strcspn(symbol, "."))
               : strdup(name);
}
