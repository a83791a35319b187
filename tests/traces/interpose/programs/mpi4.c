/*
 * The MPI 4 calls that late.c uses, made of Open MPI 4's, which lacks them. It is included ahead of
 * late.c for the declarations, and built with -DLIBRARY for the definitions.
 */
#include <mpi.h>

#if OMPI_MAJOR_VERSION < 5
#undef MPI_VERSION
#define MPI_VERSION 4

typedef struct session *MPI_Session;
int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session);
int MPI_Session_finalize(MPI_Session *session);
int MPI_Group_from_session_pset(MPI_Session session, const char *name, MPI_Group *group);
int MPI_Comm_create_from_group(MPI_Group group, const char *tag, MPI_Info info,
                               MPI_Errhandler handler, MPI_Comm *made);
int MPI_Isendrecv(const void *out, int count, MPI_Datatype type, int peer, int tag, void *in,
                  int room, MPI_Datatype in_type, int source, int in_tag, MPI_Comm communicator,
                  MPI_Request *request);

#ifdef LIBRARY
int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session)
{
    (void)info, (void)handler;
    *session = NULL;
    return PMPI_Init(NULL, NULL);
}

int MPI_Session_finalize(MPI_Session *session)
{
    (void)session;
    return PMPI_Finalize();
}

int MPI_Group_from_session_pset(MPI_Session session, const char *name, MPI_Group *group)
{
    (void)session, (void)name;
    return PMPI_Comm_group(MPI_COMM_WORLD, group);
}

int MPI_Comm_create_from_group(MPI_Group group, const char *tag, MPI_Info info,
                               MPI_Errhandler handler, MPI_Comm *made)
{
    (void)tag, (void)info, (void)handler;
    return PMPI_Comm_create(MPI_COMM_WORLD, group, made);
}

/* A small message is sent at once. */
int MPI_Isendrecv(const void *out, int count, MPI_Datatype type, int peer, int tag, void *in,
                  int room, MPI_Datatype in_type, int source, int in_tag, MPI_Comm communicator,
                  MPI_Request *request)
{
    PMPI_Send(out, count, type, peer, tag, communicator);
    return PMPI_Irecv(in, room, in_type, source, in_tag, communicator, request);
}
#endif
#endif
