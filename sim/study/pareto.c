/*
 * Sorts each series by cost. Going up in cost, a point is then on the front if it scores better
 * than all before it. Of the (cost, score) points (1, 0.5), (2, 0.4), (3, 0.8) and (4, 0.8), the
 * first and the third are.
 */
#include "sim/study/pareto.h"

#include <stdlib.h>

#include "common/search.h"

static int compare_points(const void *left, const void *right, void *sign)
{
    const hl_pareto_point *a = left, *b = right;
    if (a->series != b->series)
        return hl_compare(a->series, b->series);
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    if (a->score != b->score)
        return *(double *)sign * (a->score - b->score) > 0 ? -1 : 1;
    return hl_compare(a->item, b->item);
}

void hl_pareto_find_front(hl_pareto_point *points, size_t count, bool less_is_better)
{
    double sign = less_is_better ? -1 : 1;
    if (count)
        qsort_r(points, count, sizeof *points, compare_points, &sign);
    const hl_pareto_point *best = NULL;
    for (hl_pareto_point *point = points; count--; point++) {
        point->on_front =
            !best || best->series != point->series || sign * (point->score - best->score) > 0;
        best = point->on_front ? point : best;
    }
}
