/* Cuts a stretch of a time axis into equal columns. */
#ifndef HL_SIM_VIEWER_TIMELINE_RULER_H
#define HL_SIM_VIEWER_TIMELINE_RULER_H

#include <stddef.h>
#include <stdint.h>

/* Column i holds what ends after from + i * step, and no later than from + (i + 1) * step. */
typedef struct hl_ruler {
    uint64_t from, step;
    size_t columns;
} hl_ruler;

/*
 * The finest ruler of at most `most` columns that covers the stretch. Its step is a
 * power of two and divides `from`, so columns stay put while a picture pans, and each is made of
 * whole columns of any finer ruler.
 */
static inline hl_ruler hl_ruler_over(uint64_t from, uint64_t to, size_t most)
{
    uint64_t last = to > from ? to - 1 : from;
    unsigned shift = 0;
    while (shift < 63 && (last >> shift) - (from >> shift) >= most)
        shift++;
    return (hl_ruler){from >> shift << shift, UINT64_C(1) << shift,
                      (size_t)((last >> shift) - (from >> shift)) + 1};
}

/* Where column `column` starts; with ruler.columns, where the last one ends. */
static inline uint64_t hl_ruler_edge(hl_ruler ruler, size_t column)
{
    return ruler.from + column * ruler.step;
}

#endif
