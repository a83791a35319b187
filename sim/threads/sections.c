/*
 * Holds and executions are both timed in instructions. Each thread's holds are in order, so one
 * pass over each trace keeps the few that are open.
 */
#include "sim/threads/sections.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/threads/site_filter.h"
#include "traces/format/reader.h"

typedef struct span {
    uint64_t start, end; /* on the run's clock */
    uint32_t section;
} span;

typedef struct holder {
    HL_ARRAY(span) spans;
    size_t begun;
    HL_ARRAY(span) open;
} holder;

typedef struct pass {
    hl_sections *result;
    hl_numbering sections, paths;  /* by object and site; by section and path */
    const hl_run_process *process; /* the one being read */
    HL_ARRAY(holder) holders;      /* by its threads' ids */
    HL_ARRAY(hl_execution) ended;
} pass;

static bool add_hold(pass *p, hl_thread_run *run, const hl_hold *hold,
                     const hl_selection *selection)
{
    uint32_t id = run->threads.items[hold->thread].id;
    uint32_t site = hl_run_site(run, hold->stack)->number, number;
    if (!hl_numbering_get(&p->sections, (hl_triple){hold->object, site, 0}, &number) ||
        !hl_array_extend(&p->result->sections, (size_t)number + 1) ||
        !hl_array_extend(&p->holders, (size_t)id + 1))
        return false;
    hl_section *section = &p->result->sections.items[number];
    section->object = hold->object;
    section->site = site;
    section->acquisitions += hl_selects_time(selection, hold->start);
    span part = {hl_most(hold->start, selection->start), hl_least(hold->end, selection->end),
                 number};
    return hl_array_push(&p->holders.items[id].spans, part);
}

static bool is_wanted(hl_thread_run *run, const hl_hold *hold, const hl_selection *selection)
{
    bool in_range = hl_selects_time(selection, hold->start) ||
                    hl_selected_time(selection, hold->start, hold->end);
    return in_range && hl_selects_thread(selection, hold->thread) &&
           hl_selects_stack(selection, run, hold->stack) && !(hold->flags & HL_HOLD_NESTED) &&
           hl_object_is_lock(run->objects.items[hold->object].type);
}

/* Leaves open the spans in which the instruction that ends at `time` lies. */
static bool advance(holder *h, uint64_t time)
{
    for (; h->begun < h->spans.count && h->spans.items[h->begun].start < time; h->begun++)
        if (!hl_array_push(&h->open, h->spans.items[h->begun]))
            return false;
    for (size_t i = h->open.count; i--;)
        if (h->open.items[i].end < time)
            h->open.items[i] = h->open.items[--h->open.count];
    return true;
}

static bool count_execution(pass *p, uint32_t section, const hl_execution *execution)
{
    uint32_t number;
    if (!hl_numbering_get(&p->paths, (hl_triple){section, execution->path, 0}, &number) ||
        !hl_array_extend(&p->result->paths, (size_t)number + 1))
        return false;
    hl_section_path *path = &p->result->paths.items[number];
    *path = (hl_section_path){section, execution->path, path->count + 1,
                              path->instructions + execution->instructions};
    return true;
}

static void add_overlaps(pass *p, const span *spans, size_t count, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < count && spans[i].start < end; i++) {
        hl_selection range = {.start = spans[i].start, .end = spans[i].end};
        p->result->sections.items[spans[i].section].instructions +=
            hl_selected_time(&range, start, end);
    }
}

static hl_status take_batch(pass *p, hl_profile *profile, const hl_batch *batch, hl_error *err)
{
    size_t count;
    uint64_t start = hl_run_time(p->process, hl_profile_clock(profile));
    if (!hl_array_reserve(&p->ended, batch->length))
        return hl_fail_memory(err);
    HL_TRY(hl_profile_add_noting(profile, batch, p->ended.items, &count, err));
    holder *h = batch->thread < p->holders.count ? &p->holders.items[batch->thread] : NULL;
    if (!h || !h->spans.count)
        return HL_OK;

    uint64_t end = hl_run_time(p->process, hl_profile_clock(profile));
    add_overlaps(p, h->open.items, h->open.count, start, end);
    add_overlaps(p, h->spans.items + h->begun, h->spans.count - h->begun, start, end);
    for (size_t i = 0; i < count; i++) {
        if (!advance(h, hl_run_time(p->process, p->ended.items[i].ended_at)))
            return hl_fail_memory(err);
        for (size_t j = 0; j < h->open.count; j++)
            if (!count_execution(p, h->open.items[j].section, &p->ended.items[i]))
                return hl_fail_memory(err);
    }
    return advance(h, end) ? HL_OK : hl_fail_memory(err);
}

static hl_status read_trace(pass *p, hl_profile **profile, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_profile_create(profile, err));
    hl_status status = hl_reader_open(&reader, p->process->path, NULL, err);
    for (hl_batch batch;
         status == HL_OK && (status = hl_reader_next(reader, &batch, err)) == HL_OK;)
        status = take_batch(p, *profile, &batch, err);
    hl_reader_close(reader);
    return status == HL_END ? HL_OK : status;
}

static int compare_paths(const void *left, const void *right)
{
    const hl_section_path *a = left, *b = right;
    return hl_then(
        hl_compare(a->section, b->section),
        hl_then(hl_compare(b->instructions, a->instructions), hl_compare(a->path, b->path)));
}

static int compare_sections(const void *left, const void *right)
{
    const hl_section *a = left, *b = right;
    return hl_then(hl_compare(b->instructions, a->instructions),
                   hl_then(hl_compare(a->object, b->object), hl_compare(a->site, b->site)));
}

static void rank(hl_sections *result)
{
    hl_sort(&result->paths, compare_paths);
    for (size_t i = result->paths.count; i--;) {
        hl_section *section = &result->sections.items[result->paths.items[i].section];
        section->first_path = i;
        section->paths++;
    }
    hl_sort(&result->sections, compare_sections);
}

static void forget_holders(pass *p)
{
    for (size_t i = 0; i < p->holders.count; i++) {
        free(p->holders.items[i].spans.items);
        free(p->holders.items[i].open.items);
        p->holders.items[i] = (holder){0};
    }
    p->holders.count = 0;
}

static hl_status sum(pass *p, hl_thread_run *run, const hl_selection *selection, hl_error *err)
{
    if (!hl_array_extend(&p->result->profiles, run->processes.count))
        return hl_fail_memory(err);
    for (size_t process = 0, i = 0; process < run->processes.count; process++) {
        for (; i < run->holds.count; i++) {
            const hl_hold *hold = &run->holds.items[i];
            if (run->threads.items[hold->thread].process != process)
                break;
            if (is_wanted(run, hold, selection) && !add_hold(p, run, hold, selection))
                return hl_fail_memory(err);
        }
        p->process = &run->processes.items[process];
        if (p->holders.count)
            HL_TRY(read_trace(p, &p->result->profiles.items[process], err));
        forget_holders(p);
    }
    rank(p->result);
    return HL_OK;
}

hl_status hl_sum_sections(hl_sections *result, hl_thread_run *run, const hl_selection *selection,
                          hl_error *err)
{
    *result = (hl_sections){0};
    pass p = {.result = result};
    hl_status status = run->clock == HL_CLOCK_INSTRUCTIONS ? sum(&p, run, selection, err) : HL_OK;
    forget_holders(&p);
    free(p.holders.items);
    free(p.ended.items);
    hl_numbering_free(&p.sections);
    hl_numbering_free(&p.paths);
    return status;
}

void hl_sections_free(hl_sections *result)
{
    for (size_t i = 0; i < result->profiles.count; i++)
        hl_profile_free(result->profiles.items[i]);
    free((void *)result->profiles.items);
    free(result->sections.items);
    free(result->paths.items);
}
