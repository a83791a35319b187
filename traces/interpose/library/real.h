/* The functions that the wrappers stand in front of. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_REAL_H
#define HL_TRACES_INTERPOSE_LIBRARY_REAL_H

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <threads.h>
#include <unistd.h>

/* Marks a wrapper. Everything else in the library is hidden. */
#define WRAPPER __attribute__((visibility("default")))

/*
 * For a wrapper that passes on up to 32 whole numbers and pointers without knowing them. On Linux a
 * variadic function takes those just where any other does.
 */
typedef long hl_any_function(long first, ...);
long hl_call_with(hl_any_function *function, long first, va_list rest);

// clang-format off
#define HL_C_FUNCTIONS(X)                                                                          \
    X(malloc) X(calloc) X(realloc) X(free) X(memalign) X(posix_memalign) X(aligned_alloc)          \
    X(valloc) X(pvalloc)                                                                           \
    X(pthread_create) X(pthread_join) X(pthread_timedjoin_np) X(pthread_clockjoin_np)              \
    X(pthread_tryjoin_np) X(pthread_setname_np) X(thrd_create) X(prctl) X(clone)                   \
    X(pthread_mutex_init) X(pthread_mutex_destroy) X(pthread_mutex_lock) X(pthread_mutex_trylock)  \
    X(pthread_mutex_timedlock) X(pthread_mutex_clocklock) X(pthread_mutex_unlock)                  \
    X(pthread_rwlock_init) X(pthread_rwlock_destroy) X(pthread_rwlock_unlock)                      \
    X(pthread_rwlock_rdlock) X(pthread_rwlock_tryrdlock) X(pthread_rwlock_timedrdlock)             \
    X(pthread_rwlock_clockrdlock) X(pthread_rwlock_wrlock) X(pthread_rwlock_trywrlock)             \
    X(pthread_rwlock_timedwrlock) X(pthread_rwlock_clockwrlock)                                    \
    X(pthread_spin_init) X(pthread_spin_destroy) X(pthread_spin_lock) X(pthread_spin_trylock)      \
    X(pthread_spin_unlock)                                                                         \
    X(sem_init) X(sem_destroy) X(sem_wait) X(sem_trywait) X(sem_timedwait) X(sem_clockwait)        \
    X(sem_post)                                                                                    \
    X(pthread_cond_init) X(pthread_cond_destroy) X(pthread_cond_wait) X(pthread_cond_timedwait)    \
    X(pthread_cond_clockwait) X(pthread_cond_signal) X(pthread_cond_broadcast)                     \
    X(pthread_barrier_init) X(pthread_barrier_destroy) X(pthread_barrier_wait)                     \
    X(mtx_init) X(cnd_init)                                                                        \
    X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) X(syscall)                    \
    X(execve) X(execvpe) X(fexecve) X(posix_spawn) X(posix_spawnp) X(_exit)                  \
    X(dlopen) X(dlmopen) X(dlclose)
// clang-format on

#define HL_DECLARE_REAL(name) __typeof__(name) *name;
extern struct hl_real {
    HL_C_FUNCTIONS(HL_DECLARE_REAL)
    bool found;
} hl_real;

/*
 * Looks all of them up. The first wrapper to be called does this, which may be before the library's
 * constructor but is before there is a second thread. Meanwhile some are NULL.
 */
void hl_real_find_all(void);

/* The next definition of a function in HL_C_FUNCTIONS. */
#define REAL(name) ((hl_real.found ? (void)0 : hl_real_find_all()), hl_real.name)

/* For a call that the program never asked for: `record --sync` leaves it out of the trace. */
__attribute__((visibility("hidden"))) int hl_call_aside(int (*function)(void));

/* The next definition in the libraries that the whole program shares. NULL if none has one. */
void *hl_real_find_global(const char *name);

/* A library that is loaded already, and from now on for good. NULL if there is no such library. */
const struct link_map *hl_real_keep_open(const char *name);

/* Looks a function up in libraries that may be loaded late, and privately. NULL if none has it. */
void *hl_real_find(const char *name);

/*
 * Finds `name`, or else `other` unless that is NULL. With neither, ends the process as the loader
 * would.
 */
void *hl_real_require(const char *name, const char *other);

/* A function of such a library, with the type of `like`. It is looked up once. */
#define REAL_LATE(like, name, other)                                                               \
    ({                                                                                             \
        static __typeof__(like) *_Atomic found_;                                                   \
        if (!found_)                                                                               \
            found_ = (__typeof__(like) *)hl_real_require(name, other);                             \
        (__typeof__(like) *)found_;                                                                \
    })

#endif
