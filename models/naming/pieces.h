/*
 * Cuts walks into pieces of trips. A path starts and ends wherever a jump leads back, which need
 * not be at a header. So a path may hold the end of one trip and the start of the next, and one
 * trip may be spread over several paths. Here H is the header, and the jump from C back to J is a
 * latch:
 *
 *     path:    J --> D --> H --> A --> C --> J
 *     pieces:  J --> D --> end      start --> H --> A --> C --> J
 *
 * A joint is a place within a trip where pieces meet: a block of the loop, such as J, or one of its
 * inner loops. The number of a route is a sum over its edges (routes.h), so a piece needs only its
 * part of that sum.
 */
#ifndef HL_MODELS_NAMING_PIECES_H
#define HL_MODELS_NAMING_PIECES_H

#include "models/naming/walks.h"

/* What stands in a piece in the place of a joint. */
enum {
    HL_TRIP_START = INT32_MAX - 2,
    HL_TRIP_END,
    HL_NO_TRIP, /* the test at the top failed, or the loop was entered before its first trip */
};

typedef struct hl_piece {
    uint32_t loop;
    uint32_t from, to; /* a block; an inner loop's number after those of all blocks; or the above */
    uint64_t sum;
    double count;
} hl_piece;

typedef HL_ARRAY(hl_piece) hl_pieces;

/* The joint of the loop that is this block, or holds it. */
uint32_t hl_joint_at(const hl_routes *routes, uint32_t loop, uint32_t block);

/* Appends the walk's pieces, of every loop that it passes. False when memory runs out. */
bool hl_pieces_cut(hl_pieces *pieces, const hl_routes *routes, const hl_graph_walks *walks,
                   const hl_graph_walk *walk);

/* The same for a walk that has only this edge. */
bool hl_pieces_cut_edge(hl_pieces *pieces, const hl_routes *routes, const hl_graph_edge *edge,
                        double count);

#endif
