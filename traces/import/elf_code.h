/* The code of a program as it lies in memory: the executable segments of one or more ELF files. */
#ifndef HL_TRACES_IMPORT_ELF_CODE_H
#define HL_TRACES_IMPORT_ELF_CODE_H

#include <libelf.h>

#include "traces/format/modules.h"
#include "traces/isa/riscv.h"
#include "traces/symbols/thumb.h"

typedef struct hl_elf_segment {
    hl_module module;     /* at the address for which it was linked, plus any bias */
    const uint8_t *bytes; /* module.end - module.start of them */
} hl_elf_segment;

typedef struct hl_elf_file {
    Elf *elf;
    char *path; /* absolute */
} hl_elf_file;

/* Zeroed, it is empty. */
typedef struct hl_elf_code {
    HL_ARRAY(hl_elf_file) files;
    HL_ARRAY(hl_elf_segment) segments;
    unsigned machine; /* EM_RISCV, EM_X86_64, ... */
    hl_riscv_isa isa; /* its width holds for any machine */
    hl_thumb_map thumb;
} hl_elf_code;

/*
 * Adds a file's executable segments, which stay mapped until the code is freed. Files must be for
 * one machine, and must not overlap. Messages name the file.
 */
hl_status hl_elf_code_add(hl_elf_code *code, const char *path, hl_error *err);

/* The same, for a file that was loaded `bias` bytes above the addresses for which it was linked. */
hl_status hl_elf_code_add_at(hl_elf_code *code, const char *path, uint64_t bias, hl_error *err);

/* The segment that holds the address, or NULL. */
const hl_elf_segment *hl_elf_code_segment(const hl_elf_code *code, uint64_t address);

/* As a trace names it: "riscv32", "x86-64", ...; NULL if it has no name. */
const char *hl_elf_code_architecture(const hl_elf_code *code);

/* Decodes the RISC-V instruction at pc. False if no segment holds all of it. */
bool hl_elf_code_fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn);

/* Closes the files, and frees the segments. */
void hl_elf_code_free(hl_elf_code *code);

#endif
