/* Correct ways to order threads without the threads library, after two races that are plain. */
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

int racy, counted, locked, published, implied, seen;
atomic_int visits, lock, ready, done;

static void *race(void *unused)
{
    racy++;    /* racy */
    counted++; /* counted */
    atomic_fetch_add_explicit(&visits, 1, memory_order_relaxed);
    return unused;
}

static __attribute__((noinline)) void take(void)
{
    while (atomic_exchange(&lock, 1))
        syscall(SYS_futex, &lock, FUTEX_WAIT_PRIVATE, 1, NULL);
}

static __attribute__((noinline)) void give(void)
{
    atomic_exchange(&lock, 0);
    syscall(SYS_futex, &lock, FUTEX_WAKE_PRIVATE, 1);
}

static void *use_futex(void *unused)
{
    take();
    locked++;
    give();
    return unused;
}

static void *publish(void *unused)
{
    published = 1;
    atomic_store_explicit(&ready, 1, memory_order_release);
    return unused;
}

static void *subscribe(void *unused)
{
    while (!atomic_load_explicit(&ready, memory_order_acquire))
        usleep(1000);
    seen += published;
    return unused;
}

static void *assign(void *unused)
{
    implied = 1;
    done = 1;
    return unused;
}

static void *poll_plainly(void *unused)
{
    while (!done)
        usleep(1000);
    seen += implied;
    return unused;
}

static void both(void *(*first)(void *), void *(*second)(void *))
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, first, NULL);
    pthread_create(&threads[1], NULL, second, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

int main(void)
{
    both(race, race);
    both(use_futex, use_futex);
    both(publish, subscribe);
    both(assign, poll_plainly);
    return seen != 2 || locked != 2;
}
