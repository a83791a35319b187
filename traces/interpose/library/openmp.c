/*
 * The entry points of libgomp that GCC's code calls. A region's function is run through ours, which
 * so learns when each thread of the team starts and finishes its share.
 */
#include "traces/interpose/library/openmp.h"

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_cancellation(void);

typedef struct region {
    void *reductions; /* libgomp expects these at the start of the data, if there are any */
    hl_omp_body *function;
    void *data;
    uint64_t number;
    hl_prepared site;
} region;

static _Atomic uint64_t regions;
__thread uint64_t hl_omp_region;

/* Some give or take a bool, which is passed on as it comes. */
#define BARRIER_WRAPPER(name)                                                                      \
    WRAPPER long name(long flag);                                                                  \
    long name(long flag)                                                                           \
    {                                                                                              \
        if (!hl_omp_region)                                                                        \
            return GOMP(name)(flag);                                                               \
        hl_note_wait(CALLER, LOCK(OMP_BARRIER, hl_omp_region, 0));                                 \
        long result = GOMP(name)(flag);                                                            \
        hl_note_resume(true);                                                                      \
        return result;                                                                             \
    }

BARRIER_WRAPPER(GOMP_barrier)
BARRIER_WRAPPER(GOMP_barrier_cancel)
BARRIER_WRAPPER(GOMP_loop_end)
BARRIER_WRAPPER(GOMP_loop_end_cancel)
BARRIER_WRAPPER(GOMP_sections_end)
BARRIER_WRAPPER(GOMP_sections_end_cancel)
BARRIER_WRAPPER(GOMP_workshare_task_reduction_unregister)

/* `single copyprivate`: all wait at the start for the one that gets NULL to reach the end. */
WRAPPER void *GOMP_single_copy_start(void);
void *GOMP_single_copy_start(void)
{
    if (!hl_omp_region)
        return GOMP(GOMP_single_copy_start)();
    hl_note_wait(CALLER, LOCK(OMP_BARRIER, hl_omp_region, 0));
    void *copy = GOMP(GOMP_single_copy_start)();
    hl_note_resume(copy != NULL);
    return copy;
}

WRAPPER void GOMP_single_copy_end(void *copy);
void GOMP_single_copy_end(void *copy)
{
    if (hl_omp_region)
        hl_note_wait(CALLER, LOCK(OMP_BARRIER, hl_omp_region, 0));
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
    uint64_t outer = hl_omp_region;
    hl_omp_region = r->number;
    hl_event work = event_of(HL_EVENT_WORK_BEGIN, r);
    work.extra = (uint64_t)hl_call_aside(GOMP_FOR(r->function, omp_get_num_threads));
    hl_note(NULL, &work);
    r->function(r->data);
    work = event_of(HL_EVENT_WORK_END, r);
    hl_note(NULL, &work);

    hl_event barrier = LOCK(OMP_BARRIER, r->number, HL_EVENT_IMPLICIT);
    barrier.stack = r->site.event.stack;
    hl_note_wait(NULL, barrier);
    if (!hl_call_aside(GOMP_FOR(r->function, omp_get_cancellation)))
        GOMP_FOR(r->function, GOMP_barrier)(0);
    hl_note_resume(true);
    if (hl_call_aside(GOMP_FOR(r->function, omp_get_thread_num)))
        hl_note_wait(NULL, LOCK(OMP_IDLE, 0, 0));
    hl_omp_region = outer;
}

static void begin_region(region *r, hl_caller caller, hl_omp_body *function, void *data)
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
    WRAPPER long name(hl_omp_body *function, void *data, long a, long b, long c, long d, long e,   \
                      long f);                                                                     \
    long name(hl_omp_body *function, void *data, long a, long b, long c, long d, long e, long f)   \
    {                                                                                              \
        region r;                                                                                  \
        r.reductions = (has_reductions) ? *(void **)data : NULL;                                   \
        begin_region(&r, CALLER, function, data);                                                  \
        long result = GOMP_FOR(function, name)(run_share, &r, a, b, c, d, e, f);                   \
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
