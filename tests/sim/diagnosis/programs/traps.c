/*
 * Runs the function that its argument names. Each could mislead a rule. Built with -O0, so each
 * keeps its shape unless it says otherwise.
 */
#include <string.h>

enum {
    TURNS = 40000
};

#define OPTIMISED(level) __attribute__((noinline, optimize(level)))
#define FOUR_TIMES(statement) statement statement statement statement
/* The top bit of a linear congruential generator. */
#define TOSS() ((seed = seed * 1664525 + 1013904223) >> 31)

static volatile unsigned sum, other;
static unsigned seed, data[1024];

static void pattern(void)
{
    for (unsigned i = 0; i < TURNS; i++)
        if (i & 2)
            sum++;
}

static void coin(void)
{
    for (unsigned i = 0; i < TURNS; i++)
        if (TOSS())
            sum++;
}

static void stretches(void)
{
    for (unsigned i = 0; i < TURNS; i++)
        if (i & 64)
            sum++;
}

static void five_coins(void)
{
    for (unsigned i = 0; i < TURNS; i++) {
        FOUR_TIMES(if (TOSS()) sum += 1;)
        if (TOSS())
            sum++;
    }
}

// NOLINTBEGIN(clang-diagnostic-unknown-attributes): gcc builds it
/* The compiler moves the rare arm out of line, from where it jumps back. */
OPTIMISED("O2") static void nest(void)
{
    for (unsigned i = 0; i < TURNS / 25; i++)
        for (unsigned j = 0; j < 100; j++)
            if (__builtin_expect(j % 10 == 3, 0))
                other += i;
            else
                sum += j;
}

/* Each trip does eight elements or more. */
OPTIMISED("O3") static void vectorised(void)
{
    for (unsigned i = 0; i < TURNS / 20; i++) {
#pragma GCC unroll 2
        for (unsigned j = 0; j < 1024; j++)
            data[j] += j;
        __asm__ volatile("" : : "r"(data) : "memory");
    }
}
// NOLINTEND(clang-diagnostic-unknown-attributes)

static void unrolled(void)
{
    for (unsigned i = 0; i < TURNS; i++) {
        FOUR_TIMES(FOUR_TIMES(sum += i;))
    }
}

static void short_and_heavy(void)
{
    for (unsigned i = 0; i < TURNS / 4; i++)
        for (unsigned j = 0; j < 3; j++) {
            FOUR_TIMES(FOUR_TIMES(sum += j;))
        }
}

/* Four trips make the outer loop, which has one route, hold over 5% of the instructions. */
static void outer(void)
{
    for (unsigned i = 0; i < TURNS / 4; i++)
        for (unsigned j = 0; j < 4; j++)
            if (TOSS())
                sum++;
}

static void choose(unsigned bits)
{
    if (bits & 1)
        sum++;
    if (bits & 2)
        sum++;
}

/* These two do most of their work themselves, and their callee goes two ways, or four. */
static void two_in_callee(void)
{
    for (unsigned i = 0; i < TURNS; i++) {
        FOUR_TIMES(sum += i;)
        choose(TOSS());
    }
}

static void four_in_callee(void)
{
    for (unsigned i = 0; i < TURNS; i++) {
        FOUR_TIMES(sum += i;)
        choose(i);
    }
}

static void operate(unsigned bits)
{
    choose(bits);
    choose(bits >> 2);
}

static void dispatch(void)
{
    for (unsigned i = 0; i < TURNS; i++)
        operate(i);
}

static unsigned fib(unsigned n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void recursive(void)
{
    sum = fib(22);
}

static void reenter(unsigned depth)
{
    for (unsigned i = 0; i < TURNS / 4; i++)
        sum += i;
    if (depth)
        reenter(depth - 1);
}

static void reentered(void)
{
    reenter(4);
}

#define RUN(name)                                                                                  \
    if (strcmp(argv[argc - 1], #name) == 0)                                                        \
    name()

int main(int argc, char **argv)
{
    RUN(pattern);
    RUN(coin);
    RUN(stretches);
    RUN(five_coins);
    RUN(nest);
    RUN(vectorised);
    RUN(unrolled);
    RUN(short_and_heavy);
    RUN(outer);
    RUN(two_in_callee);
    RUN(four_in_callee);
    RUN(dispatch);
    RUN(recursive);
    RUN(reentered);
    return 0;
}
