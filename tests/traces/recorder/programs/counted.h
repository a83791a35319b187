/* Defines a function whose one path runs exactly `count` times, whatever the compiler. */
#ifndef COUNTED_H
#define COUNTED_H

/* A loop of n passes takes its back edge n - 1 times, and the first of those ends no path. */
#define COUNTED_LOOP(name)                                                                         \
    static __attribute__((noinline)) void name(unsigned long count)                                \
    {                                                                                              \
        count += 2;                                                                                \
        __asm__ volatile("1: nop; dec %0; jnz 1b" : "+r"(count) : : "cc");                         \
    }

#endif
