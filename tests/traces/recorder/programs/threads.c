/* Threads that each loop a number of times of their own. The argument says how they are run. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "counted.h"

COUNTED_LOOP(in_thread)

static pthread_barrier_t barrier;
static atomic_int turn;

static void *count_alone(void *count)
{
    in_thread((unsigned long)count);
    return NULL;
}

static void *count_together(void *count)
{
    pthread_barrier_wait(&barrier);
    return count_alone(count);
}

/* Two threads take ten turns each, spinning in between. */
static void *take_turns(void *parity)
{
    for (int mine = parity != NULL; mine < 20; mine += 2) {
        while (turn != mine)
            continue;
        turn = mine + 1;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[4];
    if (strcmp(argv[1], "together") == 0) { /* thread n runs n million times */
        pthread_barrier_init(&barrier, NULL, 4);
        for (unsigned long i = 0; i < 4; i++)
            pthread_create(&threads[i], NULL, count_together, (void *)((i + 2) * 1000000));
        for (int i = 0; i < 4; i++)
            pthread_join(threads[i], NULL);
    } else if (strcmp(argv[1], "in-turn") == 0) { /* thread n runs n times */
        for (unsigned long n = 2; n <= 601; n++) {
            pthread_create(&threads[0], NULL, count_alone, (void *)n);
            pthread_join(threads[0], NULL);
        }
    } else {
        pthread_create(&threads[0], NULL, take_turns, threads);
        take_turns(NULL);
        pthread_join(threads[0], NULL);
    }
    return 0;
}
