/* OpenMP's critical sections and locks, for C and for Fortran. */
#include <stdatomic.h>

#include "traces/interpose/library/openmp.h"

enum {
    UNNAMED,
    ATOMIC,

    CROWDS = 251,
    ENTERING = 1 << 30,
};

/*
 * A critical section cannot be tried, so this counts the threads that are in it or on their way.
 * The first is sure to get in at once, since the others let it go ahead. Sections that share a
 * count only get a few waits of no length.
 */
static struct {
    _Alignas(64) atomic_uint count;
} crowds[CROWDS];

/* An error, as from a try, unless the thread is the first. */
static int arrive(atomic_uint *crowd)
{
    unsigned nobody = 0;
    if (atomic_compare_exchange_strong(crowd, &nobody, ENTERING + 1))
        return 0;
    ++*crowd;
    return EBUSY;
}

static int enter_first(atomic_uint *crowd, void (*enter)(void *), void *name)
{
    if (arrive(crowd))
        return EBUSY;
    enter(name);
    *crowd -= ENTERING;
    return 0;
}

static int enter_later(const atomic_uint *crowd, void (*enter)(void *), void *name)
{
    while (*crowd & ENTERING)
        sched_yield();
    enter(name);
    return 0;
}

/* Only GOMP_critical_name_ has a parameter; the others ignore it. */
#define CRITICAL_WRAPPERS(start, end, section)                                                     \
    WRAPPER void start(void *name), end(void *name);                                               \
    void start(void *name)                                                                         \
    {                                                                                              \
        atomic_uint *crowd = &crowds[(uintptr_t)(section) % CROWDS].count;                         \
        void (*enter)(void *) = GOMP(start);                                                       \
        ACQUIRE(LOCK(OMP_CRITICAL, section, 0), enter_first(crowd, enter, name),                   \
                enter_later(crowd, enter, name));                                                  \
    }                                                                                              \
    void end(void *name)                                                                           \
    {                                                                                              \
        RELEASING(LOCK(OMP_CRITICAL, section, 0));                                                 \
        GOMP(end)(name);                                                                           \
        --crowds[(uintptr_t)(section) % CROWDS].count;                                             \
    }

CRITICAL_WRAPPERS(GOMP_critical_start, GOMP_critical_end, UNNAMED)
CRITICAL_WRAPPERS(GOMP_atomic_start, GOMP_atomic_end, ATOMIC)
CRITICAL_WRAPPERS(GOMP_critical_name_start, GOMP_critical_name_end, name)

#define LOCK_WRAPPERS(kind)                                                                        \
    WRAPPER void omp_init_##kind(void *lock), omp_destroy_##kind(void *lock);                      \
    WRAPPER void omp_set_##kind(void *lock), omp_unset_##kind(void *lock);                         \
    WRAPPER int omp_test_##kind(void *lock);                                                       \
    void omp_init_##kind(void *lock)                                                               \
    {                                                                                              \
        MADE(LOCK(OMP_LOCK, lock, 0), 0, (GOMP(omp_init_##kind)(lock), 0));                        \
    }                                                                                              \
    void omp_destroy_##kind(void *lock)                                                            \
    {                                                                                              \
        DESTROYED(LOCK(OMP_LOCK, lock, 0), (GOMP(omp_destroy_##kind)(lock), 0));                   \
    }                                                                                              \
    void omp_set_##kind(void *lock)                                                                \
    {                                                                                              \
        ACQUIRE(LOCK(OMP_LOCK, lock, 0), GOMP(omp_test_##kind)(lock) ? 0 : EBUSY,                  \
                (GOMP(omp_set_##kind)(lock), 0));                                                  \
    }                                                                                              \
    void omp_unset_##kind(void *lock)                                                              \
    {                                                                                              \
        RELEASING(LOCK(OMP_LOCK, lock, 0));                                                        \
        GOMP(omp_unset_##kind)(lock);                                                              \
    }                                                                                              \
    int omp_test_##kind(void *lock)                                                                \
    {                                                                                              \
        int depth;                                                                                 \
        TRY(LOCK(OMP_LOCK, lock, 0), (depth = GOMP(omp_test_##kind)(lock)) ? 0 : EBUSY);           \
        return depth;                                                                              \
    }

LOCK_WRAPPERS(lock)
LOCK_WRAPPERS(lock_)
LOCK_WRAPPERS(nest_lock)
LOCK_WRAPPERS(nest_lock_)
