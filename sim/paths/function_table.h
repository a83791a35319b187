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
    char *label;        /* as hl_place has it; or where it starts, if only a call told of it */
    const char *name;   /* NULL without a symbol */
    const char *module; /* NULL outside every module */
    uint64_t entry, seen_at;
} hl_function_info;

typedef struct hl_address_info {
    uint32_t function;
    bool is_entry, is_stub;
    bool is_guess; /* no file told of its function; the trace may */
} hl_address_info;

/* Set `symbols`, and zero the rest. */
typedef struct hl_function_table {
    hl_symbols *symbols;
    HL_ARRAY(hl_function_info) functions; /* by number */
    hl_index by_label;
    hl_numbering addresses; /* address, layer */
    HL_ARRAY(hl_address_info) address_info;
} hl_function_table;

/* Makes HL_NO_FUNCTION. Each of these is false when memory runs out. */
bool hl_function_table_start(hl_function_table *table);

/* Gives the address's number in `address_info`. A call to unknown code makes a function there. */
bool hl_function_table_locate(hl_function_table *table, uint64_t address, uint32_t layer,
                              uint64_t time, bool called, uint32_t *number);

void hl_function_table_free(hl_function_table *table);

#endif
