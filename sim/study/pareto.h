/* Pareto fronts of a score against a cost, one for each series. */
#ifndef HL_SIM_STUDY_PARETO_H
#define HL_SIM_STUDY_PARETO_H

#include <stdbool.h>
#include <stddef.h>

typedef struct hl_pareto_point {
    size_t series;
    double cost, score;
    double spread; /* of the score, either way; 0 if it is not known */
    size_t item;   /* the caller's number for it; of equal points, the lowest is on the front */
    bool on_front; /* no other point of its series is as cheap and as good */
} hl_pareto_point;

/*
 * Sorts the points by series and then by cost, and sets on_front. Less cost is always better;
 * `less_is_better` is about the score.
 */
void hl_pareto_find_front(hl_pareto_point *points, size_t count, bool less_is_better);

#endif
