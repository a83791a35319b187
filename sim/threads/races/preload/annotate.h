/*
 * This folder is a library that `races` preloads under Helgrind and DRD. It tells them of order
 * that they cannot see. It only ever states order that is really there, so it hides no race.
 */
#ifndef HL_SIM_THREADS_RACES_PRELOAD_ANNOTATE_H
#define HL_SIM_THREADS_RACES_PRELOAD_ANNOTATE_H

#include <dlfcn.h>
#include <valgrind/helgrind.h>

typedef unsigned long word;

/* What a thread did before a release precedes what any does after a later acquire of that tag. */
static inline void release(word tag)
{
    if (tag)
        ANNOTATE_HAPPENS_BEFORE(tag);
}

static inline void acquire(word tag)
{
    if (tag)
        ANNOTATE_HAPPENS_AFTER(tag);
}

/* Both tools take an atomic exchange for a read, so filling the cache is no race to them. */
static inline void *next_definition(void **cache, const char *name)
{
    if (!__atomic_load_n(cache, __ATOMIC_RELAXED))
        (void)__atomic_exchange_n(cache, dlsym(RTLD_NEXT, name), __ATOMIC_SEQ_CST);
    return __atomic_load_n(cache, __ATOMIC_RELAXED);
}

/* Declares `real`, the C library's function that ours of the same name stands in front of. */
#define DECLARE_REAL(name)                                                                         \
    static void *cache;                                                                            \
    __typeof__(name) *real;                                                                        \
    *(void **)&real = next_definition(&cache, #name)

#endif
