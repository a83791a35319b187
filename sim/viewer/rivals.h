/*
 * Pareto fronts under every filter at once, since a saved report has no server to ask.
 *
 * A design's rivals are the designs that beat it. Filters and series only ever compare a design
 * with those that equal it in some parameters, so all that matters of a rival is the set of
 * parameters in which it differs. Say a design's rivals differ from it in {ways} and in {entries,
 * policy}. Then it is on the front just when `ways` is held fixed, and so is `entries` or `policy`.
 */
#ifndef HL_SIM_VIEWER_RIVALS_H
#define HL_SIM_VIEWER_RIVALS_H

#include <stdint.h>

#include "common/error.h"
#include "sim/study/pareto.h"

enum {
    HL_MAX_RIVAL_PARAMETERS = 64
};

/*
 * Gets a beaten point's item, and for its rivals the sets of parameters that differ, a bit for
 * each. No set contains another. The array is valid during the call.
 */
typedef void hl_rivals_taker(void *taker, size_t item, const uint64_t *sets, size_t count);

typedef struct hl_rivals_query {
    const uint32_t
        *values; /* `parameters` numbers for each item; equal values have equal numbers */
    size_t parameters;
    bool less_is_better; /* of the score */
    hl_rivals_taker *take;
    void *taker;
} hl_rivals_query;

/* Sorts the points, which are of one series, and calls `take` for each that is off its front. */
hl_status hl_rivals_find(hl_pareto_point *points, size_t count, const hl_rivals_query *query,
                         hl_error *err);

#endif
