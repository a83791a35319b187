/*
 * Looks for signs that one of the machine's trips does the work of several of the source's. It
 * would rather miss a sign than see one in a plain loop.
 */
#ifndef HL_SIM_PATHS_UNROLLING_H
#define HL_SIM_PATHS_UNROLLING_H

#include "sim/paths/listing.h"

/* Zeroed, there is no sign. The rows are the listing's. */
typedef struct hl_unrolling {
    const hl_listing_row *vector;   /* an instruction that computes on vectors */
    const hl_listing_row *repeated; /* one whose operator has several copies in one iteration */
    size_t copies;
} hl_unrolling;

/* `body` is a listing of the loop's instructions, and `iteration` its commonest. */
hl_status hl_find_unrolling(hl_unrolling *found, const hl_listing *body,
                            const hl_iteration *iteration, hl_error *err);

#endif
