/*
 * A process or thread is opened by its first event, since other libraries' constructors and fork
 * handlers may run before ours. The process's state lies in a page that the kernel wipes in a
 * child, so no way of forking lets the child write into its parent's rings.
 */
#include "traces/interpose/library/observe.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "traces/events/process.h"
#include "traces/format/batch.h"
#include "traces/interpose/library/emit.h"

enum {
    PAGE = 4096,
    HANDLES = 1 << 14,
    MAX_PROBES = 64,
    DIRECT_KEYS = 32 /* glibc keeps their values in the thread's descriptor */
};

typedef struct process_state {
    enum {
        PROCESS_NEW,
        PROCESS_OBSERVED,
        PROCESS_ALONE
    } state;
    pid_t id;
    atomic_uint threads;
} process_state;

__thread struct hl_self hl_self;

static process_state unmapped;
static process_state *process = &unmapped;
static bool ever_observed;
static pthread_key_t end_key;

static struct {
    _Atomic pthread_t handle;
    _Atomic uint32_t number;
} handles[HANDLES];

/* Handles are addresses of stacks, which glibc reuses, so old entries need not be removed. */
static size_t slot_of(pthread_t handle, bool taking)
{
    size_t home = (handle * 0x9e3779b97f4a7c15U >> 32) % HANDLES;
    for (size_t i = 0; i < MAX_PROBES; i++) {
        size_t slot = (home + i) % HANDLES;
        pthread_t found = 0;
        if (taking)
            atomic_compare_exchange_strong(&handles[slot].handle, &found, handle);
        if (handles[slot].handle == handle)
            return slot;
    }
    if (taking)
        handles[home].handle = handle;
    return home;
}

void hl_thread_register(pthread_t handle, uint32_t number)
{
    handles[slot_of(handle, true)].number = number;
}

uint32_t hl_thread_number(pthread_t handle)
{
    size_t slot = slot_of(handle, false);
    return handles[slot].handle == handle ? handles[slot].number : 0;
}

static void end_wait(bool succeeded)
{
    if (!hl_self.waiting)
        return;
    hl_self.waiting = false;
    hl_event *wait = &hl_self.wait;
    bool failed = !succeeded && wait->type != HL_OBJECT_OMP_IDLE;
    hl_emit(&(hl_event){.kind = HL_EVENT_RESUME,
                        .type = wait->type,
                        .flags = (uint16_t)(wait->flags | (failed ? HL_EVENT_FAILED : 0)),
                        .object = wait->object});
}

/* Puts itself off to the last round of destructors, as the program's own may take locks. */
static void end_thread(void *round)
{
    if ((uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, (char *)round + 1);
        return;
    }
    int saved_errno;
    hl_self.muted = 0;
    if (hl_enter(&saved_errno)) {
        end_wait(false);
        hl_emit_sample();
        hl_emit(&(hl_event){.kind = HL_EVENT_END});
        hl_emit_close_thread();
        hl_self.open = false;
        hl_leave(saved_errno);
    }
}

/* One that has ended is opened again if it goes on to run the process's exit handlers. */
static void open_thread(uint32_t number, uint32_t creator, bool in_mpi)
{
    hl_self.open = number <= HL_MAX_THREAD && hl_emit_open_thread(number);
    hl_self.unseen = !hl_self.open;
    if (hl_self.unseen)
        hl_emit_blind_spot(HL_BLIND_THREADS);
    if (hl_self.unseen || hl_self.number)
        return;
    hl_self.number = number;
    hl_thread_register(pthread_self(), number);
    pthread_setspecific(end_key, (void *)1);
    hl_emit(&(hl_event){.kind = HL_EVENT_START,
                        .flags = in_mpi ? HL_EVENT_RUNTIME : 0,
                        .object = creator,
                        .value = (uint64_t)gettid()});
    hl_emit_sample();
}

/*
 * The C library that dlmopen loads numbers its keys from 0 too, and keeps their values in the same
 * place. So this takes the last key whose value needs no allocation, out of a plug-in's way.
 */
static bool create_end_key(void)
{
    pthread_key_t passed[DIRECT_KEYS];
    size_t count = 0;
    int error;
    while (!(error = pthread_key_create(&end_key, end_thread)) && end_key < DIRECT_KEYS - 1)
        passed[count++] = end_key;
    while (count)
        pthread_key_delete(passed[--count]);
    return !error;
}

static bool map_process_state(void)
{
    void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED || madvise(page, PAGE, MADV_WIPEONFORK) != 0 || !create_end_key())
        return false;
    process = page;
    hl_unwind_start();
    return true;
}

/* The process has one thread: pthread_create comes here before it makes a second. */
static void open_process(void)
{
    bool forked = process != &unmapped;
    hl_self = (struct hl_self){.muted = hl_self.muted, .in_mpi = hl_self.in_mpi};
    bool observed = (forked || map_process_state()) && hl_emit_open_process(forked);
    process->state = observed ? PROCESS_OBSERVED : PROCESS_ALONE;
    process->id = getpid();
    ever_observed |= observed;
}

static bool open_as_needed(void)
{
    /* The environment is not there yet while the loader relocates. */
    if (process->state == PROCESS_ALONE || (process == &unmapped && !environ))
        return false;
    hl_self.muted++;
    if (process->state == PROCESS_NEW)
        open_process();
    if (process->state == PROCESS_OBSERVED && !hl_self.unseen)
        open_thread(hl_self.number ? hl_self.number : ++process->threads, 0, false);
    hl_self.muted--;
    return hl_self.open;
}

bool hl_enter(int *saved_errno)
{
    if (hl_self.muted)
        return false;
    *saved_errno = errno;
    if ((process->state != PROCESS_OBSERVED || !hl_self.open) && !open_as_needed()) {
        errno = *saved_errno;
        return false;
    }
    if (hl_self.emitting) {
        hl_emit_blind_spot(HL_BLIND_HANDLERS);
        return false;
    }
    hl_self.emitting = true;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

void hl_leave(int saved_errno)
{
    atomic_signal_fence(memory_order_seq_cst);
    hl_self.emitting = false;
    errno = saved_errno;
}

static hl_stack take_stack(hl_caller caller, uint64_t *frames, uint32_t room)
{
    return (hl_stack){.frames = frames, .depth = hl_unwind(caller, frames, room)};
}

void hl_prepare(hl_prepared *prepared, hl_caller caller, hl_event event)
{
    int saved_errno;
    prepared->event = event;
    if (hl_enter(&saved_errno)) {
        prepared->event.stack = take_stack(caller, prepared->frames, HL_SHORT_STACK);
        hl_leave(saved_errno);
    }
}

/* The C library uses the heap within a join, and MPI's events lie within their call. */
static bool can_happen_in_wait(const hl_event *event)
{
    return event->kind >= HL_EVENT_ALLOCATE;
}

void hl_note(hl_caller caller, const hl_event *event)
{
    int saved_errno;
    bool ended = hl_self.number && !hl_self.open;
    if ((ended && event->kind == HL_EVENT_FREE) || !hl_enter(&saved_errno))
        return; /* glibc frees a thread's own buffers after its end */
    if (!can_happen_in_wait(event))
        end_wait(false);
    uint64_t frames[HL_SHORT_STACK];
    hl_event placed = *event;
    if (caller)
        placed.stack = take_stack(caller, frames, HL_SHORT_STACK);
    hl_emit(&placed);
    hl_leave(saved_errno);
}

void hl_note_wait(hl_caller caller, hl_event event)
{
    int saved_errno;
    if (!hl_enter(&saved_errno))
        return;
    end_wait(false);
    event.kind = HL_EVENT_WAIT;
    hl_self.wait = event;
    hl_self.waiting = true;
    uint64_t frames[HL_MAX_STACK];
    if (caller)
        event.stack = take_stack(caller, frames, HL_MAX_STACK);
    hl_emit(&event);
    hl_leave(saved_errno);
}

void hl_note_resume(bool succeeded)
{
    int saved_errno;
    if (hl_enter(&saved_errno)) {
        end_wait(succeeded);
        hl_leave(saved_errno);
    }
}

void hl_note_blind_spot(uint32_t bit)
{
    int saved_errno;
    if (hl_enter(&saved_errno)) {
        hl_emit_blind_spot(bit);
        hl_leave(saved_errno);
    }
}

void hl_note_function(uintptr_t address)
{
    int saved_errno;
    if (hl_enter(&saved_errno)) {
        hl_unwind_note_object(address);
        hl_leave(saved_errno);
    }
}

uint32_t hl_thread_reserve(void)
{
    int saved_errno;
    unsigned muted = hl_self.muted;
    hl_self.muted = 0;
    if (hl_enter(&saved_errno))
        hl_leave(saved_errno);
    hl_self.muted = muted;
    return process->state == PROCESS_OBSERVED ? ++process->threads : 0;
}

void hl_thread_begin(uint32_t number, uint32_t creator, bool in_mpi)
{
    int saved_errno = errno;
    hl_self.muted++;
    if (!hl_self.number) /* or else a signal handler has run first */
        open_thread(number, creator, in_mpi);
    hl_self.in_mpi = in_mpi;
    hl_self.muted -= !in_mpi;
    errno = saved_errno;
}

bool hl_process_is_observed(void)
{
    return ever_observed;
}

void hl_note_exit(int status)
{
    int saved_errno;
    if (process->state != PROCESS_OBSERVED || process->id != getpid())
        return;
    if (hl_enter(&saved_errno)) {
        hl_emit_sample();
        hl_leave(saved_errno);
    }
    hl_emit_exit(status);
}
