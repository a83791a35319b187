/* Numbers the functions of a trace, and remembers which one each address lies in. */
#ifndef HL_SIM_PATHS_FUNCTION_TABLE_H
#define HL_SIM_PATHS_FUNCTION_TABLE_H

#include "common/numbering.h"
#include "traces/symbols/symbols.h"

/* The number of code whose function is not known. */
enum {
    HL_NO_FUNCTION
};

typedef struct hl_function_info {
    char *label;        /* as hl_place has it; or its start, if it is known only from a call */
    const char *name;   /* NULL without a symbol */
    const char *module; /* NULL outside every module */
    uint64_t entry, seen_at;
} hl_function_info;

typedef struct hl_address_info {
    uint32_t function;
    bool is_entry; /* its function starts here */
    bool is_stub;  /* it lies in a stub of the dynamic linker */
    bool is_guess; /* no file says which function holds it, so only calls in the trace can */
} hl_address_info;

/* Set `symbols`, and zero the rest. */
typedef struct hl_function_table {
    hl_symbols *symbols;
    HL_ARRAY(hl_function_info) functions; /* by number */
    hl_index by_label;
    hl_numbering addresses; /* address, layer */
    HL_ARRAY(hl_address_info) address_info;
} hl_function_table;

/* Call first. Adds HL_NO_FUNCTION. False when memory runs out. */
bool hl_function_table_start(hl_function_table *table);

/*
 * Gives the address's number in `address_info`, looking it up as of branch `time` if it is new.
 * `layer` tells apart modules that were mapped at one address in turn. If unknown code was
 * `called`, a function is made to start there. False when memory runs out.
 */
bool hl_function_table_locate(hl_function_table *table, uint64_t address, uint32_t layer,
                              uint64_t time, bool called, uint32_t *number);

void hl_function_table_free(hl_function_table *table); /* accepts a zeroed one */

#endif
