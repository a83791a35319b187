/* What the summaries share: totals found by a key. */
#ifndef HL_SIM_THREADS_GROUPING_H
#define HL_SIM_THREADS_GROUPING_H

#include "sim/threads/summary.h"

/*
 * The item of `totals` for the key, which is zeroed if it is new; NULL when memory runs out.
 * `keys` is a numbering that nothing else adds to, and `number` a variable to hold the place.
 */
#define hl_group(totals, keys, number, ...)                                                        \
    (hl_numbering_get(keys, (hl_triple){__VA_ARGS__}, number) &&                                   \
             hl_array_extend(totals, (size_t) * (number) + 1)                                      \
         ? &(totals)->items[*(number)]                                                             \
         : NULL)

/* The part of a span that lies in the range, which it must touch. */
static inline void hl_extent_add_selected(hl_extent *extent, const hl_selection *selection,
                                          uint64_t start, uint64_t end)
{
    hl_extent_add(extent, hl_most(start, selection->start), hl_least(end, selection->end));
}

#endif
