/* MPI's collectives, each with the form that returns a request. */
#include "traces/interpose/library/mpi_transfers.h"

/* `share` may use `size`, the number of ranks. */
#define COLLECTIVE(name, immediate, parameters, arguments, root_rank, share)                       \
    MPI_WRAPPER(name, (UNWRAP parameters MPI_Comm communicator), (UNWRAP arguments communicator))  \
    {                                                                                              \
        hl_mpi_context context = hl_mpi_context_of(communicator);                                  \
        __attribute__((unused)) int size = context.size;                                           \
        hl_transfer_start_collective(call, context, root_rank, share, true);                       \
        return next(UNWRAP arguments communicator);                                                \
    }                                                                                              \
    MPI_WRAPPER(immediate, (UNWRAP parameters MPI_Comm communicator, MPI_Request * request),       \
                (UNWRAP arguments communicator, request))                                          \
    {                                                                                              \
        hl_mpi_context context = hl_mpi_context_of(communicator);                                  \
        __attribute__((unused)) int size = context.size;                                           \
        hl_transfer transfer =                                                                     \
            hl_transfer_start_collective(call, context, root_rank, share, false);                  \
        int result = next(UNWRAP arguments communicator, request);                                 \
        if (result == MPI_SUCCESS)                                                                 \
            hl_transfer_keep(*request, &transfer);                                                 \
        return result;                                                                             \
    }

static uint64_t sum_of_bytes(int size, const int *counts, MPI_Datatype type)
{
    uint64_t items = 0;
    for (int i = 0; counts && i < size; i++)
        items += (uint64_t)counts[i];
    return items ? items * hl_mpi_bytes(1, type) : 0;
}

static uint64_t sum_of_mixed_bytes(int size, const int *counts, const MPI_Datatype *types)
{
    uint64_t bytes = 0;
    for (int i = 0; counts && types && i < size; i++)
        bytes += hl_mpi_bytes(counts[i], types[i]);
    return bytes;
}

/* How many neighbours this rank receives from. */
static int sources_in(MPI_Comm communicator)
{
    int topology = MPI_UNDEFINED, count = 0, rank, unused;
    PMPI(Topo_test)(communicator, &topology);
    PMPI(Comm_rank)(communicator, &rank);
    if (topology == MPI_CART)
        PMPI(Cartdim_get)(communicator, &count);
    else if (topology == MPI_GRAPH)
        PMPI(Graph_neighbors_count)(communicator, rank, &count);
    else if (topology == MPI_DIST_GRAPH)
        PMPI(Dist_graph_neighbors_count)(communicator, &count, &unused, &unused);
    return topology == MPI_CART ? 2 * count : count;
}

// clang-format off
#define OUT const void *out, int count, MPI_Datatype type,
#define IN void *in, int room, MPI_Datatype in_type,
#define OUTS const void *out, const int counts[], const int places[], MPI_Datatype type,
#define INS void *in, const int rooms[], const int in_places[], MPI_Datatype in_type,
#define REDUCTION const void *out, void *in, int count, MPI_Datatype type, MPI_Op op,
#define MIXED(place_type)                                                                          \
    const void *out, const int counts[], const place_type places[], const MPI_Datatype types[],    \
    void *in, const int rooms[], const place_type in_places[], const MPI_Datatype in_types[],
#define ITS_MIXED out, counts, places, types, in, rooms, in_places, in_types,
#define ITS_OUT out, count, type,
#define ITS_IN in, room, in_type,
#define ITS_OUTS out, counts, places, type,
#define ITS_INS in, rooms, in_places, in_type,
#define ITS_REDUCTION out, in, count, type, op,

/* With MPI_IN_PLACE, the count and type beside it mean nothing. */
#define SENT hl_mpi_bytes(count, type)
#define TAKEN hl_mpi_bytes(room, in_type)
#define UNLESS_IN_PLACE(buffer, bytes, otherwise) ((buffer) == MPI_IN_PLACE ? (otherwise) : (bytes))

COLLECTIVE(Barrier, Ibarrier, (), (), HL_ANY, 0)
COLLECTIVE(Bcast, Ibcast, (IN int root,), (ITS_IN root,), root, TAKEN)
COLLECTIVE(Reduce, Ireduce, (REDUCTION int root,), (ITS_REDUCTION root,), root, SENT)
COLLECTIVE(Allreduce, Iallreduce, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Scan, Iscan, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Exscan, Iexscan, (REDUCTION), (ITS_REDUCTION), HL_ANY, SENT)
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION), (ITS_REDUCTION),
           HL_ANY, SENT * (uint64_t)size)
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op,),
           (out, in, counts, type, op,), HL_ANY, sum_of_bytes(size, counts, type))
COLLECTIVE(Gather, Igather, (OUT IN int root,), (ITS_OUT ITS_IN root,), root,
           UNLESS_IN_PLACE(out, SENT, TAKEN))
COLLECTIVE(Gatherv, Igatherv, (OUT INS int root,), (ITS_OUT ITS_INS root,), root,
           UNLESS_IN_PLACE(out, SENT, 0))
COLLECTIVE(Scatter, Iscatter, (OUT IN int root,), (ITS_OUT ITS_IN root,), root,
           UNLESS_IN_PLACE(in, TAKEN, SENT))
COLLECTIVE(Scatterv, Iscatterv, (OUTS IN int root,), (ITS_OUTS ITS_IN root,), root,
           UNLESS_IN_PLACE(in, TAKEN, 0))
COLLECTIVE(Allgather, Iallgather, (OUT IN), (ITS_OUT ITS_IN), HL_ANY,
           UNLESS_IN_PLACE(out, SENT, TAKEN))
COLLECTIVE(Allgatherv, Iallgatherv, (OUT INS), (ITS_OUT ITS_INS), HL_ANY,
           UNLESS_IN_PLACE(out, SENT, 0))
COLLECTIVE(Alltoall, Ialltoall, (OUT IN), (ITS_OUT ITS_IN), HL_ANY, TAKEN * (uint64_t)size)
COLLECTIVE(Alltoallv, Ialltoallv, (OUTS INS), (ITS_OUTS ITS_INS), HL_ANY,
           sum_of_bytes(size, rooms, in_type))
COLLECTIVE(Alltoallw, Ialltoallw, (MIXED(int)), (ITS_MIXED), HL_ANY,
           sum_of_mixed_bytes(size, rooms, in_types))

#define SOURCES sources_in(communicator)
COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (OUT IN), (ITS_OUT ITS_IN), HL_ANY, SENT)
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (OUT INS), (ITS_OUT ITS_INS), HL_ANY, SENT)
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (OUT IN), (ITS_OUT ITS_IN), HL_ANY,
           TAKEN * (uint64_t)SOURCES)
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (OUTS INS), (ITS_OUTS ITS_INS), HL_ANY,
           sum_of_bytes(SOURCES, rooms, in_type))
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, (MIXED(MPI_Aint)), (ITS_MIXED), HL_ANY,
           sum_of_mixed_bytes(SOURCES, rooms, in_types))
// clang-format on
