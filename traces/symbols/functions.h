/* The functions of one ELF file, by address. Addresses are the file's own, before relocation. */
#ifndef HL_TRACES_SYMBOLS_FUNCTIONS_H
#define HL_TRACES_SYMBOLS_FUNCTIONS_H

#include <elfutils/libdwfl.h>

#include "common/array.h"

typedef struct hl_function {
    uint64_t start, end;
    const char *symbol; /* as in the file; NULL if it is known only from its unwind entry */
    char *label;        /* see hl_functions_label */
    unsigned rank;      /* among aliases, the lowest is shown */
} hl_function;

typedef HL_ARRAY(hl_function) hl_functions;

/* The symbol under which all of a file's PLT stubs go. */
#define HL_PLT_SYMBOL "[plt]"

/*
 * Fills a zeroed array from the module's symbols and unwind table. The module must outlive the
 * functions. False when memory runs out.
 */
bool hl_functions_load(hl_functions *functions, Dwfl_Module *module);

/* The function that holds the address, within the array; NULL if there is none. */
hl_function *hl_functions_find(hl_functions *functions, uint64_t address);

/*
 * The name for people: demangled, without a version, and the same for a function's hot and cold
 * parts; "<file_name>+0x<start>" if it has no symbol. It lives as long as the functions.
 */
const char *hl_functions_label(hl_function *function, const char *file_name);

/* Whether calling `name` can enter here. It matches as in hl_name_is, parameters or not. */
bool hl_functions_is_entry_of(const hl_function *function, const char *name);

/* The symbol as people write it. The caller frees the result. NULL when memory runs out. */
char *hl_functions_demangle(const char *symbol, bool with_parameters);

/* Frees the array and the labels. */
void hl_functions_free(hl_functions *functions);

#endif
