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

/* Set the first two, and zero the rest. The caller frees rows.items. */
typedef struct hl_listing {
    hl_sources *sources; /* has checked every row's file */
    uint64_t time;
    HL_ARRAY(hl_listing_row) rows;
} hl_listing;

/* Where the straight code that ends in a path's branch starts. */
uint64_t hl_path_block_start(const hl_profile *profile, const hl_path *path, size_t step);

/* Adds the lines, if it has any, of straight code up to and including `last`. */
hl_status hl_listing_add_block(hl_listing *listing, uint64_t start, uint64_t last, hl_error *err);

/* Adds a path's first `steps` branches, and the code that leads to each. */
hl_status hl_listing_add_path(hl_listing *listing, const hl_profile *profile, const hl_path *path,
                              size_t steps, hl_error *err);

/* How many inlined calls all of its code lies in. Each block starts with a row for each of them. */
size_t hl_listing_shared_depth(const hl_listing *listing);

#endif
