/* Hints to the compiler, for the few loops that take every run of a trace. */
#ifndef HL_COMMON_HOT_H
#define HL_COMMON_HOT_H

/* A part of such a loop. Its pointers to the loop's variables then leave those in registers. */
#define HL_HOT inline __attribute__((always_inline))

/* What such a loop seldom calls, and should not spend registers on. */
#define HL_APART __attribute__((noinline))

#define HL_SELDOM(condition) __builtin_expect(!!(condition), 0)

#endif
