/* Gives each of four threads a block of rows. With -DMENDED, each takes every fourth row. */
#include <pthread.h>

#include "matrix.h"

static void *multiply_share(void *number)
{
    int share = *(const int *)number;
    for (int i = 0; i < SIZE / THREADS; i++) {
#ifdef MENDED
        multiply_row(i * THREADS + share);
#else
        multiply_row(share * (SIZE / THREADS) + i);
#endif
    }
    return NULL;
}

int main(void)
{
    static int numbers[THREADS] = {0, 1, 2, 3};
    pthread_t threads[THREADS];
    fill();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, multiply_share, &numbers[i]) != 0) /* the region */
            return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    print_corner();
    return 0;
}
