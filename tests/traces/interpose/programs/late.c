/* For two ranks, of which rank 1 is late for each call. The scene `session` needs MPI 4. */
#include <mpi.h>

#include "scenes.h"

static int rank, out[2] = {5, 5}, in[2];

#define LATE(call) (rank ? usleep(30000) : 0, CHECK((call) == MPI_SUCCESS))

static void collectives(void)
{
    const int counts[] = {1, 1}, places[] = {0, sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Comm ring;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    LATE(MPI_Alltoallw(out, counts, places, types, in, counts, places, types, MPI_COMM_WORLD));
    LATE(MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring));
    CHECK(in[0] == 5 && in[1] == 5);
    MPI_Request request;
    LATE(MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, ring, &request));
    MPI_Waitany(1, &request, &(int){0}, MPI_STATUS_IGNORE);
    CHECK(in[0] == 10);
}

/* MPI_Rget_accumulate has the most arguments, seven of them on the stack. */
static void window(void)
{
    MPI_Win window;
    MPI_Request request;
    int *cell;
    MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&cell, &window);
    *cell = 10 + rank;
    LATE(MPI_Win_fence(MPI_MODE_NOSUCCEED, window));
    MPI_Win_lock(MPI_LOCK_SHARED, !rank, 0, window);
    MPI_Rget_accumulate(out, 1, MPI_INT, in, 1, MPI_INT, !rank, 0, 1, MPI_INT, MPI_SUM, window,
                        &request);
    MPI_Waitany(1, &request, &(int){0}, MPI_STATUS_IGNORE);
    MPI_Win_unlock(!rank, window);
    CHECK(in[0] == 10 + !rank);
    MPI_Win_free(&window);
}

static void file(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    LATE(MPI_File_write_at_all(file, 8L * rank, out, 2, MPI_INT, MPI_STATUS_IGNORE));
    MPI_File_close(&file);
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static void session(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all;
    MPI_Request request;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &all);
    MPI_Comm_rank(all, &rank);
    LATE(MPI_Isendrecv(out, 1, MPI_INT, !rank, 3, in, 2, MPI_INT, !rank, 3, all, &request));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}
#endif

int main(int argc, char **argv)
{
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    SCENE(session);
#endif
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    collectives();
    window();
    file();
    return MPI_Finalize();
}
