/* For three ranks: messages of each kind, in the world and in communicators made from it. */
#include <mpi.h>

#include "scenes.h"

static int rank;
static double data[1000];

static void blocking(void)
{
    if (rank == 0)
        MPI_Send(data, 3, MPI_DOUBLE, 2, 7, MPI_COMM_WORLD); /* the send */
    if (rank == 2)
        MPI_Recv(data, 10, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Send(data, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Each sends twenty to the next rank of a communicator that counts backwards. */
static void requests(void)
{
    MPI_Comm backwards;
    MPI_Request all[40];
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &backwards);
    int own = 2 - rank;
    for (int i = 0; i < 20; i++) {
        MPI_Irecv(data + i, 1, MPI_DOUBLE, (own + 2) % 3, i, backwards, &all[i]);
        MPI_Isend(data + 100, 1, MPI_INT, (own + 1) % 3, i, backwards, &all[20 + i]);
    }
    MPI_Waitall(40, all, MPI_STATUSES_IGNORE);
    MPI_Bcast(data, 5, MPI_DOUBLE, 0, backwards);
    MPI_Comm_free(&backwards);
}

static void persistent(void)
{
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    if (rank == 1)
        MPI_Recv_init(data, 2, MPI_CHAR, 0, 99, copy, &request);
    else
        MPI_Send_init(data, 2, MPI_CHAR, rank ? MPI_PROC_NULL : 1, 99, copy, &request);
    for (int i = 0, which; i < 2; i++) {
        MPI_Start(&request);
        MPI_Waitany(1, &request, &which, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    int sum = rank;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copy);
    CHECK(sum == 3);
}

int main(int argc, char **argv)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_mutex_lock(&lock);
    if (argv[1] && rank == 1)
        pthread_mutex_lock(&lock);
    blocking();
    requests();
    persistent();
    MPI_Finalize();
    return 0;
}
