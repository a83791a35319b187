/*
 * The instructions of a trace's code, as llvm-objdump spells them. It knows every machine that a
 * trace can come from. It runs as a tool, so that no other command pays for loading LLVM.
 */
#ifndef HL_TRACES_SYMBOLS_DISASSEMBLY_H
#define HL_TRACES_SYMBOLS_DISASSEMBLY_H

#include <stdio.h>

#include "traces/symbols/symbols.h"

#define HL_DISASSEMBLER "llvm-objdump"

enum {
    HL_MOST_CODE_RANGES = 60000, /* an ELF file has room for few more sections */
    HL_LONGEST_CODE_RANGE = 1 << 16,
};

/* An instruction starts at `start`, and `last` is any byte of the last one. */
typedef struct hl_code_range {
    uint64_t start, last;
} hl_code_range;

typedef struct hl_instruction {
    size_t range; /* its number */
    uint64_t address;
    char *text; /* "jne 0x4308"; addresses in it are the file's own */
} hl_instruction;

/* By range, and then by address. Zeroed, it is empty. */
typedef HL_ARRAY(hl_instruction) hl_instructions;

/*
 * Fills a zeroed array, with one run of the tool. A range that is too long, or whose file cannot be
 * read, gets no instructions. Fails if the tool does. Free the array even then.
 */
hl_status hl_disassemble(hl_instructions *instructions, hl_symbols *symbols,
                         const hl_code_range *ranges, size_t count, uint64_t time, hl_error *err);

/* Appends what the tool printed, with its sections as ranges. False when memory runs out. */
bool hl_instructions_read(hl_instructions *instructions, FILE *output);

/* Frees the array and the texts, and leaves it empty. */
void hl_instructions_free(hl_instructions *instructions);

#endif
