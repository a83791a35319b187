/* Sends, receives and collectives, from their start to their completion. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_MPI_TRANSFERS_H
#define HL_TRACES_INTERPOSE_LIBRARY_MPI_TRANSFERS_H

#include "traces/interpose/library/mpi_calls.h"

typedef struct hl_transfer {
    hl_event_kind start; /* HL_EVENT_SEND, HL_EVENT_POST or HL_EVENT_COLLECTIVE */
    hl_mpi_context context;
    hl_message message;
    uint64_t request; /* its number; 0 in a blocking call */
    bool to_nobody;   /* MPI_PROC_NULL, which gives no events */
    bool has_reply;   /* a receive is kept after it, under the same handle */
    bool persistent, active;
} hl_transfer;

/* Describes a transfer from its call's arguments. Emits nothing. */
hl_transfer hl_transfer_plan(hl_event_kind start, int count, MPI_Datatype type, int peer, int tag,
                             MPI_Comm communicator);

/* Emits its first event. Unless it is blocking, it gets a request number. */
void hl_transfer_start(const hl_prepared *call, hl_transfer *transfer, bool blocking);

/* Plans and starts this rank's part in a collective. `root` is a rank of the context, or HL_ANY. */
hl_transfer hl_transfer_start_collective(const hl_prepared *call, hl_mpi_context context, int root,
                                         uint64_t bytes, bool blocking);

/* Emits its last event, unless it was cancelled or never started. A receive needs `status`. */
void hl_transfer_complete(const hl_prepared *call, const hl_transfer *transfer,
                          const MPI_Status *status);

/* Keeps a copy under the handle of its request. Without memory, the transfer is forgotten. */
void hl_transfer_keep(const void *handle, const hl_transfer *transfer);

/* Removes the oldest with that handle. False if there is none. */
bool hl_transfer_take(const void *handle, hl_transfer *transfer);

#endif
