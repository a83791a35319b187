/* Lays code out as the source lines that it passes through, as instructions, or as addresses. */
#ifndef HL_SIM_PATHS_LISTING_H
#define HL_SIM_PATHS_LISTING_H

#include "models/loops/loops.h"
#include "models/prediction/mispredictions.h"
#include "traces/symbols/disassembly.h"
#include "traces/symbols/sources.h"

/* Before the first row of an inlined function comes a row for the line that calls it. */
typedef struct hl_listing_row {
    uint64_t address;
    const char *function;
    const char *word; /* its name without class and parameters; NULL if unknown */
    hl_source_line source;
    size_t depth;            /* of inlining: 0 in the function that holds the code */
    const char *instruction; /* NULL unless the row is one */
    const hl_loop *inner;    /* NULL unless the row stands for an inner loop */
    bool has_branch;
    hl_branch branch;                     /* at `address` */
    uint64_t ran, went_this_way;          /* how often that branch ran, and with this outcome */
    uint64_t predictions, mispredictions; /* of it, in the whole window; 0 if none were counted */
    bool is_hard_to_predict;
} hl_listing_row;

/* Set the first two members, and zero the rest. Without instructions, free(rows.items) will do. */
typedef struct hl_listing {
    hl_sources *sources; /* is made to check each row's file against its build */
    uint64_t time;       /* the branch number at which addresses are looked up */
    HL_ARRAY(hl_listing_row) rows;
    hl_instructions instructions; /* the ranges are the steps */
} hl_listing;

/* Code to be listed: blocks with the branches that end them, and inner loops. */
typedef HL_ARRAY(hl_iteration_step) hl_listed_steps;

/* The start of the basic block that ends in the path's branch number `step`, counting from 0. */
uint64_t hl_path_block_start(const hl_profile *profile, const hl_path *path, size_t step);

/* Adds a row for each source line of the code from `start` to `last`, both included. */
hl_status hl_listing_add_block(hl_listing *listing, uint64_t start, uint64_t last, hl_error *err);

/* Appends a block for each of the path's first `count` branches. */
hl_status hl_listed_steps_of_path(hl_listed_steps *steps, const hl_profile *profile,
                                  const hl_path *path, size_t count, hl_error *err);

/* Makes the listing of these steps one of instructions. If it fails, the listing is unchanged. */
hl_status hl_listing_disassemble(hl_listing *listing, const hl_iteration_step *steps, size_t count,
                                 hl_error *err);

/* Adds rows for the steps. Their branches' counts are left at 0. */
hl_status hl_listing_add_steps(hl_listing *listing, const hl_iteration_step *steps, size_t count,
                               hl_error *err);

/* Counts the outcomes of the rows' branches over all paths. */
hl_status hl_listing_count_paths(hl_listing *listing, const hl_profile *profile, hl_error *err);

/* Counts them over all that ran. A call is given its commonest callee. */
hl_status hl_listing_count_branches(hl_listing *listing, const hl_branch_set *set, hl_error *err);

/* Gives the rows' branches their mispredictions, which must be finished. */
void hl_listing_count_mispredictions(hl_listing *listing, const hl_mispredictions *counted);

/* Lists a path's first `steps` branches without instructions, and counts them over all paths. */
hl_status hl_listing_add_path(hl_listing *listing, const hl_profile *profile, const hl_path *path,
                              size_t steps, hl_error *err);

/*
 * For a listing of blocks: how many levels of inlined calls all of its code has in common. Each
 * block's rows start with one for each of those calls.
 */
size_t hl_listing_shared_depth(const hl_listing *listing);

void hl_listing_free(hl_listing *listing); /* accepts a zeroed one */

#endif
