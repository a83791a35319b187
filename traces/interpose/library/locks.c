/* Mutexes, read-write locks, spin locks and semaphores. */
#include "traces/interpose/library/locks.h"

int hl_lock_attempted(hl_prepared *lock, int error)
{
    bool acquired = !error || error == EOWNERDEAD;
    lock->event.kind = acquired ? HL_EVENT_ACQUIRE : HL_EVENT_REFUSED;
    if (acquired || lock->event.flags & HL_EVENT_TRY)
        hl_note_prepared(lock);
    return error;
}

int hl_lock_note(hl_caller caller, hl_event_kind kind, hl_event lock, uint64_t value, int error)
{
    lock.kind = (uint8_t)kind;
    lock.value = value;
    if (!error)
        hl_note(caller, &lock);
    return error;
}

WRAPPER int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes)
{
    return MADE(LOCK(MUTEX, mutex, 0), 0, REAL(pthread_mutex_init)(mutex, attributes));
}

WRAPPER int pthread_mutex_destroy(pthread_mutex_t *mutex)
{
    return DESTROYED(LOCK(MUTEX, mutex, 0), REAL(pthread_mutex_destroy)(mutex));
}

WRAPPER int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return ACQUIRE(LOCK(MUTEX, mutex, 0), REAL(pthread_mutex_trylock)(mutex),
                   REAL(pthread_mutex_lock)(mutex));
}

WRAPPER int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return TRY(LOCK(MUTEX, mutex, 0), REAL(pthread_mutex_trylock)(mutex));
}

WRAPPER int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *until)
{
    return ACQUIRE(LOCK(MUTEX, mutex, HL_EVENT_TIMED), REAL(pthread_mutex_trylock)(mutex),
                   REAL(pthread_mutex_timedlock)(mutex, until));
}

WRAPPER int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                    const struct timespec *until)
{
    return ACQUIRE(LOCK(MUTEX, mutex, HL_EVENT_TIMED), REAL(pthread_mutex_trylock)(mutex),
                   REAL(pthread_mutex_clocklock)(mutex, clock, until));
}

/* A release must be noted before it happens, so this looks at glibc's public fields. */
bool hl_mutex_will_refuse(const pthread_mutex_t *mutex)
{
    static __thread pid_t last_seen; /* spares the system call; a child of fork has a new id */
    int kind = mutex->__data.__kind & 0x7f; /* without the bit for sharing between processes */
    if (kind != PTHREAD_MUTEX_ERRORCHECK && kind != PTHREAD_MUTEX_RECURSIVE)
        return false;
    pid_t owner = mutex->__data.__owner;
    return !owner || (owner != last_seen && owner != (last_seen = gettid()));
}

static int unlock_mutex(hl_caller caller, pthread_mutex_t *mutex)
{
    hl_lock_note(caller, HL_EVENT_RELEASE, LOCK(MUTEX, mutex, 0), 0, hl_mutex_will_refuse(mutex));
    return REAL(pthread_mutex_unlock)(mutex);
}

WRAPPER int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return unlock_mutex(CALLER, mutex);
}

/* In glibc, C11's mutexes are POSIX's. */
int hl_c11_result(int error)
{
    if (error == EBUSY || error == ETIMEDOUT)
        return error == EBUSY ? thrd_busy : thrd_timedout;
    return error ? thrd_error : thrd_success;
}

WRAPPER int mtx_init(mtx_t *mutex, int type)
{
    return MADE(LOCK(MUTEX, mutex, 0), 0, REAL(mtx_init)(mutex, type));
}

WRAPPER void mtx_destroy(mtx_t *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

WRAPPER int mtx_lock(mtx_t *mutex)
{
    return hl_c11_result(pthread_mutex_lock((pthread_mutex_t *)mutex));
}

WRAPPER int mtx_trylock(mtx_t *mutex)
{
    return hl_c11_result(pthread_mutex_trylock((pthread_mutex_t *)mutex));
}

WRAPPER int mtx_timedlock(mtx_t *mutex, const struct timespec *until)
{
    return hl_c11_result(pthread_mutex_timedlock((pthread_mutex_t *)mutex, until));
}

WRAPPER int mtx_unlock(mtx_t *mutex)
{
    return hl_c11_result(unlock_mutex(CALLER, (pthread_mutex_t *)mutex));
}

WRAPPER int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes)
{
    return MADE(LOCK(RWLOCK, lock, 0), 0, REAL(pthread_rwlock_init)(lock, attributes));
}

WRAPPER int pthread_rwlock_destroy(pthread_rwlock_t *lock)
{
    return DESTROYED(LOCK(RWLOCK, lock, 0), REAL(pthread_rwlock_destroy)(lock));
}

WRAPPER int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    RELEASING(LOCK(RWLOCK, lock, 0));
    return REAL(pthread_rwlock_unlock)(lock);
}

#define RWLOCK_WRAPPERS(mode, flags)                                                               \
    WRAPPER int pthread_rwlock_##mode(pthread_rwlock_t *lock)                                      \
    {                                                                                              \
        return ACQUIRE(LOCK(RWLOCK, lock, flags), REAL(pthread_rwlock_try##mode)(lock),            \
                       REAL(pthread_rwlock_##mode)(lock));                                         \
    }                                                                                              \
    WRAPPER int pthread_rwlock_try##mode(pthread_rwlock_t *lock)                                   \
    {                                                                                              \
        return TRY(LOCK(RWLOCK, lock, flags), REAL(pthread_rwlock_try##mode)(lock));               \
    }                                                                                              \
    WRAPPER int pthread_rwlock_timed##mode(pthread_rwlock_t *lock, const struct timespec *until)   \
    {                                                                                              \
        return ACQUIRE(LOCK(RWLOCK, lock, flags | HL_EVENT_TIMED),                                 \
                       REAL(pthread_rwlock_try##mode)(lock),                                       \
                       REAL(pthread_rwlock_timed##mode)(lock, until));                             \
    }                                                                                              \
    WRAPPER int pthread_rwlock_clock##mode(pthread_rwlock_t *lock, clockid_t clock,                \
                                           const struct timespec *until)                           \
    {                                                                                              \
        return ACQUIRE(LOCK(RWLOCK, lock, flags | HL_EVENT_TIMED),                                 \
                       REAL(pthread_rwlock_try##mode)(lock),                                       \
                       REAL(pthread_rwlock_clock##mode)(lock, clock, until));                      \
    }

RWLOCK_WRAPPERS(rdlock, HL_EVENT_SHARED)
RWLOCK_WRAPPERS(wrlock, 0)

WRAPPER int pthread_spin_init(pthread_spinlock_t *lock, int shared)
{
    return MADE(LOCK(SPIN_LOCK, lock, 0), 0, REAL(pthread_spin_init)(lock, shared));
}

WRAPPER int pthread_spin_destroy(pthread_spinlock_t *lock)
{
    return DESTROYED(LOCK(SPIN_LOCK, lock, 0), REAL(pthread_spin_destroy)(lock));
}

WRAPPER int pthread_spin_lock(pthread_spinlock_t *lock)
{
    return ACQUIRE(LOCK(SPIN_LOCK, lock, 0), REAL(pthread_spin_trylock)(lock),
                   REAL(pthread_spin_lock)(lock));
}

WRAPPER int pthread_spin_trylock(pthread_spinlock_t *lock)
{
    return TRY(LOCK(SPIN_LOCK, lock, 0), REAL(pthread_spin_trylock)(lock));
}

WRAPPER int pthread_spin_unlock(pthread_spinlock_t *lock)
{
    RELEASING(LOCK(SPIN_LOCK, lock, 0));
    return REAL(pthread_spin_unlock)(lock);
}

/* Semaphores tell of errors through errno, which a try that fails must not leave changed. */
static int error_of(int result)
{
    return result ? errno : 0;
}

static int result_of(int error)
{
    return error ? -1 : 0;
}

static int try_semaphore(sem_t *semaphore)
{
    pthread_testcancel();
    int saved_errno = errno;
    int error = error_of(REAL(sem_trywait)(semaphore));
    errno = saved_errno;
    return error;
}

WRAPPER int sem_init(sem_t *semaphore, int shared, unsigned count)
{
    return MADE(LOCK(SEMAPHORE, semaphore, 0), count, REAL(sem_init)(semaphore, shared, count));
}

WRAPPER int sem_destroy(sem_t *semaphore)
{
    return DESTROYED(LOCK(SEMAPHORE, semaphore, 0), REAL(sem_destroy)(semaphore));
}

WRAPPER int sem_wait(sem_t *semaphore)
{
    return result_of(ACQUIRE(LOCK(SEMAPHORE, semaphore, 0), try_semaphore(semaphore),
                             error_of(REAL(sem_wait)(semaphore))));
}

WRAPPER int sem_trywait(sem_t *semaphore)
{
    return result_of(TRY(LOCK(SEMAPHORE, semaphore, 0), error_of(REAL(sem_trywait)(semaphore))));
}

WRAPPER int sem_timedwait(sem_t *semaphore, const struct timespec *until)
{
    return result_of(ACQUIRE(LOCK(SEMAPHORE, semaphore, HL_EVENT_TIMED), try_semaphore(semaphore),
                             error_of(REAL(sem_timedwait)(semaphore, until))));
}

WRAPPER int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until)
{
    return result_of(ACQUIRE(LOCK(SEMAPHORE, semaphore, HL_EVENT_TIMED), try_semaphore(semaphore),
                             error_of(REAL(sem_clockwait)(semaphore, clock, until))));
}

WRAPPER int sem_post(sem_t *semaphore)
{
    RELEASING(LOCK(SEMAPHORE, semaphore, 0));
    return REAL(sem_post)(semaphore);
}
