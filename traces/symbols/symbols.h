/*
 * Names the addresses of a trace, from the files on disk. A file that is gone or was rebuilt gives
 * no names and a warning, never wrong names. `time` is a branch number, as in the module map.
 * Strings live as long as the symbols and the map. Any number of threads may ask at once.
 */
#ifndef HL_TRACES_SYMBOLS_SYMBOLS_H
#define HL_TRACES_SYMBOLS_SYMBOLS_H

#include <time.h>

#include "traces/symbols/binaries.h"
#include "traces/symbols/checksums.h"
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

/*
 * The map must outlive the symbols, which the caller frees. No file is opened until it is needed.
 */
hl_status hl_symbols_create(hl_symbols **out, const hl_module_map *map, hl_error *err);

/*
 * Offers copies and debug files, before any address is asked about. Each serves every module of its
 * build, and is noted as used if there is one. `binaries` may be NULL, or must outlive the symbols.
 */
void hl_symbols_offer(hl_symbols *symbols, hl_binaries *binaries);

/* The module and the function that held the address at that time. */
hl_place hl_symbols_place(hl_symbols *symbols, uint64_t address, uint64_t time);

/* The map that the symbols were created with. */
const hl_module_map *hl_symbols_modules(const hl_symbols *symbols);

/* So many bytes of the module's file, from that address on; NULL if it does not have them. */
const uint8_t *hl_symbols_code(hl_symbols *symbols, uint64_t address, size_t size, uint64_t time);

/* What a file's code is for, as its ELF header says. */
typedef struct hl_machine {
    uint16_t number;   /* such as EM_RISCV; EM_NONE if the file cannot be read */
    uint8_t elf_class; /* ELFCLASS32 or ELFCLASS64 */
    bool is_thumb;     /* at the address that was asked about */
} hl_machine;

hl_machine hl_symbols_machine(hl_symbols *symbols, uint64_t address, uint64_t time);

/* Whether the address held the same code at both times. */
bool hl_symbols_same_code(const hl_symbols *symbols, uint64_t address, uint64_t time,
                          uint64_t other_time);

/* The innermost source line. */
hl_source_line hl_symbols_source(hl_symbols *symbols, uint64_t address, uint64_t time);

/* The module's code that is nearest to a line of a file. Its `file` is NULL if there is none. */
hl_source_line hl_symbols_search(hl_symbols *symbols, const hl_mapped_module *module,
                                 hl_source_line wanted, uint64_t *address);

/* A function that an address lies in, inlined or not. */
typedef struct hl_frame {
    const char *function; /* never NULL */
    hl_source_line at;    /* its call of the next frame; in the last, the address's own line */
    hl_declaration declared;
} hl_frame;

enum {
    HL_MAX_INLINING = 64
};

/* Outermost first, and always at least one. */
typedef struct hl_frames {
    hl_frame items[HL_MAX_INLINING + 1];
    size_t count;
} hl_frames;

/* Fills `frames` with the function that holds the address, and those inlined into it there. */
void hl_symbols_frames(hl_symbols *symbols, uint64_t address, uint64_t time, hl_frames *frames);

/* The static variable at an address, as "queue.lock"; or NULL. The caller frees it. */
char *hl_symbols_variable(hl_symbols *symbols, uint64_t address, uint64_t time);

/* What can tell whether a source file is still the one that an address was compiled from. */
typedef struct hl_provenance {
    struct timespec modified, changed; /* the binary's */
    hl_checksums checksums;
} hl_provenance;

/* The provenance of the code at an address, as far as it is known. */
hl_provenance hl_symbols_provenance(hl_symbols *symbols, uint64_t address, uint64_t time);

/* Why a file that was asked about gave no names; NULL past the last such warning. */
const char *hl_symbols_warning(const hl_symbols *symbols, size_t number);

void hl_symbols_free(hl_symbols *symbols); /* accepts NULL */

/* Whether two addresses lie in one function. */
bool hl_place_same_function(const hl_place *a, const hl_place *b);

#endif
