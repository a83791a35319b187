/*
 * Two threads, in the way that its argument says:
 *
 *     spin, sleep     one waits for a spin lock, or a mutex, that the other holds for half a second
 *     serial          one works alone before the other starts
 *     parallel        both work
 *     alone           one works, and there is no other
 *     forked          as serial, but the other is a process, and works
 */
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_spinlock_t busy_lock;
static pthread_mutex_t quiet_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t started;

static void *work(void *unused)
{
    struct timespec used = {0};
    while (used.tv_sec == 0 && used.tv_nsec < 300000000)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return unused;
}

static void *rest(void *unused)
{
    usleep(100000);
    return unused;
}

static void *take_spinning(void *unused)
{
    pthread_barrier_wait(&started);
    pthread_spin_lock(&busy_lock); /* the spin */
    pthread_spin_unlock(&busy_lock);
    return unused;
}

static void *take_sleeping(void *unused)
{
    pthread_barrier_wait(&started);
    pthread_mutex_lock(&quiet_lock);
    pthread_mutex_unlock(&quiet_lock);
    return unused;
}

static void hold(bool spinning)
{
    pthread_t other;
    pthread_spin_init(&busy_lock, PTHREAD_PROCESS_PRIVATE);
    pthread_barrier_init(&started, NULL, 2);
    pthread_spin_lock(&busy_lock);
    pthread_mutex_lock(&quiet_lock);
    pthread_create(&other, NULL, spinning ? take_spinning : take_sleeping, NULL);
    pthread_barrier_wait(&started);
    usleep(500000);
    pthread_mutex_unlock(&quiet_lock);
    pthread_spin_unlock(&busy_lock);
    pthread_join(other, NULL);
}

static _Atomic bool done;

/* However the two are scheduled, neither is ever at work alone for long. */
static void *help(void *unused)
{
    while (!done)
        continue;
    return unused;
}

static void share(bool serial)
{
    pthread_t other;
    if (serial)
        work(NULL);
    pthread_create(&other, NULL, serial ? rest : help, NULL); /* the end of the serial work */
    work(NULL);
    done = true;
    pthread_join(other, NULL);
}

static void work_then_fork(void)
{
    work(NULL);
    if (fork() == 0)
        work(NULL);
    else
        wait(NULL);
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    if (strcmp(way, "spin") == 0 || strcmp(way, "sleep") == 0)
        hold(strcmp(way, "spin") == 0);
    else if (strcmp(way, "alone") == 0)
        work(NULL);
    else if (strcmp(way, "forked") == 0)
        work_then_fork();
    else
        share(strcmp(way, "serial") == 0);
    return 0;
}
