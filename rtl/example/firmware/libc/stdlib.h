/* The end of a run, a heap, and random numbers. */
#ifndef LIBC_STDLIB_H
#define LIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff

/* exit prints the block's table, as a return from main does. abort ends the run as a failure. */
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);

/* The heap is the RAM that the program leaves free. */
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *old, size_t size);
void free(void *memory);

int abs(int n);
int rand(void);
void srand(unsigned seed);

#endif
