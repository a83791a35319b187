/*
 * Cuts parallel work into phases. A barrier's phase holds the threads that had arrived when the
 * first of them went on, so neither its count nor its team need be known.
 */
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/threads/loader.h"

static hl_execution *execution_of(hl_loader *loader)
{
    hl_execution unseen = {.begun.row = HL_NO_ROW, .last_arrival = HL_NO_ROW};
    uint32_t number;
    if (!hl_numbering_get(&loader->execution_numbers,
                          (hl_triple){loader->process, loader->event->object, 0}, &number) ||
        (number == loader->executions.count && !hl_array_push(&loader->executions, unseen)))
        return NULL;
    return &loader->executions.items[number];
}

/* GCC gives the call the line of whatever came before, but the body's entry that of the pragma. */
bool hl_loader_begin_region(hl_loader *loader)
{
    const hl_event *event = loader->event;
    hl_execution *execution = execution_of(loader);
    if (!execution || (event->value && !hl_run_add_entry(loader->run, loader->process, event->value,
                                                         event->position, &loader->stack)))
        return false;
    execution->begun = loader->last_region = hl_loader_waker(loader);
    execution->sequence = loader->sequence;
    loader->threads.items[loader->row].era++;
    loader->threads.items[loader->row].opening = loader->stack;
    return true;
}

/* A team of one, as in a nested region, is just part of the thread's work. */
bool hl_loader_begin_work(hl_loader *loader)
{
    const hl_execution *execution = execution_of(loader);
    if (!execution)
        return false;
    loader->threads.items[loader->row].opening = 0;
    if (loader->event->extra != 1)
        loader->threads.items[loader->row].since = loader->time;
    uint32_t master = execution->begun.row;
    return master == HL_NO_ROW || master == loader->row ||
           hl_loader_order(loader, master, execution->sequence, loader->row);
}

/* The barrier of the present event: where its arrivals are kept, and the phase that it ends. */
static uint32_t *arrivals_at(hl_loader *loader, const hl_wait *wait, hl_phase *phase)
{
    *phase = (hl_phase){.kind = HL_REGION_BARRIER, .stack = wait->stack};
    if (loader->run->objects.items[wait->object].type == HL_OBJECT_BARRIER)
        return &loader->objects.items[wait->object].last_arrival;
    hl_execution *execution = execution_of(loader);
    if (!execution)
        return NULL;
    *phase = (hl_phase){.kind = HL_REGION_OPENMP, .stack = execution->begun.stack};
    return &execution->last_arrival;
}

bool hl_loader_arrive(hl_loader *loader, hl_wait *wait)
{
    hl_phase phase;
    uint32_t *last = arrivals_at(loader, wait, &phase);
    if (!last)
        return false;
    if (!wait->stack || (loader->event->flags & HL_EVENT_IMPLICIT && phase.stack))
        wait->stack = phase.stack;
    hl_thread_now *thread = &loader->threads.items[loader->row];
    if (!thread->arrived) {
        thread->arrived = true;
        thread->earlier_there = *last;
        *last = loader->row;
    }
    return true;
}

static bool add_part(hl_thread_run *run, hl_phase *phase, hl_phase_part part)
{
    if (!phase->parts++) {
        phase->first_part = (uint32_t)run->parts.count;
        phase->start = part.start;
    }
    phase->start = hl_least(phase->start, part.start);
    phase->end = hl_most(phase->end, part.end);
    return hl_array_push(&run->parts, part);
}

/* Everything before the barrier comes before everything after it, by way of one thread. */
static bool order_arrivals(hl_loader *loader, uint32_t last)
{
    for (int outward = 0; outward < 2; outward++)
        for (uint32_t row = last; row != HL_NO_ROW; row = loader->threads.items[row].earlier_there)
            if (!hl_loader_order(loader, outward ? last : row, loader->sequence,
                                 outward ? row : last))
                return false;
    return true;
}

/* A thread may leave a barrier to run a task, so the last one listed need not be the last. */
static hl_waker last_to_arrive(const hl_loader *loader, uint32_t last)
{
    hl_waker waker = {.row = HL_NO_ROW};
    for (uint32_t row = last; row != HL_NO_ROW; row = loader->threads.items[row].earlier_there) {
        const hl_wait *wait = hl_last_wait(loader->run, row);
        if (waker.row == HL_NO_ROW || wait->start > waker.time)
            waker = (hl_waker){wait->start, row, wait->stack};
    }
    return waker;
}

static bool release_arrivals(hl_loader *loader, uint32_t last, hl_phase *phase)
{
    hl_thread_run *run = loader->run;
    hl_waker waker = last_to_arrive(loader, last);
    for (uint32_t row = last; row != HL_NO_ROW; row = loader->threads.items[row].earlier_there) {
        hl_thread_now *thread = &loader->threads.items[row];
        hl_wait *wait = hl_last_wait(run, row);
        hl_wait_wake(wait, row, waker);
        thread->arrived = false;
        if (!add_part(run, phase,
                      (hl_phase_part){hl_least(thread->since, wait->start), wait->start, row}))
            return false;
    }
    return hl_array_push(&run->phases, *phase) && order_arrivals(loader, last);
}

bool hl_loader_open_barrier(hl_loader *loader, const hl_wait *wait)
{
    hl_thread_now *thread = &loader->threads.items[loader->row];
    if (thread->arrived) {
        hl_phase phase;
        uint32_t *arrivals = arrivals_at(loader, wait, &phase);
        if (!arrivals)
            return false;
        uint32_t last = *arrivals;
        *arrivals = HL_NO_ROW;
        if (last == HL_NO_ROW)
            return true;
        if (loader->threads.items[last].earlier_there == HL_NO_ROW) {
            loader->threads.items[last].arrived = false;
            return true;
        }
        if (!release_arrivals(loader, last, &phase))
            return false;
    }
    thread->since = loader->time;
    return true;
}

typedef struct member {
    uint64_t family, work; /* equal in threads of one team */
    uint32_t row;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    int order = hl_compare(a->family, b->family);
    order = order ? order : hl_compare(a->work, b->work);
    return order ? order : hl_compare(a->row, b->row);
}

/* Every std::thread starts in the same function, so those go by where they were made. */
static member member_of(hl_loader *loader, uint32_t number)
{
    const hl_thread_row *row = &loader->run->rows.items[number];
    const hl_thread_now *thread = &loader->threads.items[number];
    const hl_mapped_module *mapped = hl_module_map_find(
        &loader->run->processes.items[loader->process].meta->modules, thread->function, 0);
    bool wrapped = mapped && (strstr(mapped->module.path, "/libstdc++.") ||
                              strstr(mapped->module.path, "/libc++."));
    return (member){(uint64_t)row->parent << 32 | thread->born_in,
                    wrapped ? hl_run_site(loader->run, row->made_at)->number : thread->function,
                    number};
}

static bool add_team(hl_thread_run *run, const member *team, size_t count)
{
    hl_phase phase = {.kind = HL_REGION_JOIN, .stack = run->rows.items[team->row].made_at};
    for (size_t i = 0; i < count; i++) {
        const hl_thread_row *row = &run->rows.items[team[i].row];
        if (!add_part(run, &phase, (hl_phase_part){row->start, row->end, team[i].row}))
            return false;
    }
    return hl_array_push(&run->phases, phase);
}

bool hl_loader_add_join_phases(hl_loader *loader)
{
    hl_thread_run *run = loader->run;
    member *members = calloc(run->rows.count - loader->first_row + 1, sizeof *members);
    if (!members)
        return false;
    size_t count = 0;
    for (uint32_t i = loader->first_row; i < run->rows.count; i++)
        if (loader->threads.items[i].joined && run->rows.items[i].parent != HL_NO_ROW &&
            !run->rows.items[i].runtime)
            members[count++] = member_of(loader, i);
    qsort(members, count, sizeof *members, compare_members);
    bool fits = true;
    for (size_t first = 0, end = 0; fits && first < count; first = end) {
        while (end < count && members[end].family == members[first].family &&
               members[end].work == members[first].work)
            end++;
        fits = end - first < 2 || add_team(run, &members[first], end - first);
    }
    free(members);
    return fits;
}
