/*
 * Each thread works, takes a lock and gives it back, a fixed number of times.
 *
 *     locker                        prints how many steps of work take 10 microseconds
 *     locker THREADS TURNS STEPS
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_THREADS = 64,
    TRIAL_STEPS = 20000000
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long turns, steps;
static volatile uint64_t total;

static uint64_t work(uint64_t state, long count)
{
    while (count--)
        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15U;
    return state;
}

static void *take_turns(void *unused)
{
    for (long i = 1; i <= turns; i++) {
        uint64_t result = work(i, steps);
        pthread_mutex_lock(&lock);
        total += result;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

/* The quickest of several tries, so that a slow moment does not raise the rate of locks. */
static double seconds_per_step(void)
{
    clock_t least = 0;
    for (int i = 0; i < 10; i++) {
        clock_t start = clock();
        total = work(start + 1, TRIAL_STEPS);
        clock_t used = clock() - start;
        least = i && least < used ? least : used;
    }
    return (double)least / CLOCKS_PER_SEC / TRIAL_STEPS;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        printf("%.0f\n", 10e-6 / seconds_per_step());
        return 0;
    }
    pthread_t threads[MAX_THREADS];
    long count = strtol(argv[1], NULL, 10) % MAX_THREADS;
    turns = strtol(argv[2], NULL, 10);
    steps = strtol(argv[3], NULL, 10);
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, take_turns, NULL);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
