/* The static variables of one ELF file, by address. Addresses are the file's own. */
#ifndef HL_TRACES_SYMBOLS_VARIABLES_H
#define HL_TRACES_SYMBOLS_VARIABLES_H

#include <elfutils/libdwfl.h>
#include <stdint.h>

#include "common/array.h"

typedef struct hl_static_variable {
    uint64_t address;
    Dwarf_Die die;
} hl_static_variable;

/* Zeroed, it has read nothing yet. */
typedef struct hl_variables {
    HL_ARRAY(hl_static_variable) described; /* those that the debug information has */
    bool loaded;
} hl_variables;

/*
 * "queue.slots[3].lock" with debug information, and "queue+0x98" with symbols alone. The caller
 * frees it. NULL if the address is in no variable.
 */
char *hl_variables_name(hl_variables *variables, Dwfl_Module *module, uint64_t address);

/* Frees the table of variables. */
void hl_variables_free(hl_variables *variables);

#endif
