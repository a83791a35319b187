/* MPI's calls that complete requests. They overwrite the handles, so those are copied first. */
#include <string.h>

#include "traces/interpose/library/mpi_transfers.h"

enum {
    FEW = 16
};

typedef struct completion {
    const hl_prepared *call;
    MPI_Request *handles; /* NULL if there was no memory */
    MPI_Status *statuses; /* the program's, or else ours */
    MPI_Request few_handles[FEW];
    MPI_Status few_statuses[FEW];
    void *memory;
} completion;

/* Returns the statuses to pass on. */
static MPI_Status *prepare(completion *c, const hl_prepared *call, int count,
                           const MPI_Request *requests, MPI_Status *statuses)
{
    size_t room = count > 0 ? (size_t)count : 0;
    MPI_Status *ours = c->few_statuses;
    c->call = call;
    c->handles = memset((void *)c->few_handles, 0, sizeof c->few_handles);
    c->memory = NULL;
    if (room > FEW) {
        ours = c->memory = REAL(malloc)(room * (sizeof(MPI_Status) + sizeof(MPI_Request)));
        c->handles = ours ? (MPI_Request *)(ours + room) : NULL;
    }
    if (c->handles && requests)
        memcpy((void *)c->handles, requests, room * sizeof(MPI_Request));
    return c->statuses = statuses == MPI_STATUSES_IGNORE ? ours : statuses;
}

static void complete(const completion *c, MPI_Request handle, const MPI_Status *status)
{
    hl_transfer transfer = {.has_reply = true};
    while (transfer.has_reply && hl_transfer_take(handle, &transfer)) {
        hl_transfer_complete(c->call, &transfer, status);
        transfer.active = false;
        if (transfer.persistent)
            hl_transfer_keep(handle, &transfer);
    }
}

/* Status i is that of request indices[i], or of request i if there are no indices. */
static int conclude(completion *c, int result, int done, const int *indices)
{
    for (int i = 0; result == MPI_SUCCESS && c->handles && i < done; i++) {
        int index = indices ? indices[i] : i;
        if (index != MPI_UNDEFINED)
            complete(c, c->handles[index], &c->statuses[i]);
    }
    REAL(free)(c->memory);
    return result;
}

/* `done` and `indices` are looked at after the call. */
#define COMPLETER(name, parameters, arguments, how_many, done, indices)                            \
    MPI_WRAPPER(name, (UNWRAP parameters, MPI_Status * statuses), (UNWRAP arguments, statuses))    \
    {                                                                                              \
        completion c;                                                                              \
        statuses = prepare(&c, call, how_many, requests, statuses);                                \
        int result = next(UNWRAP arguments, statuses);                                             \
        return conclude(&c, result, result == MPI_SUCCESS ? (done) : 0, indices);                  \
    }

#define MANY int count, MPI_Request *requests

// clang-format off
COMPLETER(Wait, (MPI_Request *requests), (requests), 1, 1, NULL)
COMPLETER(Test, (MPI_Request *requests, int *flag), (requests, flag), 1, *flag != 0, NULL)
COMPLETER(Waitall, (MANY), (count, requests), count, count, NULL)
COMPLETER(Testall, (MANY, int *flag), (count, requests, flag), count, *flag ? count : 0, NULL)
COMPLETER(Waitany, (MANY, int *which), (count, requests, which), count, 1, which)
COMPLETER(Testany, (MANY, int *which, int *flag), (count, requests, which, flag), count, 1, which)
COMPLETER(Waitsome, (MANY, int *some, int *which), (count, requests, some, which), count, *some, which)
COMPLETER(Testsome, (MANY, int *some, int *which), (count, requests, some, which), count, *some, which)

MPI_WRAPPER(Request_free, (MPI_Request *request), (request))
// clang-format on
{
    hl_transfer forgotten = {.has_reply = true};
    while (request && forgotten.has_reply && hl_transfer_take(*request, &forgotten))
        continue;
    return next(request);
}
