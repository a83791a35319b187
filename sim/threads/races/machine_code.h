/* The machine code of a checked program, as far as it bears on the order between threads. */
#ifndef HL_SIM_THREADS_RACES_MACHINE_CODE_H
#define HL_SIM_THREADS_RACES_MACHINE_CODE_H

#include "sim/threads/races/source.h"
#include "traces/symbols/image.h"

/* What an instruction may do. Bits. */
enum {
    HL_CODE_RELEASES = 1, /* by an atomic operation */
    HL_CODE_ACQUIRES = 2,
    HL_CODE_RELEASES_TO_ANY = 4,  /* so that even a load that looks plain may acquire it */
    HL_CODE_RELEASES_UNKNOWN = 8, /* leads to code that is not known, in this thread or another */
    HL_CODE_ACQUIRES_UNKNOWN = 16,
    HL_CODE_WAITS = 32, /* as the tools can see, but for a thread that may have acquired */
    HL_CODE_LOADS = 64, /* from outside its own stack frame */
    HL_CODE_BRANCHES = 128,
    HL_CODE_UNKNOWN = HL_CODE_RELEASES_UNKNOWN | HL_CODE_ACQUIRES_UNKNOWN,
};

typedef struct hl_code_file hl_code_file;

/* An address in a file. `file` is NULL for none. */
typedef struct hl_code_place {
    hl_code_file *file;
    uint64_t address;
} hl_code_place;

typedef struct hl_decoded_instruction {
    uint64_t address;
    hl_code_place callee; /* also of a jump out of the function */
    uint64_t target;      /* of a jump within it; else 0 */
    uint8_t effects;
    bool falls_through, is_jump, jumps_anywhere;
} hl_decoded_instruction;

typedef struct hl_routine {
    hl_code_file *file;
    HL_ARRAY(hl_decoded_instruction) instructions;
    bool is_decoded, returns;
    unsigned visit; /* for searches */
} hl_routine;

/* Zero it, and set `races`, whose `exhausted` is set if memory runs out. */
typedef struct hl_machine_code {
    hl_races *races;
    HL_ARRAY(hl_code_file *) files;
    hl_atomic_lines lines;
    unsigned visit;
} hl_machine_code;

/*
 * NULL if it cannot be read, or is a runtime library, such as libc, whose order the tools are told.
 */
hl_code_file *hl_machine_code_open(hl_machine_code *code, const char *path);

/* The function that holds the place, decoded; NULL if there is none. */
hl_routine *hl_machine_code_routine(hl_machine_code *code, hl_code_place place);

/* The ways in which any of the file's instructions releases. */
unsigned hl_machine_code_effects(hl_machine_code *code, hl_code_file *file);

/* Whether the place is in, or inlined from, a function that matches one of these shell patterns. */
bool hl_code_place_is_within(hl_code_place place, const char *const *patterns);

/* The static variable at a place, as "queue.slots[3]"; or NULL. The caller frees it. */
char *hl_code_place_variable(hl_code_place place);

void hl_machine_code_free(hl_machine_code *code);

#endif
