/*
 * Joins a loop's pieces into iterations. The table does not say which piece followed which, so the
 * trips that reach a joint are shared among the pieces that leave it, in proportion to their
 * counts:
 *
 *     start --A--> J   60        J --C--> end   75        AC  45      BC  30
 *     start --B--> J   40        J --D--> end   25        AD  15      BD  10
 *
 * That is exact unless the way on from a joint depends on the way to it.
 */
#ifndef HL_MODELS_NAMING_JOINING_H
#define HL_MODELS_NAMING_JOINING_H

#include "models/naming/pieces.h"

enum {
    HL_NAMED_ITERATIONS = 2
};

typedef struct hl_joined_trips {
    uint64_t trips;
    hl_capped_slot commonest[HL_NAMED_ITERATIONS]; /* routes and counts */
    size_t named;                                  /* how many of those there are */
} hl_joined_trips;

/* The pieces must all be of that loop, and are reordered. False when memory runs out. */
bool hl_pieces_join(hl_piece *pieces, size_t count, const hl_routes *routes, uint32_t loop,
                    hl_joined_trips *joined);

#endif
