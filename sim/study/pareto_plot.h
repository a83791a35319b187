/* Draws Pareto fronts as an SVG figure, one column of a paper wide. */
#ifndef HL_SIM_STUDY_PARETO_PLOT_H
#define HL_SIM_STUDY_PARETO_PLOT_H

#include <stdio.h>

#include "sim/study/pareto.h"

enum {
    HL_MAX_SERIES = 21 /* as many as can be told apart */
};

/* All text is valid UTF-8. */
typedef struct hl_plot {
    const hl_pareto_point *points; /* sorted as for their fronts; at least one; all finite */
    size_t point_count;
    const char *const *series; /* their names; one series without a name has no legend */
    size_t series_count;
    const char *cost_label, *score_label;
    bool linear_cost;
} hl_plot;

/*
 * Writes a whole SVG file; the caller checks the stream for errors. The cost axis is logarithmic,
 * unless linear_cost is set or some cost is not above 0.
 */
void hl_plot_write(const hl_plot *plot, FILE *stream);

#endif
