/*
 * Open MPI gives one handle to all sends that complete at once, so a handle may be here many times.
 */
#include "traces/interpose/library/mpi_transfers.h"

#include "common/index.h"

enum {
    BUCKETS = 4096
};

typedef struct kept {
    struct kept *next;
    const void *handle;
    hl_transfer transfer;
} kept;

static kept *buckets[BUCKETS];
static pthread_mutex_t buckets_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t requests;

hl_transfer hl_transfer_plan(hl_event_kind start, int count, MPI_Datatype type, int peer, int tag,
                             MPI_Comm communicator)
{
    hl_mpi_context context = hl_mpi_context_of(communicator);
    return (hl_transfer){
        .start = start,
        .context = context,
        .message = {hl_mpi_world_rank(&context, peer), tag == MPI_ANY_TAG ? HL_ANY : tag,
                    context.communicator, hl_mpi_bytes(count, type)},
        .to_nobody = peer == MPI_PROC_NULL,
    };
}

void hl_transfer_start(const hl_prepared *call, hl_transfer *transfer, bool blocking)
{
    transfer->active = !transfer->to_nobody;
    if (!transfer->active)
        return;
    transfer->request = blocking ? 0 : ++requests;
    hl_event event = {.kind = (uint8_t)transfer->start,
                      .object = transfer->request,
                      .message = transfer->message};
    if (transfer->start == HL_EVENT_COLLECTIVE)
        event.value = (uint64_t)transfer->context.size;
    hl_mpi_note(call, event);
}

hl_transfer hl_transfer_start_collective(const hl_prepared *call, hl_mpi_context context, int root,
                                         uint64_t bytes, bool blocking)
{
    hl_transfer transfer = {
        .start = HL_EVENT_COLLECTIVE,
        .context = context,
        .message = {hl_mpi_world_rank(&context, root), 0, context.communicator, bytes},
    };
    hl_transfer_start(call, &transfer, blocking);
    return transfer;
}

void hl_transfer_complete(const hl_prepared *call, const hl_transfer *transfer,
                          const MPI_Status *status)
{
    if (!transfer->active)
        return;
    hl_event event = {
        .kind = HL_EVENT_SENT, .object = transfer->request, .message = transfer->message};
    int cancelled = false;
    if (transfer->start == HL_EVENT_POST) {
        PMPI(Test_cancelled)(status, &cancelled);
        event.kind = HL_EVENT_RECEIVE;
        event.message.peer = hl_mpi_world_rank(&transfer->context, status->MPI_SOURCE);
        event.message.tag = status->MPI_TAG;
        event.message.bytes = hl_mpi_bytes_received(status);
    }
    if (!cancelled)
        hl_mpi_note(call, event);
}

static kept **bucket_of(const void *handle)
{
    return &buckets[hl_hash(0, (uintptr_t)handle) % BUCKETS];
}

void hl_transfer_keep(const void *handle, const hl_transfer *transfer)
{
    kept *fresh = REAL(malloc)(sizeof *fresh);
    if (!fresh)
        return;
    *fresh = (kept){NULL, handle, *transfer};
    REAL(pthread_mutex_lock)(&buckets_lock);
    kept **link = bucket_of(handle);
    while (*link)
        link = &(*link)->next;
    *link = fresh;
    REAL(pthread_mutex_unlock)(&buckets_lock);
}

bool hl_transfer_take(const void *handle, hl_transfer *transfer)
{
    REAL(pthread_mutex_lock)(&buckets_lock);
    kept **link = bucket_of(handle);
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    kept *found = *link;
    if (found)
        *link = found->next;
    REAL(pthread_mutex_unlock)(&buckets_lock);
    if (!found)
        return false;
    *transfer = found->transfer;
    REAL(free)(found);
    return true;
}
