/* Pairs MPI's sends with their receives and its collective calls with each other, across ranks. */
#ifndef HL_SIM_THREADS_MATCHING_H
#define HL_SIM_THREADS_MATCHING_H

#include "sim/threads/run.h"

struct hl_loader;

/* The call that began a send, a receive or a collective. */
typedef struct hl_posting {
    uint64_t time, sequence;
    uint32_t row, stack;
} hl_posting;

/* One rank's side of a message or a collective. */
typedef struct hl_mpi_side {
    hl_triple channel; /* the same for all sides */
    hl_posting posting;
    uint64_t done, bytes;
    uint32_t row, stack; /* of the call that completed it */
    uint32_t wait;       /* that call among the row's waits, plus 1; or 0 */
    int32_t root;
} hl_mpi_side;

typedef HL_ARRAY(hl_mpi_side) hl_mpi_sides;

typedef struct hl_mpi_request {
    hl_posting posting;
    size_t send; /* plus 1; 0 for a receive */
} hl_mpi_request;

/* Zeroed, it is empty. */
typedef struct hl_matching {
    hl_mpi_sides sends, receives, collectives;
    hl_numbering request_numbers;
    HL_ARRAY(hl_mpi_request) requests;
    hl_numbering communicators;
    HL_ARRAY(uint64_t) turns; /* a process's collectives so far, on each of those */
} hl_matching;

/* These two are false when memory runs out. */
bool hl_matching_add(struct hl_loader *loader); /* takes the present event */
bool hl_matching_finish(hl_matching *matching, hl_thread_run *run);

void hl_matching_free(hl_matching *matching);

#endif
