/* Lays code out as the source lines that it passes through, or else as addresses. */
#ifndef HL_SIM_PATHS_LISTING_H
#define HL_SIM_PATHS_LISTING_H

#include "models/profile/profile.h"
#include "traces/symbols/sources.h"

/* Before the first row of an inlined function comes a row for the line that calls it. */
typedef struct hl_listing_row {
    uint64_t address;
    const char *function;
    const char *word; /* its name without class and parameters; NULL if unknown */
    hl_source_line source;
    size_t depth; /* of inlining: 0 in the function that holds the code */
    bool has_branch;
    hl_branch branch;            /* at `address` */
    uint64_t ran, went_this_way; /* how often that branch lay in any path, and with this outcome */
} hl_listing_row;

/* Set the first two members, and zero the rest. The caller frees rows.items. */
typedef struct hl_listing {
    hl_sources *sources; /* is made to check each row's file against its build */
    uint64_t time;       /* the branch number at which addresses are looked up */
    HL_ARRAY(hl_listing_row) rows;
} hl_listing;

/* The start of the basic block that ends in the path's branch number `step`, counting from 0. */
uint64_t hl_path_block_start(const hl_profile *profile, const hl_path *path, size_t step);

/* Adds a row for each source line of the code from `start` to `last`, both included. */
hl_status hl_listing_add_block(hl_listing *listing, uint64_t start, uint64_t last, hl_error *err);

/*
 * Adds rows for a path's first `steps` branches and the code that leads to each. Counts those
 * branches' outcomes over the whole profile.
 */
hl_status hl_listing_add_path(hl_listing *listing, const hl_profile *profile, const hl_path *path,
                              size_t steps, hl_error *err);

/*
 * For a listing of blocks: how many levels of inlined calls all of its code has in common. Each
 * block's rows start with one for each of those calls.
 */
size_t hl_listing_shared_depth(const hl_listing *listing);

#endif
