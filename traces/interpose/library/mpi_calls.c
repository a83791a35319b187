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
    int size, key;
    bool started;
} mpi;

static hl_mpi_group *groups;
static pthread_mutex_t groups_lock = PTHREAD_MUTEX_INITIALIZER;

bool hl_mpi_is_observed(void)
{
    return mpi.started && !hl_self.muted;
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

static int finish_starting(int result)
{
    int rank = 0;
    mpi.world = result == MPI_SUCCESS ? constant("ompi_mpi_comm_world") : NULL;
    if (mpi.world) {
        mpi.no_communicator = constant("ompi_mpi_comm_null");
        mpi.byte = constant("ompi_mpi_byte");
        mpi.no_type = constant("ompi_mpi_datatype_null");
        PMPI(Comm_rank)(mpi.world, &rank);
        PMPI(Comm_size)(mpi.world, &mpi.size);
        PMPI(Comm_group)(mpi.world, &mpi.everyone);
        PMPI(Comm_create_keyval)(never_copy, forget_context, &mpi.key, NULL);
        mpi.started = true;
    }
    hl_mpi_end(result);
    int saved_errno;
    if (!mpi.started) {
        hl_note_blind_spot(HL_BLIND_MPI);
    } else if (hl_enter(&saved_errno)) {
        hl_emit_rank((uint32_t)rank, (uint32_t)mpi.size);
        hl_leave(saved_errno);
    }
    return result;
}

#define INIT_WRAPPER(name, parameters, arguments)                                                  \
    WRAPPER int MPI_##name parameters                                                              \
    {                                                                                              \
        hl_prepared call;                                                                          \
        if (hl_self.muted)                                                                         \
            return PMPI(name) arguments;                                                           \
        hl_mpi_begin(&call, CALLER, "MPI_" #name);                                                 \
        return finish_starting(PMPI(name) arguments);                                              \
    }                                                                                              \
    WRAPPER int PMPI_##name parameters __attribute__((alias("MPI_" #name)));

INIT_WRAPPER(Init, (int *argc, char ***argv), (argc, argv))
INIT_WRAPPER(Init_thread, (int *argc, char ***argv, int wanted, int *given),
             (argc, argv, wanted, given))

WRAPPER int MPI_Finalize(void)
{
    hl_prepared call;
    if (!hl_mpi_is_observed())
        return PMPI(Finalize)();
    hl_mpi_begin(&call, CALLER, "MPI_Finalize");
    PMPI(Group_free)(&mpi.everyone);
    mpi.started = false;
    return hl_mpi_end(PMPI(Finalize)());
}

WRAPPER int PMPI_Finalize(void) __attribute__((alias("MPI_Finalize")));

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

#define MAKER_WRAPPER(name, parameters, arguments)                                                 \
    MPI_WRAPPER(name, (MPI_Comm old, UNWRAP parameters MPI_Comm * made),                           \
                (old, UNWRAP arguments made))                                                      \
    {                                                                                              \
        int result = PMPI(name)(old, UNWRAP arguments made);                                       \
        if (result == MPI_SUCCESS && *made != mpi.no_communicator)                                 \
            describe(*made, true);                                                                 \
        return result;                                                                             \
    }

// clang-format off
MAKER_WRAPPER(Comm_dup, (), ())
MAKER_WRAPPER(Comm_dup_with_info, (MPI_Info info,), (info,))
MAKER_WRAPPER(Comm_create, (MPI_Group group,), (group,))
MAKER_WRAPPER(Comm_create_group, (MPI_Group group, int tag,), (group, tag,))
MAKER_WRAPPER(Comm_split, (int colour, int key,), (colour, key,))
MAKER_WRAPPER(Comm_split_type, (int type, int key, MPI_Info info,), (type, key, info,))
MAKER_WRAPPER(Cart_create, (int count, const int sizes[], const int periodic[], int reorder,),
              (count, sizes, periodic, reorder,))
MAKER_WRAPPER(Cart_sub, (const int kept[],), (kept,))
MAKER_WRAPPER(Intercomm_create, (int leader, MPI_Comm bridge, int remote_leader, int tag,),
              (leader, bridge, remote_leader, tag,))
MAKER_WRAPPER(Intercomm_merge, (int high,), (high,))
// clang-format on
