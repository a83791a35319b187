/*
 * Multiplies a lower triangular matrix by a full one. Row i costs i + 1 steps, so four equal blocks
 * of rows cost 1, 3, 5 and 7 parts: the mean is 4/7 of the longest, an imbalance of 3/7.
 * Each row is padded to a fixed processor time a step, so that caches and neighbours cannot blur
 * it.
 */
#ifndef MATRIX_H
#define MATRIX_H

#include <stdio.h>
#include <time.h>

#ifndef SIZE
#define SIZE 400
#endif

#ifndef STEP_NS
#define STEP_NS 12000 /* 0 for no padding, and so the same branches in every run */
#endif

enum {
    THREADS = 4
};

static float a[SIZE][SIZE], b[SIZE][SIZE], product[SIZE][SIZE];

static void fill(void)
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            a[i][j] = b[i][j] = product[i][j] = (float)((i + j) % 3);
}

static long long processor_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void multiply_row(int i)
{
    long long end = processor_ns() + (i + 1LL) * STEP_NS;
    for (int j = 0; j < SIZE; j++) {
        float sum = 0;
        for (int k = 0; k <= i; k++)
            sum += a[i][k] * b[j][k]; /* b is stored transposed */
        product[i][j] = sum;
    }
    while (processor_ns() < end)
        continue;
}

static void print_corner(void)
{
    printf("%g\n", product[SIZE - 1][SIZE - 1]);
}

#endif
