/* The ways to wait that one tool or both do not know: those with a time limit, and raw futexes. */
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/threads/races/preload/annotate.h"

enum {
    NS_PER_SECOND = 1000000000
};

/* These three become the form of the same call that both tools know. */

int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *limit)
{
    DECLARE_REAL(pthread_mutex_clocklock);
    if (clock == CLOCK_REALTIME)
        return pthread_mutex_timedlock(mutex, limit);
    if (clock != CLOCK_MONOTONIC || limit->tv_nsec < 0 || limit->tv_nsec >= NS_PER_SECOND)
        return real(mutex, clock, limit); /* to be refused */
    struct timespec now, wall;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_REALTIME, &wall);
    long ns = NS_PER_SECOND + wall.tv_nsec - now.tv_nsec + limit->tv_nsec;
    time_t ahead = wall.tv_sec - now.tv_sec - 1 + ns / NS_PER_SECOND;
    if (__builtin_add_overflow(limit->tv_sec, ahead, &wall.tv_sec))
        wall.tv_sec = limit->tv_sec;
    wall.tv_nsec = ns % NS_PER_SECOND;
    return pthread_mutex_timedlock(mutex, &wall);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *limit)
{
    return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, limit);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *limit)
{
    return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, limit);
}

/* DRD refuses an annotation at the address of a semaphore. */
static word tag_of(const sem_t *semaphore)
{
    return (word)semaphore + 1;
}

int sem_post(sem_t *semaphore)
{
    DECLARE_REAL(sem_post);
    release(tag_of(semaphore));
    return real(semaphore);
}

static int note_taken(sem_t *semaphore, int result)
{
    if (result == 0)
        acquire(tag_of(semaphore));
    return result;
}

int sem_trywait(sem_t *semaphore)
{
    DECLARE_REAL(sem_trywait);
    return note_taken(semaphore, real(semaphore));
}

int sem_timedwait(sem_t *semaphore, const struct timespec *limit)
{
    DECLARE_REAL(sem_timedwait);
    return note_taken(semaphore, real(semaphore, limit));
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *limit)
{
    DECLARE_REAL(sem_clockwait);
    return note_taken(semaphore, real(semaphore, clock, limit));
}

/* A wake precedes the return of the waits that it ends. */
long syscall(long number, ...)
{
    DECLARE_REAL(syscall);
    word a[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(arguments, word);
    va_end(arguments);
    int operation = number == SYS_futex ? (int)a[1] & FUTEX_CMD_MASK : -1;
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET)
        release(a[0]);
    long result = real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (result == 0 && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET))
        acquire(a[0]);
    return result;
}
