/* The designs of a database, laid out by cost and score for a Pareto front. */
#ifndef HL_SIM_STUDY_COMPARISON_H
#define HL_SIM_STUDY_COMPARISON_H

#include "common/array.h"
#include "sim/study/database.h"
#include "sim/study/pareto.h"

/* The first three are columns of the view `means`. */
typedef struct hl_comparison_request {
    const char *cost, *score;
    const char *by;    /* a series for each of its values */
    const char *where; /* a user's condition on the view `results`, or NULL */

    /* Sees each row of `means` that becomes a point; the first is item 0. */
    hl_row_taker *take;
    void *taker;
} hl_comparison_request;

typedef struct hl_comparison {
    HL_ARRAY(hl_pareto_point) points; /* by series, and then from the best cost to the worst */
    HL_ARRAY(char *) series;          /* their names; "" for the designs that have none */
    bool cost_is_a_gain;              /* more of it is better, as of Fmax */
    size_t unfinished; /* designs left out, since some of their points are missing or failed */
    size_t unknown;    /* designs left out, since they have no such cost or score */
} hl_comparison;

/*
 * Reads the designs and finds the fronts. HL_MISUSE for an unknown column, or for designs that were
 * not scored alike unless `by` puts them in different series. The caller frees it either way.
 */
hl_status hl_comparison_make(hl_comparison *comparison, hl_database *db,
                             const hl_comparison_request *request, hl_error *err);

/* Frees what it holds, and zeroes it. */
void hl_comparison_free(hl_comparison *comparison);

/* Sets *less to 0 for Fmax and for the scores that do not say otherwise, and to 1 for other
 * columns. */
hl_status hl_comparison_less_is_better(hl_database *db, int64_t *less, const char *column,
                                       hl_error *err);

#endif
