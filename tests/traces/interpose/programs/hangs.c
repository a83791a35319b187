/* Deadlocks of each kind, and long waits that are none. */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>

#include "scenes.h"

static pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shelf = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_spinlock_t spinner;
static sem_t left, right;
static atomic_int task;

static void *b_then_a(void *unused)
{
    pthread_mutex_lock(&b); /* b first */
    task = gettid();
    pthread_mutex_lock(&a); /* a second */
    pthread_mutex_unlock(&a);
    pthread_mutex_unlock(&b);
    return NULL;
}

static pthread_t hold_a_against(void *(*function)(void *))
{
    pthread_mutex_lock(&a); /* a first */
    pthread_t thread = spawn(function, NULL);
    await_block(&task);
    return thread;
}

static void opposite(void)
{
    hold_a_against(b_then_a);
    pthread_mutex_lock(&b); /* b second */
}

static void itself(void)
{
    pthread_mutex_lock(&a);
    pthread_mutex_lock(&a);
}

static void join(void)
{
    pthread_join(hold_a_against(b_then_a), NULL);
}

static void *spin_then_a(void *unused)
{
    pthread_spin_lock(&spinner);
    return b_then_a(NULL);
}

static void spinning(void)
{
    pthread_spin_init(&spinner, 0);
    hold_a_against(spin_then_a);
    pthread_spin_lock(&spinner);
}

static void *read_then_a(void *unused)
{
    pthread_rwlock_rdlock(&shelf);
    return b_then_a(NULL);
}

static void writer(void)
{
    hold_a_against(read_then_a);
    pthread_rwlock_wrlock(&shelf);
}

static void *write_shelf(void *unused)
{
    task = gettid();
    pthread_rwlock_wrlock(&shelf);
    return NULL;
}

static void reader_behind_writer(void)
{
    pthread_rwlock_rdlock(&shelf);
    hold_a_against(write_shelf);
    pthread_rwlock_rdlock(&shelf);
}

static void *signal_then_a(void *unused)
{
    pthread_mutex_lock(&b);
    pthread_cond_signal(&condition);
    pthread_mutex_lock(&a);
    return NULL;
}

static void regaining(void)
{
    pthread_mutex_lock(&a);
    pthread_mutex_lock(&b);
    spawn(signal_then_a, NULL);
    pthread_cond_wait(&condition, &b);
}

static void unsignalled(void)
{
    static pthread_mutex_t inner = PTHREAD_MUTEX_INITIALIZER;
    hold_a_against(b_then_a);
    pthread_mutex_lock(&inner);
    pthread_cond_wait(&condition, &inner);
}

static void unmet(void)
{
    static pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    hold_a_against(b_then_a);
    pthread_barrier_wait(&barrier);
}

static void *right_then_left(void *unused)
{
    sem_wait(&right);
    task = gettid();
    sem_wait(&left);
    return NULL;
}

static void semaphores(void)
{
    sem_init(&left, 0, 1);
    sem_init(&right, 0, 1);
    sem_wait(&left);
    spawn(right_then_left, NULL);
    await_block(&task);
    sem_wait(&right);
}

static void hold_a_until(sem_t *posted)
{
    pthread_t thread = hold_a_against(b_then_a);
    while (sem_wait(posted) != 0)
        continue;
    pthread_mutex_unlock(&a);
    pthread_join(thread, NULL);
}

static void post_left(int signal)
{
    sem_post(&left); // NOLINT(bugprone-signal-handler,cert-sig30-c): POSIX allows it
}

static void posted_by_handler(void)
{
    sem_init(&left, 0, 0);
    signal(SIGALRM, post_left);
    alarm(2);
    hold_a_until(&left);
}

static void posted_by_child(void)
{
    sem_t *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(shared, 1, 0);
    if (fork() == 0) {
        sleep(2);
        _exit(sem_post(shared));
    }
    hold_a_until(shared);
}

static void timed_condition(void)
{
    static pthread_mutex_t inner = PTHREAD_MUTEX_INITIALIZER;
    pthread_t thread = hold_a_against(b_then_a);
    struct timespec until = after_ms(CLOCK_REALTIME, 2000);
    pthread_mutex_lock(&inner);
    pthread_cond_timedwait(&condition, &inner, &until);
    pthread_mutex_unlock(&a);
    pthread_join(thread, NULL);
}

static void *hold_a_long(void *unused)
{
    pthread_mutex_lock(&a);
    task = gettid();
    sleep(2);
    pthread_mutex_unlock(&a);
    return NULL;
}

/* As when an object is deleted with its std::mutex locked, and another takes its place. */
static void reset_while_held(void)
{
    pthread_mutex_lock(&a);
    a = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    spawn(hold_a_long, NULL);
    await_block(&task);
    pthread_mutex_lock(&a);
}

static void timed(void)
{
    pthread_t thread = hold_a_against(b_then_a);
    struct timespec until = after_ms(CLOCK_REALTIME, 2000);
    CHECK(pthread_mutex_timedlock(&b, &until) == ETIMEDOUT);
    pthread_mutex_unlock(&a);
    pthread_join(thread, NULL);
}

static void slow_holder(void)
{
    pthread_t thread = hold_a_against(b_then_a);
    sleep(2);
    pthread_mutex_unlock(&a);
    pthread_join(thread, NULL);
}

static void *unlock_for_another(void *seconds)
{
    sleep((unsigned)(size_t)seconds);
    pthread_mutex_unlock(&a);
    return NULL;
}

/* Undefined, but old programs use a mutex as a semaphore. */
static void handed_over(void)
{
    pthread_mutex_lock(&a);
    pthread_join(spawn(unlock_for_another, (void *)0), NULL);
    pthread_mutex_lock(&a);
    spawn(unlock_for_another, (void *)2);
    pthread_mutex_lock(&a);
}

/* The first time, nothing has yet shown that the mutex is used so. */
static void gate(void)
{
    pthread_mutex_lock(&a);
    spawn(unlock_for_another, (void *)2);
    pthread_mutex_lock(&a);
}

static void gate_of_child(void)
{
    pthread_mutex_t *shared =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(shared, &attributes);
    pthread_mutex_lock(shared);
    if (fork() == 0) {
        sleep(2);
        _exit(pthread_mutex_unlock(shared));
    }
    pthread_mutex_lock(shared);
}

static void *be_opposite(void *unused)
{
    opposite();
    return NULL;
}

/* Two threads deadlock, and the program does its work without them. */
static void outlived(void)
{
    spawn(be_opposite, NULL);
    sleep(3);
}

int main(int argc, char **argv)
{
    SCENE(opposite);
    SCENE(itself);
    SCENE(join);
    SCENE(spinning);
    SCENE(writer);
    SCENE(reader_behind_writer);
    SCENE(regaining);
    SCENE(unsignalled);
    SCENE(unmet);
    SCENE(semaphores);
    SCENE(posted_by_handler);
    SCENE(posted_by_child);
    SCENE(timed_condition);
    SCENE(reset_while_held);
    SCENE(timed);
    SCENE(slow_holder);
    SCENE(handed_over);
    SCENE(gate);
    SCENE(gate_of_child);
    SCENE(outlived);
    return 98;
}
