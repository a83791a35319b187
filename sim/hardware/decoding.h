/* Turns the entries of a table dump back into paths, with the help of the code and of a trace. */
#ifndef HL_SIM_HARDWARE_DECODING_H
#define HL_SIM_HARDWARE_DECODING_H

#include "models/naming/naming.h"
#include "models/score/score.h"
#include "sim/hardware/path_walker.h"
#include "sim/hardware/table_dump.h"
#include "traces/symbols/symbols.h"

/* One entry of the table. */
typedef struct hl_decoded {
    const hl_credit *credit; /* its key and estimate, and its true path if a trace has one */
    hl_walk walk;            /* what the code alone says; HL_WALK_OUTSIDE if there is none */

    hl_symbols *symbols; /* that can name the head; NULL if the head is not known */
    uint64_t head, time;
    const hl_path *path;       /* NULL if it is not known */
    const hl_profile *profile; /* that holds `path` */
} hl_decoded;

/* Set the first five members, which must outlive it, and zero the rest. */
typedef struct hl_decoding {
    const hl_table_dump *dump;
    const hl_elf_code *code;   /* may be empty */
    const hl_profile *profile; /* of a trace of the same run; or NULL */
    hl_symbols *trace_symbols;
    const hl_loops *true_loops; /* of that trace, with their iterations; or NULL */

    hl_decoded *entries;                /* hottest first; score.credit_count of them */
    uint64_t total;                     /* of their estimates */
    size_t results[HL_WALK_HASHED + 1]; /* how many walks ended each way */
    size_t confirmed;                   /* how many of them confirmed their head */
    hl_truth truth;
    hl_score score;
    hl_naming naming;
    hl_symbols *loop_symbols; /* that name its loops */

    hl_range_filter range;
    hl_walker walker;
    hl_module_map modules;
    hl_symbols *code_symbols;
} hl_decoding;

/*
 * Ranks and identifies the entries, names their loops, and scores both if there is a trace. The
 * decoding must not move afterwards. The caller frees it, even if this fails.
 */
hl_status hl_decoding_run(hl_decoding *decoding, hl_error *err);

void hl_decoding_free(hl_decoding *decoding); /* accepts a zeroed one */

#endif
