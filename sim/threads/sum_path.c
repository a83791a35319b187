/* Adds up the critical path by thread, state and site. */
#include "sim/threads/sum_path.h"

#include "sim/threads/grouping.h"

static bool add_interval(hl_path_totals *totals, hl_numbering *keys, hl_thread_run *run,
                         hl_critical_interval interval)
{
    uint32_t number, site = hl_run_site(run, interval.stack)->number;
    hl_path_total *total = hl_group(totals, keys, &number, interval.thread, site, interval.state);
    if (!total)
        return false;
    uint64_t time = interval.end - interval.start;
    if (!total->time)
        *total = (hl_path_total){.thread = interval.thread, .site = site, .state = interval.state};
    total->time += time;
    total->serial += interval.serial ? time : 0;
    if (time > total->longest.end - total->longest.start) {
        total->longest = (hl_extent){interval.start, interval.end};
        total->object = interval.object;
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
        hl_critical_interval interval = run->critical_path.items[i];
        interval.start = hl_most(interval.start, selection->start);
        interval.end = hl_least(interval.end, selection->end);
        if (interval.start < interval.end && hl_selects_thread(selection, interval.thread))
            fits = add_interval(totals, &keys, run, interval);
    }
    hl_sort(totals, compare_totals);
    hl_numbering_free(&keys);
    return fits ? HL_OK : hl_fail_memory(err);
}
