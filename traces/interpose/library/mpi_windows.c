/*
 * The collective calls on windows and files. Each has the ranks of the communicator that it was
 * made from, and a number of its own.
 */
#include "traces/interpose/library/mpi_transfers.h"

/* Its context is kept under its handle, as that of a transfer that never starts. */
#define OPENER(name, parameters, arguments)                                                        \
    MPI_WRAPPER(name, parameters, arguments)                                                       \
    {                                                                                              \
        hl_transfer_start_collective(call, hl_mpi_context_of(communicator), HL_ANY, 0, true);      \
        int result = next arguments;                                                               \
        if (result == MPI_SUCCESS)                                                                 \
            hl_transfer_keep(*made, &(hl_transfer){.context = hl_mpi_context_like(communicator)}); \
        return result;                                                                             \
    }

static void note_collective(const hl_prepared *call, const void *handle, uint64_t bytes,
                            bool is_last)
{
    hl_transfer kept;
    if (!hl_transfer_take(handle, &kept))
        return;
    if (!is_last)
        hl_transfer_keep(handle, &kept);
    hl_transfer_start_collective(call, kept.context, HL_ANY, bytes, true);
}

#define COLLECTIVE(name, parameters, arguments, bytes)                                             \
    MPI_WRAPPER(name, parameters, arguments)                                                       \
    {                                                                                              \
        note_collective(call, handle, bytes, false);                                               \
        return next arguments;                                                                     \
    }

#define CLOSER(name, type)                                                                         \
    MPI_WRAPPER(name, (type * handle), (handle))                                                   \
    {                                                                                              \
        if (handle)                                                                                \
            note_collective(call, *handle, 0, true);                                               \
        return next(handle);                                                                       \
    }

// clang-format off
#define PLACE MPI_Aint size, int unit, MPI_Info info, MPI_Comm communicator
#define ITS_PLACE size, unit, info, communicator
OPENER(Win_create, (void *base, PLACE, MPI_Win *made), (base, ITS_PLACE, made))
OPENER(Win_allocate, (PLACE, void *base, MPI_Win *made), (ITS_PLACE, base, made))
OPENER(Win_allocate_shared, (PLACE, void *base, MPI_Win *made), (ITS_PLACE, base, made))
OPENER(Win_create_dynamic, (MPI_Info info, MPI_Comm communicator, MPI_Win *made),
       (info, communicator, made))
COLLECTIVE(Win_fence, (int assertions, MPI_Win handle), (assertions, handle), 0)
CLOSER(Win_free, MPI_Win)

#define DATA int count, MPI_Datatype type, MPI_Status *status
#define ACCESSES(verb, buffer_type)                                                                \
    COLLECTIVE(File_##verb##_all, (MPI_File handle, buffer_type buffer, DATA),                     \
               (handle, buffer, count, type, status), hl_mpi_bytes(count, type))                   \
    COLLECTIVE(File_##verb##_ordered, (MPI_File handle, buffer_type buffer, DATA),                 \
               (handle, buffer, count, type, status), hl_mpi_bytes(count, type))                   \
    COLLECTIVE(File_##verb##_at_all, (MPI_File handle, MPI_Offset at, buffer_type buffer, DATA),   \
               (handle, at, buffer, count, type, status), hl_mpi_bytes(count, type))

OPENER(File_open, (MPI_Comm communicator, const char *path, int mode, MPI_Info info, MPI_File *made),
       (communicator, path, mode, info, made))
ACCESSES(read, void *)
ACCESSES(write, const void *)
COLLECTIVE(File_set_view, (MPI_File handle, MPI_Offset at, MPI_Datatype unit, MPI_Datatype layout,
                           const char *encoding, MPI_Info info),
           (handle, at, unit, layout, encoding, info), 0)
COLLECTIVE(File_set_size, (MPI_File handle, MPI_Offset size), (handle, size), 0)
COLLECTIVE(File_preallocate, (MPI_File handle, MPI_Offset size), (handle, size), 0)
COLLECTIVE(File_sync, (MPI_File handle), (handle), 0)
CLOSER(File_close, MPI_File)
// clang-format on
