/* MPI's blocking collectives. The time in the others shows in the waits that complete them. */
#include "traces/interpose/library/mpi_calls.h"

/* `share` may use `size`, the number of ranks. */
#define COLLECTIVE(name, parameters, arguments, root_rank, share)                                  \
    MPI_WRAPPER(name, (UNWRAP parameters MPI_Comm communicator), (UNWRAP arguments communicator))  \
    {                                                                                              \
        hl_mpi_context context = hl_mpi_context_of(communicator);                                  \
        int size = context.size;                                                                   \
        hl_message message = {hl_mpi_world_rank(&context, root_rank), 0, context.communicator,     \
                              share};                                                              \
        hl_mpi_note(                                                                               \
            call,                                                                                  \
            (hl_event){.kind = HL_EVENT_COLLECTIVE, .value = (uint64_t)size, .message = message}); \
        return PMPI(name)(UNWRAP arguments communicator);                                          \
    }

static uint64_t sum_of_bytes(int size, const int *counts, MPI_Datatype type)
{
    uint64_t items = 0;
    for (int i = 0; counts && i < size; i++)
        items += (uint64_t)counts[i];
    return items ? items * hl_mpi_bytes(1, type) : 0;
}

// clang-format off
#define OUT const void *out, int count, MPI_Datatype type,
#define IN void *in, int room, MPI_Datatype in_type,
#define OUTS const void *out, const int counts[], const int places[], MPI_Datatype type,
#define INS void *in, const int rooms[], const int in_places[], MPI_Datatype in_type,
#define REDUCTION const void *out, void *in, int count, MPI_Datatype type, MPI_Op op,
#define ITS_OUT out, count, type,
#define ITS_IN in, room, in_type,
#define ITS_OUTS out, counts, places, type,
#define ITS_INS in, rooms, in_places, in_type,
#define ITS_REDUCTION out, in, count, type, op,

/* With MPI_IN_PLACE, the count and type beside it mean nothing. */
#define SENT hl_mpi_bytes(count, type)
#define TAKEN hl_mpi_bytes(room, in_type)
#define UNLESS_IN_PLACE(buffer, bytes, otherwise) ((buffer) == MPI_IN_PLACE ? (otherwise) : (bytes))

COLLECTIVE(Barrier, (), (), HL_ANY, 0)
COLLECTIVE(Bcast, (IN int root,), (ITS_IN root,), root, TAKEN)
COLLECTIVE(Reduce, (REDUCTION int root,), (ITS_REDUCTION root,), root, SENT)
COLLECTIVE(Allreduce, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Scan, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Exscan, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Reduce_scatter_block, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT * (uint64_t)size)
COLLECTIVE(Reduce_scatter,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op,),
           (out, in, counts, type, op,), HL_ANY, sum_of_bytes(size, counts, type))
COLLECTIVE(Gather, (OUT IN int root,), (ITS_OUT ITS_IN root,), root, UNLESS_IN_PLACE(out, SENT, TAKEN))
COLLECTIVE(Gatherv, (OUT INS int root,), (ITS_OUT ITS_INS root,), root, UNLESS_IN_PLACE(out, SENT, 0))
COLLECTIVE(Scatter, (OUT IN int root,), (ITS_OUT ITS_IN root,), root, UNLESS_IN_PLACE(in, TAKEN, SENT))
COLLECTIVE(Scatterv, (OUTS IN int root,), (ITS_OUTS ITS_IN root,), root, UNLESS_IN_PLACE(in, TAKEN, 0))
COLLECTIVE(Allgather, (OUT IN), (ITS_OUT ITS_IN), HL_ANY, UNLESS_IN_PLACE(out, SENT, TAKEN))
COLLECTIVE(Allgatherv, (OUT INS), (ITS_OUT ITS_INS), HL_ANY, UNLESS_IN_PLACE(out, SENT, 0))
COLLECTIVE(Alltoall, (OUT IN), (ITS_OUT ITS_IN), HL_ANY, TAKEN * (uint64_t)size)
COLLECTIVE(Alltoallv, (OUTS INS), (ITS_OUTS ITS_INS), HL_ANY, sum_of_bytes(size, rooms, in_type))
// clang-format on
