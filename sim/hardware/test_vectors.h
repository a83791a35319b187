/*
 * A testbench's stimulus, and the table that it must produce.
 *
 * A trace can come from any processor, but the RVFI and E-Trace adapters expect RISC-V. So each
 * branch is first rewritten as one that the adapter can be shown. For example, an x86 branch at
 * 0x1001 that falls through to 0x1007 becomes a beq at 0x1000 that falls through to 0x1004. The
 * model then runs on the rewritten branches, and so predicts the table exactly.
 *
 * Where the block's queue might fill, the testbench is told to wait, so no path is ever dropped.
 */
#ifndef HL_SIM_HARDWARE_TEST_VECTORS_H
#define HL_SIM_HARDWARE_TEST_VECTORS_H

#include "models/detector/detector.h"
#include "sim/hardware/instance.h"

enum {
    HL_USUAL_VECTORS = 50000,
    HL_MAX_VECTORS = 1000000, /* fewer than the deepest queue holds, so the model drops none */
};

/* What the testbench does before a branch. Its source uses the same numbers. */
typedef enum hl_pause {
    HL_PAUSE_NONE,
    HL_PAUSE_DRAIN,  /* waits until the block is idle, since the queue might be full */
    HL_PAUSE_SWITCH, /* the same, and then flushes */
} hl_pause;

typedef struct hl_vector {
    hl_branch branch; /* as the adapter will hand it on */
    uint32_t plain;   /* instructions before it that are no branches */
    bool compressed;
    hl_pause pause;
} hl_vector;

/* Set `block`, which must outlive it, and zero the rest. */
typedef struct hl_vectors {
    const hl_instance *block;
    HL_ARRAY(hl_vector) list;
    uint32_t thread;
    uint64_t first_branch; /* its number in the trace, from 0 */
    uint64_t waiting;      /* the most paths that can be in the queue by now */

    /* Once finished. */
    hl_detector *model;
    hl_detection table;
    uint64_t filled; /* entries that are not free */
} hl_vectors;

/* Adds a vector for each branch of the batch. HL_MISUSE beyond HL_MAX_VECTORS. */
hl_status hl_vectors_add(hl_vectors *vectors, const hl_batch *batch, hl_error *err);

/* The same for one branch. `switches` says that a thread switch comes before it. */
hl_status hl_vectors_add_branch(hl_vectors *vectors, const hl_branch *branch, bool switches,
                                hl_error *err);

/*
 * Call once, after the last branch. Runs the model, and sets `table`. Refuses vectors that leave
 * the table empty, since they would test nothing.
 */
hl_status hl_vectors_finish(hl_vectors *vectors, hl_error *err);

/*
 * These write the two files that the testbench reads, for hl_folder_compose. The subject is a
 * finished hl_vectors.
 */
hl_status hl_vectors_write_stimulus(const void *subject, FILE *out, hl_error *err);
hl_status hl_vectors_write_table(const void *subject, FILE *out, hl_error *err);

void hl_vectors_free(hl_vectors *vectors); /* accepts a zeroed one */

#endif
