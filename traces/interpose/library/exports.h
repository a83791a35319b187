/*
 * The dynamic symbols of loaded objects. Unlike dlsym, this takes no lock, allocates nothing, and
 * works on an object that the loader has mapped but not yet relocated.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_EXPORTS_H
#define HL_TRACES_INTERPOSE_LIBRARY_EXPORTS_H

#include <link.h>
#include <stdbool.h>

typedef struct hl_exports {
    uintptr_t base; /* what the symbols' values count from */
    Elf64_Sym *symbols;
    const char *names;
    const Elf64_Half *versions;      /* NULL if it has none */
    const uint32_t *gnu_hash, *hash; /* either may be NULL */
} hl_exports;

/* Symbols from `first` up to but not including `end`. */
typedef struct hl_symbol_range {
    Elf64_Sym *first, *end;
} hl_symbol_range;

/* The object that holds the address; NULL if none does. */
const struct link_map *hl_object_at(uintptr_t address);

/* The tables of an object. */
hl_exports hl_exports_of(const struct link_map *object);

/* All its symbols, those that it imports included. */
hl_symbol_range hl_exports_all(const hl_exports *exports);

/* A range that holds every version of the name, and perhaps other symbols. */
hl_symbol_range hl_exports_near(const hl_exports *exports, const char *name);

/* Its definition of the name, in the version that programs link with today; or NULL. */
Elf64_Sym *hl_exports_find(const hl_exports *exports, const char *name);

/* Makes a symbol, whose page must be writable, stand for a wrapper. */
void hl_exports_redirect(const hl_exports *exports, Elf64_Sym *symbol, uintptr_t wrapper);

/* The address of the object's own definition of the name, even if that was redirected; or NULL. */
void *hl_exports_address(const struct link_map *object, const char *name);

#endif
