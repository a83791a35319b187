/*
 * Names the addresses of a trace, from the files on disk. A file that is gone or was rebuilt gives
 * no names and a warning, never wrong names. `time` is a branch number, as in the module map.
 * Strings live as long as the symbols and the map. One thread at a time.
 */
#ifndef HL_TRACES_SYMBOLS_SYMBOLS_H
#define HL_TRACES_SYMBOLS_SYMBOLS_H

#include "traces/format/modules.h"
#include "traces/symbols/lines.h"

typedef struct hl_symbols hl_symbols;

#define HL_GENERATED_CODE "[generated]"
#define HL_UNKNOWN_CODE "[unknown]"

typedef struct hl_place {
    const char *module;   /* its path, HL_GENERATED_CODE, or NULL outside every module */
    const char *function; /* demangled; NULL without a symbol */
    const char *label;    /* the function, else "gzip+0x4290" for where it starts, else the module's
                             file name, else HL_UNKNOWN_CODE */
    uint64_t entry;       /* where this function, or this cold part of it, starts; 0 if unknown */
    uint64_t
        offset;   /* the address as objdump shows it; the file offset if the file is unreadable */
    bool is_stub; /* in the PLT */
} hl_place;

/* The map must outlive the symbols. */
hl_status hl_symbols_create(hl_symbols **out, const hl_module_map *map, hl_error *err);

hl_place hl_symbols_place(hl_symbols *symbols, uint64_t address, uint64_t time);

/* The innermost source line. */
hl_source hl_symbols_source(hl_symbols *symbols, uint64_t address, uint64_t time);

/* The inlined calls that the address lies in, innermost first. Returns how many were stored. */
size_t hl_symbols_inlined(hl_symbols *symbols, uint64_t address, uint64_t time, hl_inlined *frames,
                          size_t room);

/* The line that declares the innermost function at the address, inlined or not; 0 if unknown. */
unsigned hl_symbols_declared(hl_symbols *symbols, uint64_t address, uint64_t time);

/* Why a file that was asked about gave no names; NULL past the last such warning. */
const char *hl_symbols_warning(const hl_symbols *symbols, size_t number);

void hl_symbols_free(hl_symbols *symbols); /* accepts NULL */

bool hl_place_same_function(const hl_place *a, const hl_place *b);

#endif
