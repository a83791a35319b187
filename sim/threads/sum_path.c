/* Adds up the critical path by thread, state and site. */
#include "sim/threads/grouping.h"

static bool add_stretch(hl_path_totals *totals, hl_numbering *keys, hl_thread_run *run,
                        hl_stretch stretch)
{
    uint32_t number, site = hl_run_site(run, stretch.stack)->number;
    hl_path_total *total = hl_group(totals, keys, &number, stretch.row, site, stretch.state);
    if (!total)
        return false;
    uint64_t time = stretch.end - stretch.start;
    if (!total->time)
        *total = (hl_path_total){.row = stretch.row, .site = site, .state = stretch.state};
    total->time += time;
    total->serial += stretch.serial ? time : 0;
    if (time > total->longest.end - total->longest.start) {
        total->longest = (hl_extent){stretch.start, stretch.end};
        total->object = stretch.object;
    }
    return true;
}

static int compare_totals(const void *left, const void *right)
{
    const hl_path_total *a = left, *b = right;
    return hl_then(hl_compare(b->time, a->time), hl_compare(a->longest.start, b->longest.start));
}

hl_status hl_sum_critical_path(hl_path_totals *totals, hl_thread_run *run,
                               const hl_selection *selection, hl_error *err)
{
    *totals = (hl_path_totals){0};
    hl_numbering keys = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < run->critical_path.count; i++) {
        hl_stretch stretch = run->critical_path.items[i];
        stretch.start = hl_most(stretch.start, selection->start);
        stretch.end = hl_least(stretch.end, selection->end);
        if (stretch.start < stretch.end && hl_selects_row(selection, stretch.row))
            fits = add_stretch(totals, &keys, run, stretch);
    }
    hl_sort(totals, compare_totals);
    hl_numbering_free(&keys);
    return fits ? HL_OK : hl_fail_memory(err);
}
