/*
 * In each of five rounds, every rank sends 1,024 bytes to the next. Rank 1 first takes 200 ms, so
 * rank 2 loses a second to it. With -DMENDED, no rank is slow.
 */
#include <mpi.h>
#include <unistd.h>

enum {
    ROUNDS = 5,
    BYTES = 1024,
    DELAY_US = 200000,
#ifdef MENDED
    SLOW_RANK = -1,
#else
    SLOW_RANK = 1,
#endif
};

static void pass_on(int next, int previous, int round)
{
    static char out[BYTES], in[BYTES];
    MPI_Request request;
    MPI_Isend(out, BYTES, MPI_CHAR, next, round, MPI_COMM_WORLD, &request); /* the send */
    MPI_Recv(in, BYTES, MPI_CHAR, previous, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int round = 0; round < ROUNDS; round++) {
        if (rank == SLOW_RANK)
            usleep(DELAY_US);
        pass_on((rank + 1) % ranks, (rank + ranks - 1) % ranks, round);
    }
    MPI_Finalize();
    return 0;
}
