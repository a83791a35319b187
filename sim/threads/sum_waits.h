/* Waits, added up by where they happened. */
#ifndef HL_SIM_THREADS_SUM_WAITS_H
#define HL_SIM_THREADS_SUM_WAITS_H

#include "sim/threads/summary.h"

/*
 * A thread's time in each state. If sites are selected, it is only that of the waits at those,
 * since nothing tells where the time between waits went.
 */
hl_thread_times hl_sum_thread_times(hl_thread_run *run, const hl_thread *thread,
                                    const hl_selection *selection);

typedef struct hl_wait_site {
    uint32_t site, object; /* the first such object */
    bool mixed;            /* whether there were others */
    hl_thread_state state;
    uint64_t count, time, spinning;
    hl_extent extent;
} hl_wait_site;

typedef HL_ARRAY(hl_wait_site) hl_wait_sites;

/* A total for each site and kind of object. The caller frees its `items`. */
hl_status hl_sum_wait_sites(hl_wait_sites *sites, hl_thread_run *run, const hl_selection *selection,
                            hl_error *err);

/* A call, or at a leaf, the wait itself. */
typedef struct hl_wait_node {
    uint32_t parent, depth; /* a root has depth 0, and no parent */
    uint32_t site;          /* 0 at a leaf */
    uint32_t object;        /* at a leaf, the first such object; and else 0 */
    bool mixed;             /* whether there were others */
    hl_thread_state state;  /* at a leaf */
    uint64_t count, time;
} hl_wait_node;

/* Each node comes before its children, and they before its next sibling. */
typedef HL_ARRAY(hl_wait_node) hl_wait_tree;

/* The waits as a tree of their callers, outermost at the roots. The caller frees its `items`. */
hl_status hl_sum_wait_tree(hl_wait_tree *tree, hl_thread_run *run, const hl_selection *selection,
                           hl_error *err);

#endif
