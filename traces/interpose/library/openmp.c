/*
 * The entry points of libgomp that GCC's code calls. A region's function is run through ours, which
 * so learns when each thread of the team starts and finishes its share.
 */
#include <stdatomic.h>

#include "traces/events/process.h"
#include "traces/interpose/library/locks.h"

typedef void body(void *);
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_cancellation(void);

#define GOMP(name) REAL_LATE(name, #name, NULL)

typedef struct region {
    void *reductions; /* libgomp expects these at the start of the data, if there are any */
    body *function;
    void *data;
    uint64_t number;
    hl_prepared site;
} region;

static _Atomic uint64_t regions;
static __thread uint64_t current_region;

/* Those that can be cancelled give a bool, which is passed on as it comes. */
#define BARRIER_WRAPPER(name)                                                                      \
    WRAPPER long name(void);                                                                       \
    long name(void)                                                                                \
    {                                                                                              \
        if (!current_region)                                                                       \
            return GOMP(name)();                                                                   \
        hl_note_wait(CALLER, LOCK(OMP_BARRIER, current_region, 0));                                \
        long result = GOMP(name)();                                                                \
        hl_note_resume(true);                                                                      \
        return result;                                                                             \
    }

BARRIER_WRAPPER(GOMP_barrier)
BARRIER_WRAPPER(GOMP_barrier_cancel)
BARRIER_WRAPPER(GOMP_loop_end)
BARRIER_WRAPPER(GOMP_loop_end_cancel)
BARRIER_WRAPPER(GOMP_sections_end)
BARRIER_WRAPPER(GOMP_sections_end_cancel)

/* `single copyprivate`: all wait at the start for the one that gets NULL to reach the end. */
WRAPPER void *GOMP_single_copy_start(void);
void *GOMP_single_copy_start(void)
{
    if (!current_region)
        return GOMP(GOMP_single_copy_start)();
    hl_note_wait(CALLER, LOCK(OMP_BARRIER, current_region, 0));
    void *copy = GOMP(GOMP_single_copy_start)();
    hl_note_resume(copy != NULL);
    return copy;
}

WRAPPER void GOMP_single_copy_end(void *copy);
void GOMP_single_copy_end(void *copy)
{
    if (current_region)
        hl_note_wait(CALLER, LOCK(OMP_BARRIER, current_region, 0));
    GOMP(GOMP_single_copy_end)(copy);
    hl_note_resume(true);
}

static hl_event event_of(hl_event_kind kind, const region *r)
{
    return (hl_event){.kind = (uint8_t)kind, .object = r->number, .value = (uintptr_t)r->function};
}

/*
 * libgomp does not come back to a worker after the closing barrier, so the team meets at one more,
 * just before it. A region that may have been cancelled cannot.
 */
static void run_share(void *shared)
{
    const region *r = shared;
    uint64_t outer = current_region;
    current_region = r->number;
    hl_event work = event_of(HL_EVENT_WORK_BEGIN, r);
    work.extra = (uint64_t)hl_call_aside(GOMP(omp_get_num_threads));
    hl_note(NULL, &work);
    r->function(r->data);
    work = event_of(HL_EVENT_WORK_END, r);
    hl_note(NULL, &work);

    hl_event barrier = LOCK(OMP_BARRIER, r->number, HL_EVENT_IMPLICIT);
    barrier.stack = r->site.event.stack;
    hl_note_wait(NULL, barrier);
    if (!hl_call_aside(GOMP(omp_get_cancellation)))
        GOMP(GOMP_barrier)();
    hl_note_resume(true);
    if (hl_call_aside(GOMP(omp_get_thread_num)))
        hl_note_wait(NULL, LOCK(OMP_IDLE, 0, 0));
    current_region = outer;
}

static void begin_region(region *r, hl_caller caller, body *function, void *data)
{
    r->function = function;
    r->data = data;
    r->number = ++regions;
    hl_note_function((uintptr_t)function);
    hl_prepare(&r->site, caller, event_of(HL_EVENT_REGION_BEGIN, r));
    hl_note_prepared(&r->site);
}

/* They differ only in how many whole numbers follow, and the calling convention forgives extras. */
#define PARALLEL_WRAPPER(name, has_reductions)                                                     \
    WRAPPER long name(body *function, void *data, long a, long b, long c, long d, long e, long f); \
    long name(body *function, void *data, long a, long b, long c, long d, long e, long f)          \
    {                                                                                              \
        region r;                                                                                  \
        r.reductions = (has_reductions) ? *(void **)data : NULL;                                   \
        begin_region(&r, CALLER, function, data);                                                  \
        long result = GOMP(name)(run_share, &r, a, b, c, d, e, f);                                 \
        r.site.event.kind = HL_EVENT_REGION_END;                                                   \
        hl_note_prepared(&r.site);                                                                 \
        return result;                                                                             \
    }

PARALLEL_WRAPPER(GOMP_parallel, false)
PARALLEL_WRAPPER(GOMP_parallel_reductions, true)
PARALLEL_WRAPPER(GOMP_parallel_sections, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_static, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_dynamic, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_guided, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_runtime, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_nonmonotonic_dynamic, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_nonmonotonic_guided, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_nonmonotonic_runtime, false)
PARALLEL_WRAPPER(GOMP_parallel_loop_maybe_nonmonotonic_runtime, false)

/*
 * Threads run tasks while they are at a barrier, which is no waiting. A task's data is libgomp's to
 * lay out, so each task function gets a trampoline of its own instead.
 */
// clang-format off
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define TRAMPOLINES(X)                                                                               \
    EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06)     \
    EIGHT(X, 07)
// clang-format on

static body *_Atomic tasks[0100];

__attribute__((noinline)) static void run_task(body *function, void *data)
{
    hl_event barrier = hl_self.wait;
    bool at_barrier = hl_self.waiting && barrier.type == HL_OBJECT_OMP_BARRIER;
    if (at_barrier)
        hl_note_resume(false);
    function(data);
    if (at_barrier)
        hl_note_wait(CALLER, barrier);
}

#define DEFINE_TRAMPOLINE(n)                                                                       \
    static void task_##n(void *data)                                                               \
    {                                                                                              \
        run_task(tasks[n], data);                                                                  \
    }
#define LIST_TRAMPOLINE(n) task_##n,
TRAMPOLINES(DEFINE_TRAMPOLINE)

static body *trampoline_for(body *function)
{
    static body *const trampolines[] = {TRAMPOLINES(LIST_TRAMPOLINE)};
    for (size_t i = 0; i < HL_LENGTH(trampolines); i++) {
        body *known = tasks[i];
        if ((!known && atomic_compare_exchange_strong(&tasks[i], &known, function)) ||
            known == function)
            return trampolines[i];
    }
    hl_note_blind_spot(HL_BLIND_TASKS);
    return function;
}

#define TEN(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j)
#define PARAMETER(name) long name
#define ARGUMENT(name) name
#define TASK_WRAPPER(name)                                                                         \
    WRAPPER void name(body *function, TEN(PARAMETER));                                             \
    void name(body *function, TEN(PARAMETER))                                                      \
    {                                                                                              \
        GOMP(name)(trampoline_for(function), TEN(ARGUMENT));                                       \
    }

TASK_WRAPPER(GOMP_task)
TASK_WRAPPER(GOMP_taskloop)
TASK_WRAPPER(GOMP_taskloop_ull)

#define UNOBSERVED_WAIT_WRAPPER(name)                                                              \
    WRAPPER void name(void);                                                                       \
    void name(void)                                                                                \
    {                                                                                              \
        hl_note_blind_spot(HL_BLIND_TASKS);                                                        \
        GOMP(name)();                                                                              \
    }

UNOBSERVED_WAIT_WRAPPER(GOMP_taskwait)
UNOBSERVED_WAIT_WRAPPER(GOMP_taskgroup_end)
UNOBSERVED_WAIT_WRAPPER(GOMP_ordered_start)
