/*
 * What the wrappers of MPI share. They are not linked with MPI, so they can be preloaded into any
 * program; under an MPI other than Open MPI they only pass calls on.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_MPI_CALLS_H
#define HL_TRACES_INTERPOSE_LIBRARY_MPI_CALLS_H

#include <mpi.h>

#include "traces/interpose/library/observe.h"

/* MPI's own function. */
#define PMPI(name) REAL_LATE(PMPI_##name, "PMPI_" #name, "MPI_" #name)

/*
 * Defines MPI_name, and PMPI_name too, which is what Open MPI's Fortran calls. The body follows; it
 * runs as part of `call`, with MPI's own locks and allocations muted, and only if that is observed.
 */
#define MPI_WRAPPER(name, parameters, arguments)                                                   \
    static int observe_##name(hl_prepared *call __attribute__((unused)), UNWRAP parameters);       \
    WRAPPER int MPI_##name parameters                                                              \
    {                                                                                              \
        hl_prepared call;                                                                          \
        if (!hl_mpi_is_observed())                                                                 \
            return PMPI(name) arguments;                                                           \
        hl_mpi_begin(&call, CALLER, "MPI_" #name);                                                 \
        return hl_mpi_end(observe_##name(&call, UNWRAP arguments));                                \
    }                                                                                              \
    WRAPPER int PMPI_##name parameters __attribute__((alias("MPI_" #name)));                       \
    static int observe_##name(hl_prepared *call __attribute__((unused)), UNWRAP parameters)
#define UNWRAP(...) __VA_ARGS__

/* Whether to observe a call. False within another MPI call. */
bool hl_mpi_is_observed(void);

/* Begins a wait named after the call, keeps its stack in `call`, and mutes MPI's own calls. */
void hl_mpi_begin(hl_prepared *call, hl_caller caller, const char *name);

/* Between hl_mpi_begin and hl_mpi_end: emits an event with the call's stack. */
void hl_mpi_note(const hl_prepared *call, hl_event event);

/* Ends the wait, and returns `result`. */
int hl_mpi_end(int result);

/* The ranks that a communicator's messages can go to. It lasts as long as the process. */
typedef struct hl_mpi_group hl_mpi_group;

typedef struct hl_mpi_context {
    uint64_t communicator;
    const hl_mpi_group *group; /* NULL for the world */
    int size;
} hl_mpi_context;

/* A communicator's number, ranks and size. */
hl_mpi_context hl_mpi_context_of(MPI_Comm communicator);

/* Translates a rank to MPI_COMM_WORLD. HL_ANY for a wildcard, and for a process outside it. */
int32_t hl_mpi_world_rank(const hl_mpi_context *context, int rank);

/* The size of `count` items of a type. */
uint64_t hl_mpi_bytes(int count, MPI_Datatype type);

/* The size of the message that a completed receive got. */
uint64_t hl_mpi_bytes_received(const MPI_Status *status);

#endif
