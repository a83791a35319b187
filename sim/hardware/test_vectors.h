/*
 * A testbench's stimulus, and the table that must come of it.
 *
 * A trace can be of any processor, so each branch is first made into one that the block's adapter
 * can be shown. The model then runs on those, and so predicts the table exactly.
 */
#ifndef HL_SIM_HARDWARE_TEST_VECTORS_H
#define HL_SIM_HARDWARE_TEST_VECTORS_H

#include "models/detector/detector.h"
#include "sim/hardware/instance.h"

enum {
    HL_USUAL_VECTORS = 50000,
    HL_MAX_VECTORS = 1000000, /* fewer than the deepest queue holds, so the model drops none */
};

/* What the testbench does before a branch; it has the same numbers. */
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

/* Start from {.block = ...}, and add a trace's batches or the built-in program. */
hl_status hl_vectors_add(hl_vectors *vectors, const hl_batch *batch, hl_error *err);
hl_status hl_vectors_add_branch(hl_vectors *vectors, const hl_branch *branch, bool switches,
                                hl_error *err);

/* Runs the model. Refuses vectors that leave the table empty, since they would test nothing. */
hl_status hl_vectors_finish(hl_vectors *vectors, hl_error *err);

/* Two hl_authors, of the files that the testbench reads. Their subject is the vectors. */
hl_status hl_vectors_write_stimulus(const void *subject, FILE *out, hl_error *err);
hl_status hl_vectors_write_table(const void *subject, FILE *out, hl_error *err);

void hl_vectors_free(hl_vectors *vectors);

#endif
