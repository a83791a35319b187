/* How listings of paths, iterations and loops are described. docs/commands/show.md defines the
 * keys. */
#ifndef HL_SIM_REPORT_LISTING_H
#define HL_SIM_REPORT_LISTING_H

#include "sim/paths/loop_profile.h"
#include "sim/paths/unrolling.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* The variants of a listing on the screen. */
enum {
    HL_WITH_LINES = 1,        /* some row has a source line */
    HL_WITH_TEXT = 2,         /* and some line's text could be read */
    HL_WITH_INSTRUCTIONS = 4, /* in place of that: one column has both text and instructions */
    HL_WITH_RUNS = 8,    /* the rows are not of one route, so some ran more often than others */
    HL_WITH_MISSES = 16, /* a predictor has run */
};

extern const hl_fields hl_listing_row_fields;

/* A new array with an object for each row. */
json_t *hl_json_listing(const hl_listing *listing);

/* A new object with a path of the profile, and under `rows` the listing that was made of it. */
json_t *hl_json_listed_path(const hl_profile *profile, const hl_path *path,
                            const hl_listing *listing);

/* The same for one of a loop's iterations. */
json_t *hl_json_listed_iteration(const hl_loop_profile *found, const hl_loop *loop,
                                 const hl_iteration *iteration, const hl_listing *listing);

/* The same for a loop, with its nest and its commonest iterations. */
json_t *hl_json_listed_loop(const hl_loop_profile *found, const hl_loop *loop,
                            const hl_unrolling *unrolling, const hl_listing *listing);

#endif
