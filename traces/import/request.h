/* What an import is asked to do, and what it reports afterwards. */
#ifndef HL_TRACES_IMPORT_REQUEST_H
#define HL_TRACES_IMPORT_REQUEST_H

#include "traces/format/batch.h"
#include "traces/format/meta.h"

typedef struct hl_import_request {
    const char *input; /* "-" is standard input */
    const char *output;
    const char *format;      /* NULL to detect it */
    const char *const *elfs; /* the files whose code ran, ending in NULL; may be NULL */

    /* May be NULL. The fraction is 0 where the input's size is unknown. */
    void (*on_progress)(void *context, uint64_t branches, double fraction);
    void *context;

    uint32_t trap_return; /* a custom RISC-V instruction that returns from a trap; 0 for retirq */
} hl_import_request;

typedef struct hl_import_result {
    const char *format;
    hl_position length; /* with the instructions after the last branch */
    hl_ending ending;
    uint64_t inferred_traps;         /* jumps in a log that no instruction explains */
    uint64_t custom_leaps;           /* those of them that came straight after a custom one */
    uint64_t custom_pc;              /* the latest such instruction's address */
    uint32_t custom_bits;            /* and its encoding */
    uint64_t outside, first_outside; /* addresses left out since no ELF file holds them */

    /* What the input's header counts, where the input holds more than that; otherwise 0. */
    uint64_t header_branches, header_insns;
} hl_import_result;

#endif
