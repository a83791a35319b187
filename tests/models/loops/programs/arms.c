/* A nest of as many rows and columns as the arguments say. One column in ten takes the rare arm. */
#include <stdio.h>
#include <stdlib.h>

#include "../../../support/apart.h"

volatile long rare, common;

APART long work(int rows, int cols, const int *a)
{
    long sum = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            if (a[j] == 0) {
                rare += i;
                sum ^= j;
            } else {
                common += j;
                sum += a[j];
            }
        }
        sum += rare;
    }
    return sum;
}

int main(int argc, char **argv)
{
    int rows = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    int cols = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    int *a = malloc(sizeof *a * (cols + 64));
    for (int j = 0; j < cols + 64; j++)
        a[j] = j % 10 == 3 ? 0 : j + 1;
    printf("%ld\n", work(rows, cols, a));
    free(a);
    return 0;
}
