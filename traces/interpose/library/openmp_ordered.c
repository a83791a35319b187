/* Loops whose iterations wait for earlier ones: with `ordered` sections, or with `depend(sink)`. */
#include "traces/interpose/library/openmp.h"

static void note_turn_over(hl_caller caller)
{
    if (hl_omp_region)
        hl_lock_note(caller, HL_EVENT_SIGNAL, LOCK(OMP_ORDERED, hl_omp_region, 0), 0, 0);
}

#define AWAIT_TURN(call)                                                                           \
    ({                                                                                             \
        if (hl_omp_region)                                                                         \
            hl_note_wait(CALLER, LOCK(OMP_ORDERED, hl_omp_region, 0));                             \
        __auto_type result_ = (call);                                                              \
        hl_note_resume(true);                                                                      \
        result_;                                                                                   \
    })

WRAPPER void GOMP_ordered_start(void);
void GOMP_ordered_start(void)
{
    AWAIT_TURN((GOMP(GOMP_ordered_start)(), 0));
}

/*
 * The turn passes on when a thread asks for more iterations, and not when its section ends. One
 * that has skipped the section waits for its turn here.
 */
#define NEXT_WRAPPER(name)                                                                         \
    WRAPPER bool name(void *start, void *end);                                                     \
    bool name(void *start, void *end)                                                              \
    {                                                                                              \
        note_turn_over(CALLER);                                                                    \
        return AWAIT_TURN(GOMP(name)(start, end));                                                 \
    }

/* A wait has an argument for each loop of the nest. */
#define LOOP_WRAPPERS(index)                                                                       \
    NEXT_WRAPPER(GOMP_loop_##index##ordered_static_next)                                           \
    NEXT_WRAPPER(GOMP_loop_##index##ordered_dynamic_next)                                          \
    NEXT_WRAPPER(GOMP_loop_##index##ordered_guided_next)                                           \
    NEXT_WRAPPER(GOMP_loop_##index##ordered_runtime_next)                                          \
    WRAPPER void GOMP_doacross_##index##post(void *iteration);                                     \
    WRAPPER hl_any_function GOMP_doacross_##index##wait;                                           \
    void GOMP_doacross_##index##post(void *iteration)                                              \
    {                                                                                              \
        note_turn_over(CALLER);                                                                    \
        GOMP(GOMP_doacross_##index##post)(iteration);                                              \
    }                                                                                              \
    long GOMP_doacross_##index##wait(long first, ...)                                              \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        AWAIT_TURN(hl_call_with(GOMP(GOMP_doacross_##index##wait), first, rest));                  \
        va_end(rest);                                                                              \
        return 0;                                                                                  \
    }

LOOP_WRAPPERS()
LOOP_WRAPPERS(ull_)
