/* Defines a function whose one path runs exactly `count` times, whatever the compiler. */
#ifndef COUNTED_H
#define COUNTED_H

#if defined(__aarch64__) || defined(__arm__)
#define COUNT_DOWN "subs %0, %0, #1; bne 1b"
#elif defined(__riscv)
#define COUNT_DOWN "addi %0, %0, -1; bnez %0, 1b"
#else
#define COUNT_DOWN "dec %0; jnz 1b"
#endif

/* A loop of n passes takes its back edge n - 1 times, and the first of those ends no path. */
#define COUNTED_LOOP(name)                                                                         \
    static __attribute__((noinline)) void name(unsigned long count)                                \
    {                                                                                              \
        count += 2;                                                                                \
        __asm__ volatile("1: nop; " COUNT_DOWN : "+r"(count) : : "cc");                            \
    }

#endif
