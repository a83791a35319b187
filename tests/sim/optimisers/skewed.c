/*
 * A program whose counts are known, and whose branches go the way that compilers do not expect.
 * Usage: skewed [ROUNDS]. The tests count lines from the top of each function, so add none there.
 */
#include <stdlib.h>

#define APART __attribute__((noinline))

static volatile int sink;

static APART void often(void)
{
    sink += 1;
}

static APART void seldom(void)
{
    sink += 2;
}

static APART void never(void)
{
    sink += 3;
}

static void (*volatile handlers[])(void) = {often, seldom};

static inline __attribute__((always_inline)) void choose(int i)
{
    if (i % 8 != 0)
        often();
    else
        seldom();
    sink = i;
}

static APART void dispatch(int i)
{
    switch (i % 6) {
    case 0:
        sink *= 3;
        break;
    case 1:
        sink ^= 5;
        break;
    case 2:
        sink |= 7;
        break;
    case 3:
        sink &= 9;
        break;
    case 4:
        sink -= 11;
        break;
    default:
        break;
    }
}

APART int work(int rounds);

int work(int rounds)
{
    for (int i = 0; i < rounds; i++) {
        choose(i);
        if (sink >= 0)
            handlers[i % 4 == 0]();
        else
            never();
        if (i % 100 > 98)
            sink = 0;
        dispatch(i);
    }
    return rounds;
}

#ifndef LIBRARY
int main(int argc, char **argv)
{
    return !work(argc > 1 ? (int)strtol(argv[1], NULL, 10) : 8000);
}
#endif
