/* Making, naming and joining threads. */
#include <stdarg.h>

#include "traces/events/process.h"
#include "traces/interpose/library/locks.h"

typedef struct start {
    void *(*function)(void *);
    thrd_start_t c11_function; /* if `function` is NULL */
    void *argument;
    uint32_t number, creator;
    bool in_mpi;
} start;

/*
 * Called by name, so that `record --sync` takes them for the library's work and not the program's.
 */
void *__libc_malloc(size_t size);
void __libc_free(void *block);

static start begin_thread(void *copy)
{
    start own = *(start *)copy;
    hl_thread_begin(own.number, own.creator, own.in_mpi);
    __libc_free(copy);
    return own;
}

static void *run_thread(void *copy)
{
    start own = begin_thread(copy);
    return own.function(own.argument);
}

static int run_c11_thread(void *copy)
{
    start own = begin_thread(copy);
    return own.c11_function(own.argument);
}

/* NULL if the thread is to be made as the program asked, and found when it first does something. */
static start *announce(hl_caller caller, start *plan)
{
    /* An allocator that makes a thread is in no state to be called. */
    plan->number = hl_self.muted && !hl_self.in_mpi ? 0 : hl_thread_reserve();
    if (!plan->number)
        return NULL;
    plan->creator = hl_self.number;
    plan->in_mpi = hl_self.in_mpi;
    uintptr_t function = plan->function ? (uintptr_t)plan->function : (uintptr_t)plan->c11_function;
    hl_note_function(function);
    hl_note(caller,
            &(hl_event){.kind = HL_EVENT_CREATE, .object = plan->number, .value = function});
    start *copy = __libc_malloc(sizeof *copy);
    if (copy)
        *copy = *plan;
    hl_self.creating = copy != NULL;
    return copy;
}

/* The thread registers itself too, but its creator may join it before it has run. */
static int conclude(int error, const pthread_t *handle, const start *plan, start *copy)
{
    hl_self.creating = false;
    if (!error && handle)
        hl_thread_register(*handle, plan->number);
    else if (error)
        __libc_free(copy);
    return error;
}

/* Such a thread may already have freed the place of its handle. */
static bool is_detached(const pthread_attr_t *attributes)
{
    int state;
    return attributes && pthread_attr_getdetachstate(attributes, &state) == 0 &&
           state == PTHREAD_CREATE_DETACHED;
}

WRAPPER int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument)
{
    start plan = {.function = function, .argument = argument};
    start *copy = announce(CALLER, &plan);
    if (!copy)
        return REAL(pthread_create)(handle, attributes, function, argument);
    const pthread_t *lasting = is_detached(attributes) ? NULL : handle;
    return conclude(REAL(pthread_create)(handle, attributes, run_thread, copy), lasting, &plan,
                    copy);
}

WRAPPER int thrd_create(thrd_t *handle, thrd_start_t function, void *argument)
{
    start plan = {.c11_function = function, .argument = argument};
    start *copy = announce(CALLER, &plan);
    if (!copy)
        return REAL(thrd_create)(handle, function, argument);
    return conclude(REAL(thrd_create)(handle, run_c11_thread, copy), handle, &plan, copy);
}

#define JOIN(handle, flags, call)                                                                  \
    ({                                                                                             \
        hl_note_wait(CALLER, LOCK(THREAD, hl_thread_number(handle), flags));                       \
        int error_ = (call);                                                                       \
        hl_note_resume(!error_);                                                                   \
        error_;                                                                                    \
    })

WRAPPER int pthread_join(pthread_t handle, void **result)
{
    return JOIN(handle, 0, REAL(pthread_join)(handle, result));
}

WRAPPER int pthread_tryjoin_np(pthread_t handle, void **result)
{
    return JOIN(handle, HL_EVENT_TRY, REAL(pthread_tryjoin_np)(handle, result));
}

WRAPPER int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *until)
{
    return JOIN(handle, HL_EVENT_TIMED, REAL(pthread_timedjoin_np)(handle, result, until));
}

WRAPPER int pthread_clockjoin_np(pthread_t handle, void **result, clockid_t clock,
                                 const struct timespec *until)
{
    return JOIN(handle, HL_EVENT_TIMED, REAL(pthread_clockjoin_np)(handle, result, clock, until));
}

WRAPPER int thrd_join(thrd_t handle, int *result)
{
    void *returned;
    int error = JOIN(handle, 0, REAL(pthread_join)(handle, &returned));
    if (!error && result)
        *result = (int)(uintptr_t)returned;
    return hl_c11_result(error);
}

static void note_name(hl_caller caller, pthread_t handle, const char *name)
{
    hl_prepared naming;
    hl_prepare(&naming, caller, (hl_event){.kind = HL_EVENT_NAME, .text = name});
    naming.event.object = hl_thread_number(handle);
    if (naming.event.object)
        hl_note_prepared(&naming);
}

WRAPPER int pthread_setname_np(pthread_t handle, const char *name)
{
    int error = REAL(pthread_setname_np)(handle, name);
    if (!error)
        note_name(CALLER, handle, name);
    return error;
}

WRAPPER int prctl(int option, ...)
{
    unsigned long a[4];
    va_list rest;
    va_start(rest, option);
    for (size_t i = 0; i < 4; i++)
        a[i] = va_arg(rest, unsigned long);
    va_end(rest);
    int result = REAL(prctl)(option, a[0], a[1], a[2], a[3]);
    char name[16];
    if (option == PR_SET_NAME && result == 0 && REAL(prctl)(PR_GET_NAME, name) == 0)
        note_name(CALLER, pthread_self(), name);
    return result;
}

WRAPPER int clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
{
    va_list rest;
    va_start(rest, argument);
    pid_t *parents_copy = va_arg(rest, pid_t *);
    void *storage = va_arg(rest, void *);
    pid_t *childs_copy = va_arg(rest, pid_t *);
    va_end(rest);
    if (flags & CLONE_VM && !(flags & CLONE_VFORK))
        hl_note_blind_spot(HL_BLIND_THREADS);
    return REAL(clone)(function, stack, flags, argument, parents_copy, storage, childs_copy);
}
