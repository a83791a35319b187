/* Turns a process's events into threads and waits, and passes the other events to their modules. */
#include "sim/threads/replay.h"

#include <stdlib.h>

#include "sim/threads/holds.h"
#include "sim/threads/phases.h"
#include "traces/format/batch.h"

static const struct {
    hl_thread_state state;
    bool may_spin;
} waits_on[HL_OBJECT_TYPES] = {
    [HL_OBJECT_NONE] = {HL_STATE_CONDITION, false},
    [HL_OBJECT_MUTEX] = {HL_STATE_LOCK, false},
    [HL_OBJECT_RWLOCK] = {HL_STATE_LOCK, false},
    [HL_OBJECT_SPIN_LOCK] = {HL_STATE_LOCK, true},
    [HL_OBJECT_SEMAPHORE] = {HL_STATE_CONDITION, false},
    [HL_OBJECT_CONDITION] = {HL_STATE_CONDITION, false},
    [HL_OBJECT_BARRIER] = {HL_STATE_BARRIER, false},
    [HL_OBJECT_OMP_CRITICAL] = {HL_STATE_LOCK, true},
    [HL_OBJECT_OMP_LOCK] = {HL_STATE_LOCK, true},
    [HL_OBJECT_FUTEX] = {HL_STATE_CONDITION, false},
    [HL_OBJECT_THREAD] = {HL_STATE_JOIN, false},
    [HL_OBJECT_SLEEP] = {HL_STATE_ASLEEP, false},
    [HL_OBJECT_OMP_BARRIER] = {HL_STATE_BARRIER, true},
    [HL_OBJECT_OMP_IDLE] = {HL_STATE_IDLE, true},
    [HL_OBJECT_MPI] = {HL_STATE_MPI, true},
    [HL_OBJECT_OMP_ORDERED] = {HL_STATE_CONDITION, true},
    [HL_OBJECT_OMP_TASKS] = {HL_STATE_CONDITION, true},
};

static bool create(hl_loader *loader)
{
    uint32_t child;
    if (!hl_loader_thread(loader, loader->now.event->object, &child))
        return false;
    if (child == HL_NO_THREAD || loader->live_threads.items[child].started)
        return true;
    hl_thread *thread = &loader->run->threads.items[child];
    thread->parent = loader->now.thread;
    thread->made_at = loader->now.stack;
    thread->made = loader->now.time;
    hl_live_thread *threads = loader->live_threads.items;
    threads[child].function = loader->now.event->value;
    threads[child].parent_joins = threads[loader->now.thread].joins;
    threads[loader->now.thread].phase_start = loader->now.time;
    return hl_loader_order(loader, loader->now.thread, loader->now.sequence, child);
}

static bool name(hl_loader *loader)
{
    uint32_t named;
    if (!hl_loader_thread(loader, loader->now.event->object, &named))
        return false;
    if (named != HL_NO_THREAD)
        loader->run->threads.items[named].name = loader->now.event->text;
    return true;
}

/* Ends the thread's wait at the current time, and returns it; NULL if it was not waiting. */
static hl_wait *close_wait(hl_loader *loader, uint32_t thread)
{
    hl_wait *wait = hl_open_wait(loader->run, thread);
    if (wait)
        wait->end = loader->now.time;
    return wait;
}

static bool begin_wait(hl_loader *loader)
{
    hl_wait wait = {
        .start = loader->now.time,
        .end = UINT64_MAX,
        .woken = loader->now.time,
        .by = HL_NO_THREAD,
        .stack = loader->now.stack,
        .state = (uint8_t)waits_on[loader->now.event->type].state,
        .may_spin = waits_on[loader->now.event->type].may_spin,
    };
    close_wait(loader, loader->now.thread);
    if (!hl_loader_object(loader, &wait.object) ||
        !hl_array_push(&loader->run->threads.items[loader->now.thread].waits, wait))
        return false;
    if (wait.state == HL_STATE_BARRIER)
        return hl_phases_reach_barrier(loader, hl_last_wait(loader->run, loader->now.thread));
    return wait.state != HL_STATE_MPI ||
           hl_matching_add(&loader->matching, loader->run, &loader->now);
}

static bool end_join(hl_loader *loader, hl_wait *wait)
{
    uint32_t joined = (uint32_t)loader->run->objects.items[wait->object].address;
    if (joined == HL_NO_THREAD)
        return true;
    hl_wait_offer_wakeup(wait, loader->now.thread,
                         (hl_wakeup){loader->run->threads.items[joined].end, joined, 0});
    loader->live_threads.items[joined].joined = true;
    loader->live_threads.items[loader->now.thread].joins++;
    return hl_loader_order(loader, joined, loader->now.sequence, loader->now.thread);
}

static bool end_wait(hl_loader *loader)
{
    hl_wait *wait = close_wait(loader, loader->now.thread);
    if (!wait || loader->now.event->flags & HL_EVENT_FAILED)
        return true;
    if (wait->state == HL_STATE_JOIN)
        return end_join(loader, wait);
    if (wait->state == HL_STATE_BARRIER)
        return hl_phases_leave_barrier(loader, wait);
    loader->live_threads.items[loader->now.thread].awaited = wait->object;
    hl_wait_offer_wakeup(wait, loader->now.thread,
                         wait->state == HL_STATE_IDLE
                             ? loader->last_region
                             : loader->live_objects.items[wait->object].released);
    return true;
}

static bool note_object(hl_loader *loader)
{
    uint32_t object;
    if (!hl_loader_object(loader, &object))
        return false;
    if (loader->now.event->kind == HL_EVENT_SIGNAL)
        loader->live_objects.items[object].released = hl_wakeup_by(&loader->now);
    if (loader->now.event->kind == HL_EVENT_DESTROY)
        loader->live_objects.items[object].destroyed = true;
    return true;
}

static bool change_heap(hl_loader *loader)
{
    const hl_current_event *now = &loader->now;
    hl_heap_block block = {{now->event->object, 0}, now->event->value, now->thread, now->stack};
    loader->run->processes.items[now->process].heap_end = now->time + 1;
    if (now->event->kind == HL_EVENT_ALLOCATE)
        return hl_allocations_add(&loader->allocations, block);
    hl_allocations_remove(&loader->allocations, block.handle.address);
    return true;
}

static bool dispatch(hl_loader *loader)
{
    const hl_event *event = loader->now.event;
    hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    switch (event->kind) {
    case HL_EVENT_CREATE:
        return create(loader);
    case HL_EVENT_START:
        loader->run->threads.items[loader->now.thread].runtime = event->flags & HL_EVENT_RUNTIME;
        return true;
    case HL_EVENT_NAME:
        return name(loader);
    case HL_EVENT_END:
        close_wait(loader, loader->now.thread);
        live->ended = true;
        return true;
    case HL_EVENT_SAMPLE:
        return hl_array_push(&live->samples,
                             (hl_sample){loader->now.time, event->value, event->extra});
    case HL_EVENT_INIT:
    case HL_EVENT_DESTROY:
    case HL_EVENT_SIGNAL:
        return note_object(loader);
    case HL_EVENT_WAIT:
        return begin_wait(loader);
    case HL_EVENT_RESUME:
        return end_wait(loader);
    case HL_EVENT_ACQUIRE:
        return hl_holds_acquire(loader);
    case HL_EVENT_RELEASE:
        return hl_holds_release(loader);
    case HL_EVENT_REGION_BEGIN:
        return hl_phases_begin_region(loader);
    case HL_EVENT_WORK_BEGIN:
        return hl_phases_begin_work(loader);
    case HL_EVENT_ALLOCATE:
    case HL_EVENT_FREE:
        return change_heap(loader);
    case HL_EVENT_SEND:
    case HL_EVENT_SENT:
    case HL_EVENT_POST:
    case HL_EVENT_RECEIVE:
    case HL_EVENT_COLLECTIVE:
        return hl_matching_add(&loader->matching, loader->run, &loader->now);
    default:
        return true;
    }
}

static uint64_t time_in_run(const hl_loader *loader, uint64_t time)
{
    return hl_run_time(&loader->run->processes.items[loader->now.process], time);
}

static bool set_current(hl_loader *loader, const hl_event *event)
{
    loader->now.event = event;
    loader->now.sequence++;
    return hl_loader_thread(loader, event->thread, &loader->now.thread) &&
           hl_run_add_stack(loader->run, loader->now.process, event->stack, event->position,
                            &loader->now.stack);
}

static bool replay_event(hl_loader *loader, const hl_event *event)
{
    loader->now.time = time_in_run(loader, event->time);
    if (!set_current(loader, event))
        return false;
    hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    hl_thread *thread = &loader->run->threads.items[loader->now.thread];
    if (live->starting_region && loader->now.stack)
        loader->now.stack =
            live->starting_region; /* the runtime makes threads and blocks for the region */
    if (event->kind != HL_EVENT_SAMPLE) {
        if (!live->started)
            thread->start = live->phase_start = loader->now.time;
        live->started = true;
        thread->end = loader->now.time;
    }
    return dispatch(loader);
}

/* The file says what each thread wants; that is what the next one holds, if it has a stack. */
static bool add_actual_deadlock(hl_loader *loader, const hl_process *process)
{
    hl_thread_run *run = loader->run;
    size_t count = process->deadlock.count;
    if (!hl_array_push(&run->deadlocks, (hl_deadlock){.actual = true}))
        return false;
    hl_deadlock *deadlock = &run->deadlocks.items[run->deadlocks.count - 1];
    if (!hl_array_extend(&deadlock->steps, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const hl_deadlock_step *found = &process->deadlock.items[i];
        hl_cycle_step *step = &deadlock->steps.items[i];
        hl_cycle_step *next = &deadlock->steps.items[(i + 1) % count];
        if (!set_current(loader, &found->wait) || !hl_loader_object(loader, &step->wanted) ||
            !hl_run_add_stack(run, loader->now.process, found->held, found->wait.position,
                              &next->held_stack))
            return false;
        step->time = time_in_run(loader, found->wait.time);
        step->thread = loader->now.thread;
        step->wanted_stack = loader->now.stack;
        next->held = found->held.depth ? step->wanted : 0;
    }
    return true;
}

static bool has_deadlock(const hl_process *process)
{
    for (size_t i = 0; i < process->deadlock.count; i++) {
        const hl_event *wait = &process->deadlock.items[i].wait;
        if (!wait->thread || wait->thread > HL_MAX_THREAD || wait->type >= HL_OBJECT_TYPES)
            return false;
    }
    return process->deadlock.count > 0;
}

static bool end_process(hl_loader *loader)
{
    hl_thread_run *run = loader->run;
    hl_run_process *process = &run->processes.items[loader->now.process];
    loader->now.time = process->end =
        hl_most(loader->now.time, time_in_run(loader, process->process->end));
    if (has_deadlock(process->process) && !add_actual_deadlock(loader, process->process))
        return false;
    for (uint32_t i = loader->first_thread; i < run->threads.count; i++) {
        hl_live_thread *live = &loader->live_threads.items[i];
        if (live->started && (!live->ended || hl_open_wait(run, i)))
            run->threads.items[i].end = loader->now.time;
        close_wait(loader, i);
        hl_holds_release_all(loader, i);
        if (!hl_thread_slice_time(&run->threads.items[i], &live->samples))
            return false;
    }
    return hl_phases_add_joins(loader) && hl_lock_orders_search(&loader->orders, run);
}

hl_status hl_replay_process(hl_loader *loader, uint32_t process, hl_error *err)
{
    hl_loader_begin_process(loader, process);
    hl_event_reader *reader = loader->run->processes.items[process].reader;
    hl_event_batch batch;
    hl_status status;
    while ((status = hl_event_reader_next(reader, &batch, err)) == HL_OK)
        for (size_t i = 0; i < batch.count; i++)
            if (!replay_event(loader, &batch.events[i]))
                return hl_fail_memory(err);
    if (status != HL_END)
        return status;
    return end_process(loader) ? HL_OK : hl_fail_memory(err);
}
