/*
 * Cuts parallel work into phases. A thread's part of a phase lasts from when it left one barrier
 * until it reaches the next:
 *
 *     thread 1   ======....|===.......|      = its part    . waiting
 *     thread 2   ==========|==========|      | the barrier opens
 *
 * A barrier's phase holds the threads that had arrived when the first of them left, so neither the
 * barrier's count nor its team need be known.
 */
#include "sim/threads/phases.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

static hl_region_instance *instance_of(hl_loader *loader)
{
    hl_region_instance unseen = {.begun.thread = HL_NO_THREAD, .last_arrival = HL_NO_THREAD};
    uint32_t number;
    if (!hl_numbering_get(&loader->instance_numbers,
                          (hl_triple){loader->now.process, loader->now.event->object, 0},
                          &number) ||
        (number == loader->instances.count && !hl_array_push(&loader->instances, unseen)))
        return NULL;
    return &loader->instances.items[number];
}

bool hl_phases_begin_region(hl_loader *loader)
{
    hl_region_instance *instance = instance_of(loader);
    if (!instance ||
        !hl_run_add_region(loader->run, loader->now.process, loader->now.event, &loader->now.stack))
        return false;
    instance->begun = loader->last_region = hl_wakeup_by(&loader->now);
    instance->sequence = loader->now.sequence;
    loader->live_threads.items[loader->now.thread].sync_count++;
    loader->live_threads.items[loader->now.thread].starting_region = loader->now.stack;
    return true;
}

/* A team of one, as in a nested region, is just part of the thread's work. */
bool hl_phases_begin_work(hl_loader *loader)
{
    const hl_region_instance *instance = instance_of(loader);
    if (!instance)
        return false;
    loader->live_threads.items[loader->now.thread].starting_region = 0;
    if (loader->now.event->extra != 1)
        loader->live_threads.items[loader->now.thread].phase_start = loader->now.time;
    uint32_t master = instance->begun.thread;
    return master == HL_NO_THREAD || master == loader->now.thread ||
           hl_loader_order(loader, master, instance->sequence, loader->now.thread);
}

/* The barrier of the current event: where its arrivals are kept, and the phase that it ends. */
static uint32_t *arrivals_at(hl_loader *loader, const hl_wait *wait, hl_phase *phase)
{
    *phase = (hl_phase){.kind = HL_REGION_BARRIER, .stack = wait->stack};
    if (loader->run->objects.items[wait->object].type == HL_OBJECT_BARRIER)
        return &loader->live_objects.items[wait->object].last_arrival;
    hl_region_instance *instance = instance_of(loader);
    if (!instance)
        return NULL;
    *phase = (hl_phase){.kind = HL_REGION_OPENMP, .stack = instance->begun.stack};
    return &instance->last_arrival;
}

bool hl_phases_reach_barrier(hl_loader *loader, hl_wait *wait)
{
    hl_phase phase;
    uint32_t *last = arrivals_at(loader, wait, &phase);
    if (!last)
        return false;
    if (!wait->stack || (loader->now.event->flags & HL_EVENT_IMPLICIT && phase.stack))
        wait->stack = phase.stack;
    hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    if (!live->arrived) {
        live->arrived = true;
        live->previous_arrival = *last;
        *last = loader->now.thread;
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
        for (uint32_t thread = last; thread != HL_NO_THREAD;
             thread = loader->live_threads.items[thread].previous_arrival)
            if (!hl_loader_order(loader, outward ? last : thread, loader->now.sequence,
                                 outward ? thread : last))
                return false;
    return true;
}

/* A thread may leave a barrier to run a task, so the last one listed need not be the last. */
static hl_wakeup last_to_arrive(const hl_loader *loader, uint32_t last)
{
    hl_wakeup wakeup = {.thread = HL_NO_THREAD};
    for (uint32_t thread = last; thread != HL_NO_THREAD;
         thread = loader->live_threads.items[thread].previous_arrival) {
        const hl_wait *wait = hl_last_wait(loader->run, thread);
        if (wakeup.thread == HL_NO_THREAD || wait->start > wakeup.time)
            wakeup = (hl_wakeup){wait->start, thread, wait->stack};
    }
    return wakeup;
}

static bool release_arrivals(hl_loader *loader, uint32_t last, hl_phase *phase)
{
    hl_thread_run *run = loader->run;
    hl_wakeup wakeup = last_to_arrive(loader, last);
    for (uint32_t thread = last; thread != HL_NO_THREAD;
         thread = loader->live_threads.items[thread].previous_arrival) {
        hl_live_thread *live = &loader->live_threads.items[thread];
        hl_wait *wait = hl_last_wait(run, thread);
        hl_wait_offer_wakeup(wait, thread, wakeup);
        live->arrived = false;
        if (!add_part(
                run, phase,
                (hl_phase_part){hl_least(live->phase_start, wait->start), wait->start, thread}))
            return false;
    }
    return hl_array_push(&run->phases, *phase) && order_arrivals(loader, last);
}

bool hl_phases_leave_barrier(hl_loader *loader, const hl_wait *wait)
{
    hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    if (live->arrived) {
        hl_phase phase;
        uint32_t *arrivals = arrivals_at(loader, wait, &phase);
        if (!arrivals)
            return false;
        uint32_t last = *arrivals;
        *arrivals = HL_NO_THREAD;
        if (last == HL_NO_THREAD)
            return true;
        if (loader->live_threads.items[last].previous_arrival == HL_NO_THREAD) {
            loader->live_threads.items[last].arrived = false;
            return true;
        }
        if (!release_arrivals(loader, last, &phase))
            return false;
    }
    live->phase_start = loader->now.time;
    return true;
}

typedef struct member {
    uint64_t creator, function; /* equal in threads of one team */
    uint32_t thread;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    return hl_then(
        hl_then(hl_compare(a->creator, b->creator), hl_compare(a->function, b->function)),
        hl_compare(a->thread, b->thread));
}

/* Every std::thread starts in the same function, so those go by where they were made. */
static member member_of(hl_loader *loader, uint32_t number)
{
    const hl_thread *thread = &loader->run->threads.items[number];
    const hl_live_thread *live = &loader->live_threads.items[number];
    const hl_mapped_module *mapped = hl_module_map_find(
        &loader->run->processes.items[loader->now.process].meta->modules, live->function, 0);
    bool wrapped = mapped && (strstr(mapped->module.path, "/libstdc++.") ||
                              strstr(mapped->module.path, "/libc++."));
    return (member){(uint64_t)thread->parent << 32 | live->parent_joins,
                    wrapped ? hl_run_site(loader->run, thread->made_at)->number : live->function,
                    number};
}

static bool add_team(hl_thread_run *run, const member *team, size_t count)
{
    hl_phase phase = {.kind = HL_REGION_JOIN, .stack = run->threads.items[team->thread].made_at};
    for (size_t i = 0; i < count; i++) {
        const hl_thread *thread = &run->threads.items[team[i].thread];
        if (!add_part(run, &phase, (hl_phase_part){thread->start, thread->end, team[i].thread}))
            return false;
    }
    return hl_array_push(&run->phases, phase);
}

bool hl_phases_add_joins(hl_loader *loader)
{
    hl_thread_run *run = loader->run;
    member *members = calloc(run->threads.count - loader->first_thread + 1, sizeof *members);
    if (!members)
        return false;
    size_t count = 0;
    for (uint32_t i = loader->first_thread; i < run->threads.count; i++)
        if (loader->live_threads.items[i].joined && run->threads.items[i].parent != HL_NO_THREAD &&
            !run->threads.items[i].runtime)
            members[count++] = member_of(loader, i);
    qsort(members, count, sizeof *members, compare_members);
    bool fits = true;
    for (size_t first = 0, end = 0; fits && first < count; first = end) {
        while (end < count && members[end].creator == members[first].creator &&
               members[end].function == members[first].function)
            end++;
        fits = end - first < 2 || add_team(run, &members[first], end - first);
    }
    free(members);
    return fits;
}
