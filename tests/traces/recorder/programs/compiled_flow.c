/* The control flow that compilers make: jump tables, tail calls, recursion and long blocks. */
#include "bare.h"

static volatile unsigned sink;

static NOINLINE unsigned through_a_table(unsigned x)
{
    switch (x % 9) {
    case 0:
        return sink + 3;
    case 1:
        return sink * 5;
    case 2:
        return sink ^ 77;
    case 3:
        return sink - x;
    case 4:
        return sink << 2;
    case 5:
        return sink / 7;
    case 7:
        return ~sink;
    default:
        return 1;
    }
}

static NOINLINE unsigned is_odd(unsigned n);

static NOINLINE unsigned is_even(unsigned n)
{
    return n ? is_odd(n - 1) : 1;
}

static NOINLINE unsigned is_odd(unsigned n)
{
    return n ? is_even(n - 1) : 0;
}

static NOINLINE unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

#define FOUR(x) x x x x

/* Several times the length at which Valgrind cuts a block. */
static NOINLINE unsigned long_block(unsigned x)
{
    FOUR(FOUR(FOUR(FOUR(sink += x;))))
    return x;
}

static unsigned (*volatile const functions[])(unsigned) = {through_a_table, is_even, fibonacci,
                                                           long_block};

static NOINLINE unsigned tail_call_through_pointer(unsigned x)
{
    return functions[x % 4](x % 11);
}

void start(void)
{
    /* Short enough for Valgrind to unroll, if it were allowed to. */
    for (unsigned i = 0; i < 2500; i++)
        sink = i;
    for (unsigned i = 0; i < 40; i++) {
        sink = through_a_table(i) + tail_call_through_pointer(i);
        for (unsigned j = i; j > 1; j = j % 2 ? 3 * j + 1 : j / 2)
            if (j > 100)
                break;
    }
    leave(0);
}
