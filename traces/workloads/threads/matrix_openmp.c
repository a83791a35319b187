/* Gives each of four threads a block of rows. With -DMENDED, each takes every fourth row. */
#include "matrix.h"

#ifdef MENDED
#define CHUNK 1
#else
#define CHUNK (SIZE / THREADS)
#endif

int main(void)
{
    fill();
#pragma omp parallel for num_threads(THREADS) schedule(static, CHUNK) /* the region */
    for (int i = 0; i < SIZE; i++)
        multiply_row(i);
    print_corner();
    return 0;
}
