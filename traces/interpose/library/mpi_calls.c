/*
 * MPI's start and end, and its communicators. Every member works out the same number for one, with
 * no messages, from who its members are and how many such they have made before.
 */
#include "traces/interpose/library/mpi_calls.h"

#include "common/index.h"
#include "traces/events/process.h"
#include "traces/interpose/library/emit.h"

struct hl_mpi_group {
    struct hl_mpi_group *next;
    uint64_t hash, made;
    int size, world_ranks[];
};

/* Open MPI's constants are addresses of its variables, which a program may have its own copy of. */
static struct {
    MPI_Comm world, no_communicator;
    MPI_Datatype byte, no_type;
    MPI_Group everyone;
    int rank, size, key;
    _Atomic unsigned users; /* MPI_Init and the sessions that have not ended yet */
} mpi;

static hl_mpi_group *groups;
static pthread_mutex_t groups_lock = PTHREAD_MUTEX_INITIALIZER;

bool hl_mpi_has_started(void)
{
    return mpi.users > 0;
}

void hl_mpi_begin(hl_prepared *call, hl_caller caller, const char *name)
{
    hl_prepare(call, caller, (hl_event){0});
    hl_note_wait(caller, (hl_event){.type = HL_OBJECT_MPI, .text = name});
    hl_self.muted++;
    hl_self.in_mpi = true;
}

void hl_mpi_note(const hl_prepared *call, hl_event event)
{
    event.stack = call->event.stack;
    hl_self.muted--;
    hl_note(NULL, &event);
    hl_self.muted++;
}

int hl_mpi_end(int result)
{
    hl_self.in_mpi = false;
    hl_self.muted--;
    hl_note_resume(result == MPI_SUCCESS);
    return result;
}

static void *constant(const char *name)
{
    void *found = dlsym(RTLD_DEFAULT, name);
    return found ? found : hl_real_find(name);
}

static int never_copy(MPI_Comm old, int key, void *extra, void *value, void *copy, int *copied)
{
    (void)old, (void)key, (void)extra, (void)value, (void)copy;
    *copied = false;
    return MPI_SUCCESS;
}

static int forget_context(MPI_Comm communicator, int key, void *context, void *extra)
{
    (void)communicator, (void)key, (void)extra;
    REAL(free)(context);
    return MPI_SUCCESS;
}

/* A program that has only sessions has no MPI_COMM_WORLD, but the same ranks. */
static bool join_world(const MPI_Session *session)
{
    mpi.world = constant("ompi_mpi_comm_world");
    if (!mpi.world)
        return false;
    mpi.no_communicator = constant("ompi_mpi_comm_null");
    mpi.byte = constant("ompi_mpi_byte");
    mpi.no_type = constant("ompi_mpi_datatype_null");
    if (session)
        PMPI(Group_from_session_pset)(*session, "mpi://WORLD", &mpi.everyone);
    else
        PMPI(Comm_group)(mpi.world, &mpi.everyone);
    PMPI(Group_rank)(mpi.everyone, &mpi.rank);
    PMPI(Group_size)(mpi.everyone, &mpi.size);
    PMPI(Comm_create_keyval)(never_copy, forget_context, &mpi.key, NULL);
    return true;
}

static int started(int result, const MPI_Session *session)
{
    if (result != MPI_SUCCESS)
        return result;
    REAL(pthread_mutex_lock)(&groups_lock);
    bool understood = mpi.users || join_world(session);
    mpi.users += understood;
    REAL(pthread_mutex_unlock)(&groups_lock);
    int saved_errno;
    hl_self.muted--;
    if (!understood || hl_mpi_has_unknown_calls())
        hl_note_blind_spot(HL_BLIND_MPI);
    if (understood && hl_enter(&saved_errno)) {
        hl_emit_rank((uint32_t)mpi.rank, (uint32_t)mpi.size);
        hl_leave(saved_errno);
    }
    hl_self.muted++;
    return result;
}

static void leave_world(void)
{
    REAL(pthread_mutex_lock)(&groups_lock);
    if (--mpi.users == 0)
        PMPI(Group_free)(&mpi.everyone);
    REAL(pthread_mutex_unlock)(&groups_lock);
}

// clang-format off
MPI_WRAPPER_IF(true, Init, (int *argc, char ***argv), (argc, argv))
{
    return started(next(argc, argv), NULL);
}

MPI_WRAPPER_IF(true, Init_thread, (int *argc, char ***argv, int wanted, int *given),
               (argc, argv, wanted, given))
{
    return started(next(argc, argv, wanted, given), NULL);
}

MPI_WRAPPER_IF(true, Session_init, (MPI_Info info, MPI_Errhandler handler, MPI_Session *session),
               (info, handler, session))
{
    return started(next(info, handler, session), session);
}

MPI_WRAPPER(Session_finalize, (MPI_Session *session), (session))
{
    leave_world();
    return next(session);
}
// clang-format on

static int finalize(hl_caller caller, int (*next)(void))
{
    hl_prepared call;
    if (hl_self.muted)
        return next();
    hl_mpi_begin(&call, caller, "MPI_Finalize");
    if (hl_mpi_has_started())
        leave_world();
    return hl_mpi_end(next());
}

WRAPPER int MPI_Finalize(void)
{
    return finalize(CALLER, REAL_LATE(MPI_Finalize, "MPI_Finalize", "PMPI_Finalize"));
}

WRAPPER int PMPI_Finalize(void)
{
    return finalize(CALLER, PMPI(Finalize));
}

/* NULL when memory runs out. */
static hl_mpi_group *list_members(MPI_Comm communicator, bool remote)
{
    MPI_Group handle;
    int size = 0;
    (remote ? PMPI(Comm_remote_group) : PMPI(Comm_group))(communicator, &handle);
    PMPI(Group_size)(handle, &size);
    hl_mpi_group *group = REAL(calloc)(1, sizeof *group + (size_t)size * sizeof(int));
    for (int i = 0; group && i < size; i++) {
        PMPI(Group_translate_ranks)(handle, 1, &i, mpi.everyone, &group->world_ranks[i]);
        group->hash = hl_hash(group->hash, (uint64_t)group->world_ranks[i] + 1);
        group->size++;
    }
    PMPI(Group_free)(&handle);
    return group;
}

/* One whose making was not seen shares its number with all such that have the same members. */
static hl_mpi_context number_group(hl_mpi_group *fresh, bool just_made)
{
    REAL(pthread_mutex_lock)(&groups_lock);
    hl_mpi_group *group = groups;
    while (group && group->hash != fresh->hash)
        group = group->next;
    if (!group) {
        fresh->next = groups;
        group = groups = fresh;
    }
    uint64_t ordinal = just_made ? ++group->made : 0;
    REAL(pthread_mutex_unlock)(&groups_lock);
    if (group != fresh)
        REAL(free)(fresh);
    /* 48 bits, which JSON's numbers hold exactly. */
    return (hl_mpi_context){hl_hash(group->hash, ordinal) >> 16 | 1, group, group->size};
}

static hl_mpi_context describe(MPI_Comm communicator, bool just_made)
{
    int has_two_sides = false;
    PMPI(Comm_test_inter)(communicator, &has_two_sides);
    hl_mpi_group *peers = list_members(communicator, has_two_sides);
    hl_mpi_group *own = has_two_sides ? list_members(communicator, false) : NULL;
    hl_mpi_context *kept = peers ? REAL(malloc)(sizeof *kept) : NULL;
    hl_mpi_context context = {0};
    if (kept) {
        peers->hash += own ? own->hash : 0;
        context = *kept = number_group(peers, just_made);
        PMPI(Comm_set_attr)(communicator, mpi.key, kept);
    } else {
        REAL(free)(peers);
    }
    REAL(free)(own);
    return context;
}

hl_mpi_context hl_mpi_context_of(MPI_Comm communicator)
{
    if (communicator == mpi.world || !communicator || communicator == mpi.no_communicator)
        return (hl_mpi_context){.size = mpi.size};
    const hl_mpi_context *context = NULL;
    int found = false;
    PMPI(Comm_get_attr)(communicator, mpi.key, (void *)&context, &found);
    return found ? *context : describe(communicator, false);
}

void hl_mpi_number_new(MPI_Comm communicator)
{
    if (communicator != mpi.no_communicator)
        describe(communicator, true);
}

hl_mpi_context hl_mpi_context_like(MPI_Comm communicator)
{
    hl_mpi_group *members = list_members(communicator, false);
    return members ? number_group(members, true) : (hl_mpi_context){0};
}

int32_t hl_mpi_world_rank(const hl_mpi_context *context, int rank)
{
    if (rank < 0 || rank >= context->size)
        return HL_ANY;
    int world_rank = context->group ? context->group->world_ranks[rank] : rank;
    return world_rank < 0 ? HL_ANY : world_rank;
}

uint64_t hl_mpi_bytes(int count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0 && type && type != mpi.no_type)
        PMPI(Type_size_x)(type, &size);
    return (uint64_t)count * (uint64_t)size;
}

uint64_t hl_mpi_bytes_received(const MPI_Status *status)
{
    MPI_Count bytes = 0;
    PMPI(Get_elements_x)(status, mpi.byte, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
}
