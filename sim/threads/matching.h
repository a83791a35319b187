/* Pairs MPI's sends with their receives and its collective calls with each other, across ranks. */
#ifndef HL_SIM_THREADS_MATCHING_H
#define HL_SIM_THREADS_MATCHING_H

#include "sim/threads/wakeup.h"

/* The call that began a send, a receive or a collective. */
typedef struct hl_mpi_call {
    uint64_t time, sequence;
    uint32_t thread, stack;
} hl_mpi_call;

/* One rank's side of a message or a collective. */
typedef struct hl_mpi_side {
    hl_triple channel; /* the same for all sides */
    hl_mpi_call call;
    uint64_t done, bytes;
    uint32_t thread, stack; /* of the call that completed it */
    uint32_t wait;          /* that call among the thread's waits, plus 1; or 0 */
    int32_t root;
} hl_mpi_side;

typedef HL_ARRAY(hl_mpi_side) hl_mpi_sides;

typedef struct hl_mpi_request {
    hl_mpi_call call;
    size_t send, collective; /* which one it is, plus 1; both 0 for a receive */
} hl_mpi_request;

/* Zeroed, it is empty. */
typedef struct hl_matching {
    hl_mpi_sides sends, receives, collectives;
    hl_numbering request_numbers;
    HL_ARRAY(hl_mpi_request) requests;
    HL_ARRAY(hl_mpi_call) blocking_receives; /* by thread: the one that it is in */
    hl_numbering communicators;
    HL_ARRAY(uint64_t) collective_counts; /* a process's collectives so far, on each of those */
} hl_matching;

/* Notes an MPI event, or the WAIT that opens an MPI call. False when memory runs out. */
bool hl_matching_add(hl_matching *matching, const hl_thread_run *run, const hl_current_event *now);

/*
 * Call once, after the last process. Fills the run's `transfers` and `unmatched`, and tells each
 * wait in MPI which thread ended it. False when memory runs out.
 */
bool hl_matching_finish(hl_matching *matching, hl_thread_run *run);

/* Frees what it holds. */
void hl_matching_free(hl_matching *matching);

#endif
