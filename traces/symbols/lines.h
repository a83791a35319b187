/* The source lines of one ELF file, from its DWARF. Addresses are the file's own. */
#ifndef HL_TRACES_SYMBOLS_LINES_H
#define HL_TRACES_SYMBOLS_LINES_H

#include <elfutils/libdwfl.h>

#include "common/numbering.h"

/* A place in the source. Its strings live as long as whatever it was found in. */
typedef struct hl_source_line {
    const char *file;      /* absolute where the compiler said enough; NULL if unknown */
    unsigned line, column; /* 0 if unknown */
} hl_source_line;

/* A function as its source has it. Zeroed, it is unknown. */
typedef struct hl_declaration {
    const char *function;  /* demangled, and the same for every copy that the compiler made */
    const char *word;      /* without its class, namespace and parameters */
    hl_source_line source; /* where that word stands */
    unsigned span;         /* how many lines further on the last of this copy's code comes from */
} hl_declaration;

/* One level of inlining. */
typedef struct hl_inlined {
    const char *function; /* demangled; NULL if unknown */
    hl_source_line call;  /* where the next function out calls it */
    hl_declaration declared;
} hl_inlined;

typedef struct hl_unit_range {
    uint64_t start, end;
    Dwarf_Die unit;
} hl_unit_range;

typedef struct hl_cached_string {
    const char *from;
    char *text;
} hl_cached_string;

/* Zeroed, it knows no lines. */
typedef struct hl_lines {
    HL_ARRAY(hl_unit_range) ranges;
    Dwarf_Addr bias;
    Dwarf_Die latest;                   /* the function that was last asked about */
    HL_ARRAY(hl_cached_string) strings; /* full paths and demangled names, by what they came from */
    hl_index string_index;
    hl_numbering scopes; /* the functions whose spans have been measured */
    HL_ARRAY(unsigned) spans;
} hl_lines;

/*
 * Lists the module's compilation units in zeroed lines. The module must outlive the lines. False
 * when memory runs out.
 */
bool hl_lines_load(hl_lines *lines, Dwfl_Module *module);

/* The innermost source line of the address. Its `file` is NULL if there is none. */
hl_source_line hl_lines_find(hl_lines *lines, uint64_t address);

/*
 * Finds the code of `wanted`'s file whose line is nearest, and sets *address to it. The result's
 * `file` is NULL if the file has no code here.
 */
hl_source_line hl_lines_search(hl_lines *lines, hl_source_line wanted, uint64_t *address);

/* The inlined calls that the address lies in, innermost first. Returns how many were stored. */
size_t hl_lines_inlined(hl_lines *lines, uint64_t address, hl_inlined *frames, size_t room);

/* The function that holds the address, and into which any others there were inlined. */
hl_declaration hl_lines_declared(hl_lines *lines, uint64_t address);

/* The compilation unit that holds the address; NULL if there is none. */
Dwarf_Die *hl_lines_unit(hl_lines *lines, uint64_t address);

/* Frees the tables, and the paths and names that were made from them. */
void hl_lines_free(hl_lines *lines);

#endif
