/* The rows of a call tree that a filter and a least share leave. The filter comes first. */
#ifndef HL_SIM_PATHS_CALL_LISTING_H
#define HL_SIM_PATHS_CALL_LISTING_H

#include "sim/paths/call_tree.h"
#include "sim/paths/code_filter.h"

typedef struct hl_call_query {
    hl_code_filter filter; /* its `loop` stands for the function that holds that address */
    bool flat;             /* totals rather than nodes */
    double min_share;      /* percent: of all that passes the filter, or else of `whole` */
    uint64_t whole;        /* instructions */
} hl_call_query;

/* It must not move. */
typedef struct hl_call_listing {
    const hl_call_tree *tree; /* whose nodes or totals the rows number */
    hl_call_tree filtered;    /* only nodes and totals; it borrows the functions */
    hl_call_rows rows;
} hl_call_listing;

/*
 * Lists a finished tree, which must outlive the listing. Under a filter, each function that passes
 * hangs from its thread's root, with the calls from all its callers summed, unless it ran inside
 * another that passes. A root then holds only those, and a thread without any has no row. Free the
 * listing even if this fails.
 */
hl_status hl_call_listing_make(hl_call_listing *listing, const hl_call_tree *tree,
                               const hl_call_query *query, hl_error *err);

void hl_call_listing_free(hl_call_listing *listing); /* accepts a zeroed one */

#endif
