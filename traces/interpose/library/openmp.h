/* What the wrappers of libgomp share. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_OPENMP_H
#define HL_TRACES_INTERPOSE_LIBRARY_OPENMP_H

#include "traces/interpose/library/locks.h"

enum {
    HL_GOMP_COPIES = 16
};

/* A region's or a task's function. */
typedef void hl_omp_body(void *);

/* The execution of a region in which the thread is working, or 0. */
extern __thread uint64_t hl_omp_region;

/*
 * Plug-ins may each bring a private copy of libgomp, as Python's packages do. This is the number of
 * the one that the thread used last; 0 stands for the one that the whole program shares.
 */
extern __thread unsigned hl_gomp_copy;

/* Sets hl_gomp_copy to the one that the code at this address is linked with, if there is one. */
void hl_gomp_choose(uintptr_t code);

/* A function of that copy. `found` keeps its address in each. */
void *hl_gomp_find(void *_Atomic found[HL_GOMP_COPIES], const char *name);

/* libgomp's own function, for the code at an address. */
#define GOMP_FOR(code, name)                                                                       \
    ({                                                                                             \
        static void *_Atomic found_[HL_GOMP_COPIES];                                               \
        hl_gomp_choose((uintptr_t)(code));                                                         \
        (__typeof__(name) *)hl_gomp_find(found_, #name);                                           \
    })

/* The same for a wrapper's caller. */
#define GOMP(name) GOMP_FOR(__builtin_return_address(0), name)

#endif
