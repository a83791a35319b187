/*
 * Compares the threads' work in each phase, so that threads that take turns at being slow do not
 * look balanced.
 */
#include "sim/threads/sum_regions.h"

#include "sim/threads/grouping.h"

typedef struct summing {
    hl_region_totals *regions;
    hl_thread_run *run;
    const hl_selection *selection;
    hl_numbering region_keys, surplus_keys;
    HL_ARRAY(int64_t) surpluses; /* by region and thread: its work less the mean */
    HL_ARRAY(uint64_t) work;     /* of the current phase's selected parts */
    HL_ARRAY(uint32_t) threads;
} summing;

static bool measure(summing *s, const hl_phase *phase)
{
    s->work.count = s->threads.count = 0;
    for (uint32_t i = 0; i < phase->parts; i++) {
        const hl_phase_part *part = &s->run->parts.items[phase->first_part + i];
        if (!hl_selects_thread(s->selection, part->thread))
            continue;
        hl_thread_times times = hl_thread_times_of(&s->run->threads.items[part->thread],
                                                   hl_most(part->start, s->selection->start),
                                                   hl_least(part->end, s->selection->end));
        if (!hl_array_push(&s->work, times.alive - times.in[HL_STATE_READY]) ||
            !hl_array_push(&s->threads, part->thread))
            return false;
    }
    return true;
}

static bool add_surpluses(summing *s, uint32_t region, uint64_t mean)
{
    for (size_t i = 0; i < s->work.count; i++) {
        uint32_t number;
        int64_t *surplus =
            hl_group(&s->surpluses, &s->surplus_keys, &number, region, s->threads.items[i], 0);
        if (!surplus)
            return false;
        *surplus = (int64_t)((uint64_t)*surplus + s->work.items[i] - mean);
    }
    return true;
}

static bool add_phase(summing *s, const hl_phase *phase)
{
    if (!measure(s, phase))
        return false;
    size_t threads = s->work.count;
    if (threads < 2)
        return true;
    uint64_t longest = 0, sum = 0;
    for (size_t i = 0; i < threads; i++) {
        longest = hl_most(longest, s->work.items[i]);
        sum += s->work.items[i];
    }
    uint32_t number, site = hl_run_site(s->run, phase->stack)->number;
    hl_region_total *total = hl_group(s->regions, &s->region_keys, &number, phase->kind, site, 0);
    if (!total)
        return false;
    total->kind = phase->kind;
    total->site = site;
    total->threads = (uint32_t)hl_most(total->threads, threads);
    total->phases += phase->start >= s->selection->start;
    total->longest += longest;
    total->mean += sum / threads;
    total->lost += longest * threads - sum;
    hl_extent_add_selected(&total->extent, s->selection, phase->start, phase->end);
    return add_surpluses(s, number, sum / threads);
}

static bool find_slowest(summing *s)
{
    size_t *best = calloc(s->regions->count + 1, sizeof *best); /* a surplus's number, plus 1 */
    for (size_t i = 0; best && i < s->surpluses.count; i++) {
        hl_triple key = s->surplus_keys.keys.items[i];
        if (!best[key.a] || s->surpluses.items[i] > s->surpluses.items[best[key.a] - 1]) {
            best[key.a] = i + 1;
            s->regions->items[key.a].slowest = (uint32_t)key.b;
        }
    }
    bool fits = best != NULL;
    free(best);
    return fits;
}

static int compare_regions(const void *left, const void *right)
{
    const hl_region_total *a = left, *b = right;
    return hl_then(hl_compare(b->lost, a->lost), hl_compare(a->extent.start, b->extent.start));
}

hl_status hl_sum_regions(hl_region_totals *regions, hl_thread_run *run,
                         const hl_selection *selection, hl_error *err)
{
    *regions = (hl_region_totals){0};
    summing s = {.regions = regions, .run = run, .selection = selection};
    bool fits = true;
    for (size_t i = 0; fits && i < run->phases.count; i++) {
        const hl_phase *phase = &run->phases.items[i];
        if (hl_selected_time(selection, phase->start, phase->end))
            fits = add_phase(&s, phase);
    }
    fits = fits && find_slowest(&s);
    hl_sort(regions, compare_regions);
    hl_numbering_free(&s.region_keys);
    hl_numbering_free(&s.surplus_keys);
    free(s.surpluses.items);
    free(s.work.items);
    free(s.threads.items);
    return fits ? HL_OK : hl_fail_memory(err);
}
