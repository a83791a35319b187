/* Each kind of call, with checks that the program sees what it would without hotloop. */
#include <errno.h>
#include <malloc.h>
#include <semaphore.h>
#include <threads.h>

#include "scenes.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static atomic_int task;
static long turns;

static void *take_turns(void *unused)
{
    for (long i = 0; i < turns; i++) {
        pthread_mutex_lock(&lock); /* a turn */
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void crowd(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = spawn(take_turns, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void procession(void)
{
    for (int i = 0; i < 5000; i++)
        pthread_join(spawn(take_turns, NULL), NULL);
}

static void *queue_up(void *unused)
{
    CHECK(pthread_mutex_trylock(&lock) == EBUSY);
    struct timespec soon = after_ms(CLOCK_MONOTONIC, 1);
    CHECK(pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &soon) == ETIMEDOUT);
    task = gettid();
    errno = EDOM;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    CHECK(errno == EDOM);
    return NULL;
}

static void contention(void)
{
    pthread_mutex_lock(&lock);
    pthread_t thread = spawn(queue_up, NULL);
    pthread_setname_np(thread, "<queue \"er>");
    await_block(&task);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}

static void others(void)
{
    static pthread_rwlock_t shelf;
    static pthread_spinlock_t spinner;
    static sem_t tickets;
    static pthread_barrier_t gate;
    static pthread_mutex_t careful = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    struct timespec past = {0};
    pthread_rwlock_init(&shelf, NULL);
    pthread_rwlock_rdlock(&shelf);
    CHECK(pthread_rwlock_timedwrlock(&shelf, &past) == ETIMEDOUT);
    pthread_rwlock_unlock(&shelf);
    CHECK(pthread_rwlock_trywrlock(&shelf) == 0);
    pthread_spin_init(&spinner, 0);
    pthread_spin_lock(&spinner);
    CHECK(pthread_spin_trylock(&spinner) == EBUSY);
    pthread_spin_unlock(&spinner);
    pthread_spin_destroy(&spinner);
    sem_init(&tickets, 0, 1);
    CHECK(sem_wait(&tickets) == 0);
    CHECK(sem_trywait(&tickets) == -1 && errno == EAGAIN);
    CHECK(sem_timedwait(&tickets, &past) == -1 && errno == ETIMEDOUT);
    sem_post(&tickets);
    pthread_barrier_init(&gate, NULL, 1);
    CHECK(pthread_barrier_wait(&gate) != 0);
    CHECK(pthread_mutex_unlock(&careful) == EPERM);
    CHECK(pthread_mutex_lock(&careful) == 0);
    CHECK(pthread_mutex_lock(&careful) == EDEADLK);
    CHECK(pthread_mutex_unlock(&careful) == 0);
    usleep(1);
}

static void unlock(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

static void *wait_twice(void *unused)
{
    pthread_mutex_lock(&lock);
    CHECK(pthread_cond_timedwait(&condition, &lock, &(struct timespec){0}) == ETIMEDOUT);
    pthread_cleanup_push(unlock, &lock);
    task = gettid();
    pthread_cond_wait(&condition, &lock);
    pthread_cleanup_pop(0);
    return NULL;
}

static void cancellation(void)
{
    void *result;
    pthread_cond_broadcast(&condition);
    pthread_t thread = spawn(wait_twice, NULL);
    await_block(&task);
    pthread_cancel(thread);
    CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

static int take_c11_lock(void *mutex)
{
    CHECK(mtx_lock(mutex) == thrd_success && mtx_trylock(mutex) == thrd_busy);
    mtx_unlock(mutex);
    return -7;
}

static void c11(void)
{
    static mtx_t plain;
    thrd_t thread;
    int result;
    mtx_init(&plain, mtx_plain);
    thrd_create(&thread, take_c11_lock, &plain);
    CHECK(thrd_join(thread, &result) == thrd_success && result == -7);
}

__attribute__((noinline)) static void heap(void)
{
    void *volatile block = malloc(100);
    block = realloc(block, 200);
    free(block);
    block = calloc(3, 100);
    block = reallocarray(block, 4, 100);
    free(block);
    block = aligned_alloc(256, 512);
    free(block);
    void *aligned;
    CHECK(posix_memalign(&aligned, 64, 600) == 0);
    free(block = aligned);
    volatile size_t too_much = (size_t)1 << 60;
    CHECK(!(block = malloc(too_much)) && errno == ENOMEM);
}

static void *work(void *unused)
{
    for (struct timespec used = {0}; used.tv_nsec < 100000000 && !used.tv_sec;)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return NULL;
}

/* Four threads use 0.1 s each of one processor. */
static void sharing(void)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = spawn(work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void take_lock_at_end(void *unused)
{
    take_turns(NULL);
}

static void *set_key(void *key)
{
    pthread_setspecific(*(pthread_key_t *)key, key);
    return NULL;
}

static void destructor(void)
{
    pthread_key_t key;
    pthread_key_create(&key, take_lock_at_end);
    pthread_join(spawn(set_key, &key), NULL);
}

int main(int argc, char **argv)
{
    turns = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    SCENE(crowd);
    SCENE(procession);
    SCENE(contention);
    SCENE(others);
    SCENE(cancellation);
    SCENE(c11);
    SCENE(heap);
    SCENE(sharing);
    SCENE(destructor);
    return 98;
}
