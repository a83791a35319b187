/*
 * What the programs of nests.c share. Built with -DCOUNT, each loop counts its own entries, trips
 * and routes, and the program prints them as JSON. Without it, the compiler sees only the loops.
 */
#ifndef NEST_COUNTS_H
#define NEST_COUNTS_H

#include <stdio.h>
#include <stdlib.h>

enum {
    DATA = 1024,
    MOST_LOOPS = 512,
    MOST_ROUTES = 1024
};

extern unsigned data[DATA], lengths[DATA], out[DATA];
extern volatile unsigned sink;
void note(unsigned value);
__attribute__((cold)) void warn(unsigned value);

/* Keeps the compiler from merging or emptying arms, and from replacing a loop by its result. */
#define MARK(arm) __asm__ volatile("nop /* " #arm " */")

#ifndef COUNT
#define ENTER(loop) (void)0
#define TRIP(loop) MARK(trip loop)
#define ARM(loop, arm) MARK(arm)
#define REPORT(loop, function, first, last, is_innermost) (void)0
#else
static struct {
    unsigned long entries, trips, route, routes[MOST_ROUTES], counts[MOST_ROUTES];
    int is_new;
} loops[MOST_LOOPS];

static void end_trip(int loop)
{
    int i = 0;
    while (loops[loop].counts[i] && loops[loop].routes[i] != loops[loop].route)
        if (++i == MOST_ROUTES)
            abort();
    loops[loop].routes[i] = loops[loop].route;
    loops[loop].counts[i] += loops[loop].trips > 0;
    loops[loop].route = 0;
}

static int commonest_first(const void *a, const void *b)
{
    return (int)*(const unsigned long *)b - (int)*(const unsigned long *)a;
}

static void report(int loop, int function, int first, int last, int is_innermost)
{
    end_trip(loop);
    qsort(loops[loop].counts, MOST_ROUTES, sizeof(unsigned long), commonest_first);
    printf("{\"function\": \"f%d\", \"first\": %d, \"last\": %d, \"entries\": %lu, \"trips\": %lu, "
           "\"is_innermost\": %s, \"top\": [%lu, %lu]}\n",
           function, first, last, loops[loop].entries, loops[loop].trips,
           is_innermost ? "true" : "false", loops[loop].counts[0], loops[loop].counts[1]);
}

/* An entry counts once it makes a trip. */
#define ENTER(loop) (loops[loop].is_new = 1)
#define TRIP(loop)                                                                                 \
    (end_trip(loop), loops[loop].trips++, loops[loop].entries += loops[loop].is_new,               \
     loops[loop].is_new = 0)
#define ARM(loop, arm) (loops[loop].route = loops[loop].route * 1009 + (arm))
#define REPORT report
#endif

#endif
