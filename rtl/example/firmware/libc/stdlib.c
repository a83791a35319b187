/*
 * The heap hands out chunks whose sizes are powers of two, and keeps a list of the freed ones of
 * each size. So every call takes a few instructions, and hardly shows in a profile.
 */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZES = 31
};

typedef struct chunk {
    _Alignas(16) struct chunk *next; /* while it is free */
    unsigned order;                  /* 2^order bytes follow */
} chunk;

extern char bss_end[], ram_end[]; /* from link.ld */

static char *unused = bss_end;
static chunk *freed[SIZES];
static uint32_t random_state = 1;

void *malloc(size_t size)
{
    unsigned order = 4;
    while (order < SIZES - 1 && (size_t)1 << order < size)
        order++;
    chunk *found = freed[order];
    if (found) {
        freed[order] = found->next;
        return found + 1;
    }
    size_t needed = sizeof(chunk) + ((size_t)1 << order);
    if (needed > (uintptr_t)ram_end - (uintptr_t)unused)
        return NULL;
    found = (chunk *)unused;
    found->order = order;
    unused += needed;
    return found + 1;
}

void free(void *memory)
{
    if (!memory)
        return;
    chunk *given = (chunk *)memory - 1;
    given->next = freed[given->order];
    freed[given->order] = given;
}

void *calloc(size_t count, size_t size)
{
    void *memory = !size || count > SIZE_MAX / size ? NULL : malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *realloc(void *old, size_t size)
{
    size_t room = old ? (size_t)1 << ((chunk *)old - 1)->order : 0;
    if (old && size <= room)
        return old;
    void *memory = malloc(size);
    if (memory && old) {
        memcpy(memory, old, room);
        free(old);
    }
    return memory;
}

int abs(int n)
{
    return n < 0 ? -n : n;
}

/* Marsaglia's xorshift, whose state must not be 0. */
int rand(void)
{
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    random_state ^= random_state << 5;
    return (int)(random_state >> 1);
}

void srand(unsigned seed)
{
    random_state = seed ? seed : 1;
}

void libc_assertion_failed(const char *file, int line, const char *claim)
{
    printf("%s:%d: assertion failed: %s\n", file, line, claim);
    abort();
}
