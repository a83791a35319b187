/* Reads a DWARF debugging information entry (DIE), and those that it is an instance of. */
#ifndef HL_SIM_OPTIMISERS_DIE_H
#define HL_SIM_OPTIMISERS_DIE_H

#include "traces/symbols/functions.h"

/* The attribute of that name; NULL or 0 if it has none. */
const char *hl_die_text(Dwarf_Die *die, unsigned name);
uint32_t hl_die_number(Dwarf_Die *die, unsigned name);

/* Mangled if the entry has that; NULL if it has no name. */
const char *hl_die_function_name(Dwarf_Die *function);

/* The line from which a compiler counts the function's others; 0 if it is unknown. */
int hl_die_first_line(Dwarf_Die *function);

/*
 * Copies that name, or if it is not mangled, the mangled symbol at the function's entry point.
 * The caller frees it. NULL when memory runs out.
 */
char *hl_die_copy_full_name(hl_functions *symbols, const char *name, uint64_t entry);

#endif
