/* What the wrappers of libgomp's regions and of its tasks share. */
#ifndef HL_SIM_THREADS_RACES_PRELOAD_OPENMP_H
#define HL_SIM_THREADS_RACES_PRELOAD_OPENMP_H

#include "sim/threads/races/preload/annotate.h"

/* Apart from `body` and `data`, only the members' addresses matter. */
typedef struct region {
    void (*body)(void *);
    void *data;
    char start, end, copy, ordered;
    char barriers[2]; /* in turn, or a quick thread's next phase would seem to precede this one */
} region;

/* Where a thread is. A task starts with its creator's `region`, `barriers` and `group`. */
typedef struct member {
    region *region;
    unsigned barriers; /* how many it has passed */
    word children;     /* the tag that its tasks release for a taskwait; 0 until it has any */
    word group;        /* and for the end of the innermost taskgroup; 0 outside any */
} member;

extern _Thread_local __attribute__((visibility("hidden"))) member self;

/* The pattern is in Valgrind's Z-encoding, where Za is a wildcard. */
#define WRAP(pattern, ...)                                                                         \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, pattern)(__VA_ARGS__);                                 \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, pattern)(__VA_ARGS__)

/* Enough arguments for any of these functions; those that it does not have are ignored. */
#define ARGUMENTS word a, word b, word c, word d, word e, word f, word g, word h

/* Wraps a function so that it orders what comes before it, what comes after it, or both. */
#define ORDERS(pattern, before, after)                                                             \
    WRAP(pattern, ARGUMENTS)                                                                       \
    {                                                                                              \
        OrigFn original;                                                                           \
        VALGRIND_GET_ORIG_FN(original);                                                            \
        word result;                                                                               \
        release(before);                                                                           \
        CALL_FN_W_8W(result, original, a, b, c, d, e, f, g, h);                                    \
        acquire(after);                                                                            \
        return result;                                                                             \
    }

#define IN_REGION(member) (self.region ? (word)&self.region->member : 0)

#endif
