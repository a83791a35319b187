/* Another tool's preloaded layer over MPI, which says what it is given. */
#include <mpi.h>
#include <stdio.h>

int MPI_Win_fence(int assertions, MPI_Win window)
{
    puts("layer: fence");
    return PMPI_Win_fence(assertions, window);
}

int MPI_Win_unlock(int rank, MPI_Win window)
{
    puts("layer: unlock");
    return PMPI_Win_unlock(rank, window);
}

int MPI_Finalize(void)
{
    puts("layer: finalize");
    return PMPI_Finalize();
}
