/* MPI's calls that start sends and receives. */
#include "traces/interpose/library/mpi_transfers.h"

#define ENVELOPE int count, MPI_Datatype type, int peer, int tag, MPI_Comm communicator
#define ITS_ENVELOPE count, type, peer, tag, communicator

/* A wildcard's match is in the status, even if the program does not want that. */
#define STATUS_OR_OURS(status) ((status) == MPI_STATUS_IGNORE ? &(MPI_Status){0} : (status))

static hl_transfer start(const hl_prepared *call, hl_event_kind kind, bool blocking, ENVELOPE)
{
    hl_transfer transfer = hl_transfer_plan(kind, ITS_ENVELOPE);
    hl_transfer_start(call, &transfer, blocking);
    return transfer;
}

static int completed(const hl_prepared *call, const hl_transfer *transfer, const MPI_Status *status,
                     int result)
{
    if (result == MPI_SUCCESS)
        hl_transfer_complete(call, transfer, status);
    return result;
}

static int kept(const MPI_Request *request, const hl_transfer *transfer, int result)
{
    if (result == MPI_SUCCESS && !transfer->to_nobody)
        hl_transfer_keep(*request, transfer);
    return result;
}

#define REQUEST_WRAPPERS(immediate, persistent_name, kind, buffer_type)                            \
    MPI_WRAPPER(immediate, (buffer_type buffer, ENVELOPE, MPI_Request * request),                  \
                (buffer, ITS_ENVELOPE, request))                                                   \
    {                                                                                              \
        hl_transfer transfer = start(call, kind, false, ITS_ENVELOPE);                             \
        return kept(request, &transfer, next(buffer, ITS_ENVELOPE, request));                      \
    }                                                                                              \
    MPI_WRAPPER(persistent_name, (buffer_type buffer, ENVELOPE, MPI_Request * request),            \
                (buffer, ITS_ENVELOPE, request))                                                   \
    {                                                                                              \
        hl_transfer transfer = hl_transfer_plan(kind, ITS_ENVELOPE);                               \
        transfer.persistent = true;                                                                \
        return kept(request, &transfer, next(buffer, ITS_ENVELOPE, request));                      \
    }

#define SEND_WRAPPERS(name, immediate)                                                             \
    MPI_WRAPPER(name, (const void *buffer, ENVELOPE), (buffer, ITS_ENVELOPE))                      \
    {                                                                                              \
        start(call, HL_EVENT_SEND, true, ITS_ENVELOPE);                                            \
        return next(buffer, ITS_ENVELOPE);                                                         \
    }                                                                                              \
    REQUEST_WRAPPERS(immediate, name##_init, HL_EVENT_SEND, const void *)

SEND_WRAPPERS(Send, Isend)
SEND_WRAPPERS(Ssend, Issend)
SEND_WRAPPERS(Bsend, Ibsend)
SEND_WRAPPERS(Rsend, Irsend)
REQUEST_WRAPPERS(Irecv, Recv_init, HL_EVENT_POST, void *)

MPI_WRAPPER(Recv, (void *buffer, ENVELOPE, MPI_Status *status), (buffer, ITS_ENVELOPE, status))
{
    status = STATUS_OR_OURS(status);
    hl_transfer in = start(call, HL_EVENT_POST, true, ITS_ENVELOPE);
    return completed(call, &in, status, next(buffer, ITS_ENVELOPE, status));
}

#define EXCHANGE                                                                                   \
    out, count, type, peer, tag, in, room, in_type, source, in_tag, communicator, status
MPI_WRAPPER(Sendrecv,
            (const void *out, int count, MPI_Datatype type, int peer, int tag, void *in, int room,
             MPI_Datatype in_type, int source, int in_tag, MPI_Comm communicator,
             MPI_Status *status),
            (EXCHANGE))
{
    status = STATUS_OR_OURS(status);
    start(call, HL_EVENT_SEND, true, ITS_ENVELOPE);
    hl_transfer reply =
        start(call, HL_EVENT_POST, true, room, in_type, source, in_tag, communicator);
    return completed(call, &reply, status, next(EXCHANGE));
}

#define REPLACEMENT buffer, count, type, peer, tag, source, in_tag, communicator, status
MPI_WRAPPER(Sendrecv_replace,
            (void *buffer, int count, MPI_Datatype type, int peer, int tag, int source, int in_tag,
             MPI_Comm communicator, MPI_Status *status),
            (REPLACEMENT))
{
    status = STATUS_OR_OURS(status);
    start(call, HL_EVENT_SEND, true, ITS_ENVELOPE);
    hl_transfer reply = start(call, HL_EVENT_POST, true, count, type, source, in_tag, communicator);
    return completed(call, &reply, status, next(REPLACEMENT));
}

/* MPI 4's forms of those two have one request for both transfers. */
static int exchange_kept(const MPI_Request *request, hl_transfer out, const hl_transfer *in,
                         int result)
{
    out.has_reply = !in->to_nobody;
    return kept(request, in, kept(request, &out, result));
}

#define LATER_EXCHANGE                                                                             \
    out, count, type, peer, tag, in, room, in_type, source, in_tag, communicator, request
MPI_WRAPPER(Isendrecv,
            (const void *out, int count, MPI_Datatype type, int peer, int tag, void *in, int room,
             MPI_Datatype in_type, int source, int in_tag, MPI_Comm communicator,
             MPI_Request *request),
            (LATER_EXCHANGE))
{
    hl_transfer sent = start(call, HL_EVENT_SEND, false, ITS_ENVELOPE);
    hl_transfer reply =
        start(call, HL_EVENT_POST, false, room, in_type, source, in_tag, communicator);
    return exchange_kept(request, sent, &reply, next(LATER_EXCHANGE));
}

#define LATER_REPLACEMENT buffer, count, type, peer, tag, source, in_tag, communicator, request
MPI_WRAPPER(Isendrecv_replace,
            (void *buffer, int count, MPI_Datatype type, int peer, int tag, int source, int in_tag,
             MPI_Comm communicator, MPI_Request *request),
            (LATER_REPLACEMENT))
{
    hl_transfer sent = start(call, HL_EVENT_SEND, false, ITS_ENVELOPE);
    hl_transfer reply =
        start(call, HL_EVENT_POST, false, count, type, source, in_tag, communicator);
    return exchange_kept(request, sent, &reply, next(LATER_REPLACEMENT));
}

static void start_again(const hl_prepared *call, MPI_Request request)
{
    hl_transfer transfer;
    if (hl_transfer_take(request, &transfer)) {
        hl_transfer_start(call, &transfer, false);
        hl_transfer_keep(request, &transfer);
    }
}

/* Open MPI may swap a request whose last message is still on its way for a fresh one. */
static void follow_swap(MPI_Request before, MPI_Request after)
{
    hl_transfer transfer;
    if (after != before && hl_transfer_take(before, &transfer))
        hl_transfer_keep(after, &transfer);
}

MPI_WRAPPER(Start, (MPI_Request * request), (request))
{
    MPI_Request before = *request;
    start_again(call, before);
    int result = next(request);
    follow_swap(before, *request);
    return result;
}

MPI_WRAPPER(Startall, (int count, MPI_Request requests[]), (count, requests))
{
    MPI_Request *before = count > 0 ? REAL(calloc)((size_t)count, sizeof(MPI_Request)) : NULL;
    for (int i = 0; before && i < count; i++)
        start_again(call, before[i] = requests[i]);
    int result = next(count, requests);
    for (int i = 0; before && i < count; i++)
        follow_swap(before[i], requests[i]);
    REAL(free)((void *)before);
    return result;
}

#define WANTED int peer, int tag, MPI_Comm communicator
#define ITS_WANTED peer, tag, communicator

/* The wait for a message that a probe claims is in the probe, so it counts as received there. */
MPI_WRAPPER(Mprobe, (WANTED, MPI_Message *message, MPI_Status *status),
            (ITS_WANTED, message, status))
{
    status = STATUS_OR_OURS(status);
    hl_transfer in = start(call, HL_EVENT_POST, true, 0, NULL, ITS_WANTED);
    return completed(call, &in, status, next(ITS_WANTED, message, status));
}

MPI_WRAPPER(Improbe, (WANTED, int *found, MPI_Message *message, MPI_Status *status),
            (ITS_WANTED, found, message, status))
{
    status = STATUS_OR_OURS(status);
    int result = next(ITS_WANTED, found, message, status);
    if (result != MPI_SUCCESS || !*found)
        return result;
    hl_transfer in = start(call, HL_EVENT_POST, true, 0, NULL, ITS_WANTED);
    return completed(call, &in, status, result);
}
