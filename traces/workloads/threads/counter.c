/*
 * Four threads take one lock 250 times each: 1,000 acquisitions. Each holds it while it fetches
 * something for a millisecond, so the others queue. With -DMENDED, it fetches first.
 */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum {
    THREADS = 4,
    TURNS = 250
};

static struct {
    long value;
    pthread_mutex_t lock;
} counter = {0, PTHREAD_MUTEX_INITIALIZER};

static long fetch(void)
{
    usleep(1000);
    return 1;
}

static void *count(void *unused)
{
    for (int i = 0; i < TURNS; i++) {
#ifdef MENDED
        long step = fetch();
        pthread_mutex_lock(&counter.lock);
#else
        pthread_mutex_lock(&counter.lock); /* the acquisition */
        long step = fetch();
#endif
        counter.value += step;
        pthread_mutex_unlock(&counter.lock);
    }
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, count, NULL) != 0)
            return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", counter.value);
    return 0;
}
