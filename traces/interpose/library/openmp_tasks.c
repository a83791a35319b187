/*
 * OpenMP's tasks, and the waits for them. A thread runs tasks while it is at a barrier or awaits
 * others, which is no waiting. A task's data is libgomp's to lay out, so each task function gets a
 * trampoline of its own, which interrupts the wait.
 */
#include <stdatomic.h>

#include "common/index.h"
#include "traces/events/process.h"
#include "traces/interpose/library/openmp.h"

enum {
    /* Bits of the flags that GCC passes. */
    HAS_DEPENDENCES = 1 << 3,
    NO_GROUP = 1 << 11,
};

// clang-format off
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n)                                                                           \
    EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3)                                    \
    EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define TRAMPOLINES(X)                                                                             \
    SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03)                        \
    SIXTY_FOUR(X, 04) SIXTY_FOUR(X, 05) SIXTY_FOUR(X, 06) SIXTY_FOUR(X, 07)
// clang-format on

static hl_omp_body *_Atomic tasks[01000];

/* Its end may end another thread's wait, and has the task's own line for a stack. */
__attribute__((noinline)) static void run_task(hl_omp_body *function, void *data)
{
    hl_event wait = hl_self.wait;
    bool waiting =
        hl_self.waiting && (wait.type == HL_OBJECT_OMP_BARRIER || wait.type == HL_OBJECT_OMP_TASKS);
    if (waiting)
        hl_note_resume(false);
    function(data);
    hl_event done = LOCK(OMP_TASKS, hl_omp_region, 0);
    uint64_t entry = (uintptr_t)function;
    done.stack = (hl_stack){.frames = &entry, .depth = 1};
    if (hl_omp_region)
        hl_lock_note(NULL, HL_EVENT_SIGNAL, done, 0, 0);
    if (waiting)
        hl_note_wait(CALLER, wait);
}

#define DEFINE_TRAMPOLINE(n)                                                                       \
    static void task_##n(void *data)                                                               \
    {                                                                                              \
        run_task(tasks[n], data);                                                                  \
    }
#define LIST_TRAMPOLINE(n) task_##n,
TRAMPOLINES(DEFINE_TRAMPOLINE)

static hl_omp_body *trampoline_for(hl_omp_body *function)
{
    static hl_omp_body *const trampolines[] = {TRAMPOLINES(LIST_TRAMPOLINE)};
    for (size_t tries = 0; tries < HL_LENGTH(tasks); tries++) {
        size_t i = (hl_hash(0, (uintptr_t)function) + tries) % HL_LENGTH(tasks);
        hl_omp_body *known = tasks[i];
        if ((!known && atomic_compare_exchange_strong(&tasks[i], &known, function)) ||
            known == function)
            return trampolines[i];
    }
    hl_note_blind_spot(HL_BLIND_TASKS);
    return function;
}

#define AWAIT_TASKS(condition, call)                                                               \
    ({                                                                                             \
        bool waits_ = hl_omp_region && (condition);                                                \
        if (waits_)                                                                                \
            hl_note_wait(CALLER, LOCK(OMP_TASKS, hl_omp_region, 0));                               \
        (call);                                                                                    \
        if (waits_)                                                                                \
            hl_note_resume(true);                                                                  \
    })

#define TEN(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j)
#define PARAMETER(name) long name
#define ARGUMENT(name) name
#define TASK_WRAPPER(name, waits)                                                                  \
    WRAPPER void name(hl_omp_body *function, TEN(PARAMETER));                                      \
    void name(hl_omp_body *function, TEN(PARAMETER))                                               \
    {                                                                                              \
        AWAIT_TASKS(waits, GOMP_FOR(function, name)(trampoline_for(function), TEN(ARGUMENT)));     \
    }

/* A task with `if(0)` waits for those that it depends on: `e` is the clause, and `f` the flags. */
TASK_WRAPPER(GOMP_task, !(uint8_t)e && f & HAS_DEPENDENCES)

/* A loop waits for its own tasks: `e` is the flags. */
TASK_WRAPPER(GOMP_taskloop, !(e & NO_GROUP))
TASK_WRAPPER(GOMP_taskloop_ull, !(e & NO_GROUP))

/* Only GOMP_taskwait_depend has a parameter; the others ignore it. */
#define WAIT_WRAPPER(name)                                                                         \
    WRAPPER void name(void *dependences);                                                          \
    void name(void *dependences)                                                                   \
    {                                                                                              \
        AWAIT_TASKS(true, GOMP(name)(dependences));                                                \
    }

WAIT_WRAPPER(GOMP_taskwait)
WAIT_WRAPPER(GOMP_taskwait_depend)
WAIT_WRAPPER(GOMP_taskgroup_end)
