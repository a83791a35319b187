/* Where code lay when a detector ran, and how ELF files are put there to decode its entries. */
#ifndef HL_SIM_HARDWARE_LOAD_MAP_H
#define HL_SIM_HARDWARE_LOAD_MAP_H

#include "traces/import/elf_code.h"

/* One executable mapping, in numbers alone, as a dump holds it. */
typedef struct hl_load {
    uint64_t start, end; /* end is exclusive */
    uint64_t offset;     /* of `start` in the file */
    uint64_t build;      /* the first 8 bytes of the file's hl_file_id; 0 for generated code */
} hl_load;

/* Zeroed, it is empty; free(items) releases it. */
typedef HL_ARRAY(hl_load) hl_load_map;

/* Adds every module of a trace. */
hl_status hl_load_map_add_modules(hl_load_map *map, const hl_module_map *modules, hl_error *err);

/*
 * Adds a file to the code. "FILE@ADDRESS" adds ADDRESS to the addresses for which it was linked.
 * Without that, a position-independent file goes wherever the map has its build, and is refused if
 * that is nowhere. Any other stays where it was linked.
 */
hl_status hl_load_map_place(const hl_load_map *map, hl_elf_code *code, const char *file,
                            hl_error *err);

/* Fails if some of the code lies where the map has only other builds. */
hl_status hl_load_map_check(const hl_load_map *map, const hl_elf_code *code, hl_error *err);

/* Whether the code has the very file that this mapping held, in that place. */
bool hl_load_is_in(const hl_load *load, const hl_elf_code *code);

#endif
