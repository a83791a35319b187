/* For a function that the compiler must neither inline nor specialise for its callers. */
#ifndef HL_TESTS_SUPPORT_APART_H
#define HL_TESTS_SUPPORT_APART_H

#ifdef __clang__
#define APART static __attribute__((noinline, used))
#else
#define APART static __attribute__((noipa))
#endif

#endif
