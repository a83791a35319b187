/* MPI's calls that make communicators. */
#include "traces/interpose/library/mpi_transfers.h"

static int numbered(const MPI_Comm *made, int result)
{
    if (result == MPI_SUCCESS)
        hl_mpi_number_new(*made);
    return result;
}

/* All ranks of the old communicator take part. */
#define MAKER_WRAPPER(name, parameters, arguments)                                                 \
    MPI_WRAPPER(name, (MPI_Comm old, UNWRAP parameters MPI_Comm * made),                           \
                (old, UNWRAP arguments made))                                                      \
    {                                                                                              \
        hl_transfer_start_collective(call, hl_mpi_context_of(old), HL_ANY, 0, true);               \
        return numbered(made, next(old, UNWRAP arguments made));                                   \
    }

/* Only those of a group do. */
#define GROUP_MAKER(source, name, parameters, arguments)                                           \
    MPI_WRAPPER(name, (source old, UNWRAP parameters MPI_Comm * made),                             \
                (old, UNWRAP arguments made))                                                      \
    {                                                                                              \
        return numbered(made, next(old, UNWRAP arguments made));                                   \
    }

// clang-format off
MAKER_WRAPPER(Comm_dup, (), ())
MAKER_WRAPPER(Comm_dup_with_info, (MPI_Info info,), (info,))
MAKER_WRAPPER(Comm_create, (MPI_Group group,), (group,))
GROUP_MAKER(MPI_Comm, Comm_create_group, (MPI_Group group, int tag,), (group, tag,))
MAKER_WRAPPER(Comm_split, (int colour, int key,), (colour, key,))
MAKER_WRAPPER(Comm_split_type, (int type, int key, MPI_Info info,), (type, key, info,))
MAKER_WRAPPER(Cart_create, (int count, const int sizes[], const int periodic[], int reorder,),
              (count, sizes, periodic, reorder,))
MAKER_WRAPPER(Cart_sub, (const int kept[],), (kept,))
MAKER_WRAPPER(Intercomm_create, (int leader, MPI_Comm bridge, int remote_leader, int tag,),
              (leader, bridge, remote_leader, tag,))
MAKER_WRAPPER(Intercomm_merge, (int high,), (high,))
MAKER_WRAPPER(Graph_create, (int nodes, const int ends[], const int edges[], int reorder,),
              (nodes, ends, edges, reorder,))
MAKER_WRAPPER(Dist_graph_create, (int count, const int nodes[], const int degrees[],
                                  const int targets[], const int weights[], MPI_Info info, int reorder,),
              (count, nodes, degrees, targets, weights, info, reorder,))
MAKER_WRAPPER(Dist_graph_create_adjacent,
              (int ins, const int sources[], const int in_weights[], int outs, const int targets[],
               const int weights[], MPI_Info info, int reorder,),
              (ins, sources, in_weights, outs, targets, weights, info, reorder,))
GROUP_MAKER(MPI_Group, Comm_create_from_group, (const char *tag, MPI_Info info, MPI_Errhandler handler,),
            (tag, info, handler,))
GROUP_MAKER(MPI_Group, Intercomm_create_from_groups,
            (int leader, MPI_Group remote, int remote_leader, const char *tag, MPI_Info info,
             MPI_Errhandler handler,),
            (leader, remote, remote_leader, tag, info, handler,))
// clang-format on
