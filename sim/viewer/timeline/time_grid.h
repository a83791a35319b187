/* Cuts a range of time into equal columns. */
#ifndef HL_SIM_VIEWER_TIMELINE_TIME_GRID_H
#define HL_SIM_VIEWER_TIMELINE_TIME_GRID_H

#include <stddef.h>
#include <stdint.h>

/* Column i holds what ends after from + i * step, and no later than from + (i + 1) * step. */
typedef struct hl_time_grid {
    uint64_t from, step;
    size_t columns;
} hl_time_grid;

/*
 * The finest grid of at most `most` columns that covers the range. Its step is a
 * power of two and divides `from`, so columns stay put while a chart pans, and each is made of
 * whole columns of any finer grid.
 */
static inline hl_time_grid hl_time_grid_over(uint64_t from, uint64_t to, size_t most)
{
    uint64_t last = to > from ? to - 1 : from;
    unsigned shift = 0;
    while (shift < 63 && (last >> shift) - (from >> shift) >= most)
        shift++;
    return (hl_time_grid){from >> shift << shift, UINT64_C(1) << shift,
                          (size_t)((last >> shift) - (from >> shift)) + 1};
}

/* Where column `column` starts; with grid.columns, where the last one ends. */
static inline uint64_t hl_time_grid_edge(hl_time_grid grid, size_t column)
{
    return grid.from + column * grid.step;
}

#endif
