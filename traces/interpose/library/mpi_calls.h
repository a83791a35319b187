/*
 * What the wrappers of MPI share. They are not linked with MPI, so they can be preloaded into any
 * program; under an MPI other than Open MPI they only time the calls.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_MPI_CALLS_H
#define HL_TRACES_INTERPOSE_LIBRARY_MPI_CALLS_H

#include <mpi.h>

#include "traces/interpose/library/observe.h"

/* A later Open MPI runs the same programs, so MPI 4's calls are wrapped whatever mpi.h has. */
#if MPI_VERSION < 4 && OMPI_MAJOR_VERSION < 5
typedef struct ompi_instance_t *MPI_Session;
int PMPI_Group_from_session_pset(MPI_Session session, const char *name, MPI_Group *group);
#endif

/* MPI's own function, for what the wrappers need to ask. */
#define PMPI(name) REAL_LATE(PMPI_##name, "PMPI_" #name, "MPI_" #name)

/*
 * Defines MPI_name, and PMPI_name too, which is what Open MPI's Fortran calls. The body follows; it
 * runs as part of `call`, with MPI's own locks and allocations muted, and only if `understood`. It
 * passes the call on to `next`, which may be another tool's layer over MPI.
 */
#define MPI_WRAPPER_IF(understood, name, parameters, arguments)                                    \
    MPI_BODY(name, parameters);                                                                    \
    MPI_ENTRY(MPI_##name, PMPI_##name, understood, name, parameters, arguments)                    \
    MPI_ENTRY(PMPI_##name, MPI_##name, understood, name, parameters, arguments)                    \
    MPI_BODY(name, parameters)

/* The same for a body that needs Open MPI to have started. */
#define MPI_WRAPPER(name, parameters, arguments)                                                   \
    MPI_WRAPPER_IF(hl_mpi_has_started(), name, parameters, arguments)

#define MPI_BODY(name, parameters)                                                                 \
    static int observe_##name(hl_prepared *call __attribute__((unused)), int(*next) parameters,    \
                              UNWRAP parameters)

#define MPI_ENTRY(symbol, other, understood, name, parameters, arguments)                          \
    WRAPPER int symbol parameters;                                                                 \
    int symbol parameters                                                                          \
    {                                                                                              \
        __typeof__(symbol) *next = REAL_LATE(symbol, #symbol, #other);                             \
        hl_prepared call;                                                                          \
        if (hl_self.muted)                                                                         \
            return next arguments;                                                                 \
        hl_mpi_begin(&call, CALLER, "MPI_" #name);                                                 \
        return hl_mpi_end((understood) ? observe_##name(&call, next, UNWRAP arguments)             \
                                       : next arguments);                                          \
    }

#define UNWRAP(...) __VA_ARGS__

/* Whether the program has started Open MPI, and not yet ended it. */
bool hl_mpi_has_started(void);

/* Whether loaded code calls a function that the mpi.h of hotloop's build did not have. */
bool hl_mpi_has_unknown_calls(void);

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

/* Gives a number to a communicator that its ranks have all just made. It may be MPI_COMM_NULL. */
void hl_mpi_number_new(MPI_Comm communicator);

/* Its ranks with a new number, for a window or a file that they have all just made. */
hl_mpi_context hl_mpi_context_like(MPI_Comm communicator);

/* Translates a rank to MPI_COMM_WORLD. HL_ANY for a wildcard, and for a process outside it. */
int32_t hl_mpi_world_rank(const hl_mpi_context *context, int rank);

/* The size of `count` items of a type. */
uint64_t hl_mpi_bytes(int count, MPI_Datatype type);

/* The size of the message that a completed receive got. */
uint64_t hl_mpi_bytes_received(const MPI_Status *status);

#endif
