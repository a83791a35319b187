/*
 * Four writers pass 250 items each to four readers, through a ring that a mutex and two semaphores
 * guard. That makes nine threads, and 1,000 allocations of 64 bytes. The two totals at the end are
 * updated in a race; with -DMENDED they are guarded too.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PAIRS = 4,
    ITEMS = 250,
    ITEM_BYTES = 64,
    SLOTS = 8
};

static pthread_mutex_t ring_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t free_slots, full_slots;
static long *ring[SLOTS];
static unsigned head, tail;
static long total_written, total_read;

#ifdef MENDED
static pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;
#define GUARDED(update)                                                                            \
    (pthread_mutex_lock(&totals_lock), update, pthread_mutex_unlock(&totals_lock))
#else
#define GUARDED(update) (update)
#endif

static void *writer(void *unused)
{
    long sum = 0;
    for (long i = 1; i <= ITEMS; i++) {
        long *item = malloc(ITEM_BYTES); /* the allocation */
        if (!item)
            abort();
        *item = i;
        sum += i;
        sem_wait(&free_slots);
        pthread_mutex_lock(&ring_lock);
        ring[head++ % SLOTS] = item;
        pthread_mutex_unlock(&ring_lock);
        sem_post(&full_slots);
    }
    GUARDED(total_written += sum); /* race 1 */
    return unused;
}

static void *reader(void *unused)
{
    long sum = 0;
    for (int i = 0; i < ITEMS; i++) {
        sem_wait(&full_slots);
        pthread_mutex_lock(&ring_lock);
        long *item = ring[tail++ % SLOTS];
        pthread_mutex_unlock(&ring_lock);
        sem_post(&free_slots);
        sum += *item;
        free(item);
    }
    GUARDED(total_read += sum); /* race 2 */
    return unused;
}

int main(void)
{
    pthread_t threads[2 * PAIRS];
    sem_init(&free_slots, 0, SLOTS);
    sem_init(&full_slots, 0, 0);
    for (int i = 0; i < 2 * PAIRS; i++)
        if (pthread_create(&threads[i], NULL, i < PAIRS ? writer : reader, NULL) != 0)
            return 1;
    for (int i = 0; i < 2 * PAIRS; i++)
        pthread_join(threads[i], NULL);
    printf("wrote %ld, read %ld\n", total_written, total_read);
    return 0;
}
