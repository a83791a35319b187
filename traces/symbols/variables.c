/* The symbol table says which variable holds an address, and its type says which part of it. */
#include "traces/symbols/variables.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "traces/symbols/functions.h"

enum {
    MAX_DEPTH = 32 /* of scopes, and of types within types */
};

static bool static_address(Dwarf_Die *die, Dwarf_Addr *address)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *op;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(die, DW_AT_location, &location), &op, &count) != 0 ||
        count != 1)
        return false;
    *address = op->number;
    return op->atom == DW_OP_addr ||
           ((op->atom == DW_OP_addrx || op->atom == DW_OP_GNU_addr_index) &&
            dwarf_getlocation_attr(&location, op, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

/* Without memory, some variables go by their symbols. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_scope(hl_variables *variables, Dwarf_Die *scope, Dwarf_Addr bias, unsigned depth)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        Dwarf_Addr address;
        if (tag == DW_TAG_variable && static_address(&child, &address) &&
            !hl_array_push(&variables->described, (hl_static_variable){address + bias, child}))
            return;
        if (depth < MAX_DEPTH &&
            (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block))
            add_scope(variables, &child, bias, depth + 1);
    }
}

static int compare_variables(const void *left, const void *right)
{
    const hl_static_variable *a = left, *b = right;
    return hl_compare(a->address, b->address);
}

static void load(hl_variables *variables, Dwfl_Module *module)
{
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    Dwarf_Die unit, split; /* with -gsplit-dwarf, the variables are described in another file */
    for (Dwarf_CU *at = NULL;
         dwarf && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, &split) == 0;)
        add_scope(variables, split.addr ? &split : &unit, bias, 0);
    if (variables->described.count)
        qsort(variables->described.items, variables->described.count, sizeof(hl_static_variable),
              compare_variables);
    variables->loaded = true;
}

/* The type of a variable, member or element, less its typedefs and qualifiers. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type, Dwarf_Word *size)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0 && dwarf_aggregate_size(type, size) == 0;
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}

/* These two move `type` and `offset` one level in, and write that step. */

static bool enter_array(Dwarf_Die *type, uint64_t *offset, FILE *name)
{
    Dwarf_Die element, range;
    Dwarf_Word size, stride, length;
    if (!type_of(type, &element, &size) || size < 2 || dwarf_aggregate_size(type, &stride) != 0)
        return false;
    for (int end = dwarf_child(type, &range); !end; end = dwarf_siblingof(&range, &range)) {
        if (number_of(&range, DW_AT_upper_bound, &length))
            length++;
        else if (!number_of(&range, DW_AT_count, &length))
            return false;
        if (!length || stride < length)
            return false;
        stride /= length;
        fprintf(name, "[%" PRIu64 "]", *offset / stride);
        *offset %= stride;
    }
    *type = element;
    return true;
}

/* The library's own members, such as std::mutex's _M_mutex, are no part of the name. */
static bool enter_structure(Dwarf_Die *type, uint64_t *offset, FILE *name)
{
    Dwarf_Die member, inner;
    Dwarf_Word start, size;
    for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
        if (!number_of(&member, DW_AT_data_member_location, &start) ||
            !type_of(&member, &inner, &size) || *offset - start >= size ||
            (size == 1 && dwarf_tag(&member) == DW_TAG_inheritance))
            continue;
        const char *word = dwarf_diename(&member);
        if (word && strncmp(word, "_M_", 3) != 0 && strncmp(word, "__", 2) != 0 &&
            strcmp(word, "_x") != 0)
            fprintf(name, ".%s", word);
        *offset -= start;
        *type = inner;
        return true;
    }
    return false;
}

/* Stops at a union, which is what the C library's locks are. Returns the offset that is left. */
static uint64_t write_members(Dwarf_Die *variable, uint64_t offset, FILE *name)
{
    Dwarf_Die type;
    Dwarf_Word size;
    bool inside = type_of(variable, &type, &size);
    for (unsigned depth = 0; inside && depth < MAX_DEPTH; depth++) {
        int tag = dwarf_tag(&type);
        if (tag == DW_TAG_array_type)
            inside = enter_array(&type, &offset, name);
        else
            inside = (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) &&
                     enter_structure(&type, &offset, name);
    }
    return offset;
}

static Dwarf_Die *described_at(hl_variables *variables, uint64_t address)
{
    size_t after = hl_array_count_up_to(&variables->described, address);
    hl_static_variable *found = after ? &variables->described.items[after - 1] : NULL;
    return found && found->address == address ? &found->die : NULL;
}

/* A C function's static variable has a symbol such as "lock.0". */
static void write_name(const char *symbol, Dwarf_Die *die, uint64_t offset, FILE *name)
{
    char *demangled = hl_functions_demangle(symbol, true);
    const char *word = die && strncmp(symbol, "_Z", 2) != 0 ? dwarf_diename(die) : NULL;
    fputs(word ? word : demangled ? demangled : symbol, name);
    free(demangled);
    if (die)
        offset = write_members(die, offset, name);
    if (offset)
        fprintf(name, "+0x%" PRIx64, offset);
}

char *hl_variables_name(hl_variables *variables, Dwfl_Module *module, uint64_t address)
{
    Dwarf_Addr start, end;
    GElf_Off offset;
    GElf_Sym entry;
    if (!module || !dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL) ||
        address < start || address >= end)
        return NULL;
    const char *symbol = dwfl_module_addrinfo(module, address, &offset, &entry, NULL, NULL, NULL);
    if (!symbol || GELF_ST_TYPE(entry.st_info) != STT_OBJECT || offset >= entry.st_size)
        return NULL;
    if (!variables->loaded)
        load(variables, module);
    char *text = NULL;
    size_t size;
    FILE *name = open_memstream(&text, &size);
    if (!name)
        return NULL;
    write_name(symbol, described_at(variables, address - offset), offset, name);
    if (fclose(name) == 0)
        return text;
    free(text);
    return NULL;
}

void hl_variables_free(hl_variables *variables)
{
    free(variables->described.items);
    *variables = (hl_variables){0};
}
