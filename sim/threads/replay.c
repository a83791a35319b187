/* Turns one process's events into rows and waits, and hands the rest to those who know them. */
#include <stdlib.h>

#include "sim/threads/loader.h"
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
};

/* A number that is no thread's gives HL_NO_ROW. */
bool hl_loader_row(hl_loader *loader, uint64_t thread, uint32_t *row)
{
    hl_thread_run *run = loader->run;
    *row = HL_NO_ROW;
    if (!thread || thread > HL_MAX_THREAD)
        return true;
    if (!hl_array_extend(&loader->rows, thread + 1))
        return false;
    if (!loader->rows.items[thread]) {
        hl_thread_row added = {.process = loader->process, .thread = (uint32_t)thread};
        added.start = added.end = added.made = loader->time;
        added.parent = HL_NO_ROW;
        if (!hl_array_extend(&loader->threads, run->rows.count + 1) ||
            !hl_array_push(&run->rows, added))
            return false;
        loader->rows.items[thread] = (uint32_t)run->rows.count;
    }
    *row = loader->rows.items[thread] - 1;
    return true;
}

static bool create(hl_loader *loader)
{
    uint32_t child;
    if (!hl_loader_row(loader, loader->event->object, &child))
        return false;
    if (child == HL_NO_ROW || loader->threads.items[child].started)
        return true;
    hl_thread_row *row = &loader->run->rows.items[child];
    row->parent = loader->row;
    row->made_at = loader->stack;
    row->made = loader->time;
    hl_thread_now *threads = loader->threads.items;
    threads[child].function = loader->event->value;
    threads[child].born_in = threads[loader->row].batch;
    threads[loader->row].since = loader->time;
    return hl_loader_order(loader, loader->row, loader->sequence, child);
}

static bool name(hl_loader *loader)
{
    uint32_t named;
    if (!hl_loader_row(loader, loader->event->object, &named))
        return false;
    if (named != HL_NO_ROW)
        loader->run->rows.items[named].name = loader->event->text;
    return true;
}

static void cut_wait_short(hl_loader *loader, uint32_t row)
{
    if (loader->threads.items[row].waiting)
        hl_last_wait(loader->run, row)->end = loader->time;
    loader->threads.items[row].waiting = false;
}

static bool begin_wait(hl_loader *loader)
{
    hl_wait wait = {
        .start = loader->time,
        .end = UINT64_MAX,
        .woken = loader->time,
        .by = HL_NO_ROW,
        .stack = loader->stack,
        .state = (uint8_t)waits_on[loader->event->type].state,
        .may_spin = waits_on[loader->event->type].may_spin,
    };
    cut_wait_short(loader, loader->row);
    if (!hl_loader_object(loader, &wait.object) ||
        !hl_array_push(&loader->run->rows.items[loader->row].waits, wait))
        return false;
    loader->threads.items[loader->row].waiting = true;
    if (wait.state == HL_STATE_BARRIER)
        return hl_loader_arrive(loader, hl_last_wait(loader->run, loader->row));
    return wait.state != HL_STATE_MPI || hl_matching_add(loader);
}

static bool end_join(hl_loader *loader, hl_wait *wait)
{
    uint32_t joined = (uint32_t)loader->run->objects.items[wait->object].address;
    if (joined == HL_NO_ROW)
        return true;
    hl_wait_wake(wait, loader->row, (hl_waker){loader->run->rows.items[joined].end, joined, 0});
    loader->threads.items[joined].joined = true;
    loader->threads.items[loader->row].batch++;
    return hl_loader_order(loader, joined, loader->sequence, loader->row);
}

static bool end_wait(hl_loader *loader)
{
    hl_thread_now *thread = &loader->threads.items[loader->row];
    if (!thread->waiting)
        return true;
    cut_wait_short(loader, loader->row);
    if (loader->event->flags & HL_EVENT_FAILED)
        return true;
    hl_wait *wait = hl_last_wait(loader->run, loader->row);
    if (wait->state == HL_STATE_JOIN)
        return end_join(loader, wait);
    if (wait->state == HL_STATE_BARRIER)
        return hl_loader_open_barrier(loader, wait);
    thread->awaited = wait->object;
    hl_wait_wake(wait, loader->row,
                 wait->state == HL_STATE_IDLE ? loader->last_region
                                              : loader->objects.items[wait->object].released);
    return true;
}

static bool note_object(hl_loader *loader)
{
    uint32_t object;
    if (!hl_loader_object(loader, &object))
        return false;
    if (loader->event->kind == HL_EVENT_SIGNAL)
        loader->objects.items[object].released = hl_loader_waker(loader);
    if (loader->event->kind == HL_EVENT_DESTROY)
        loader->objects.items[object].destroyed = true;
    return true;
}

static bool dispatch(hl_loader *loader)
{
    const hl_event *event = loader->event;
    hl_thread_now *thread = &loader->threads.items[loader->row];
    switch (event->kind) {
    case HL_EVENT_CREATE:
        return create(loader);
    case HL_EVENT_START:
        loader->run->rows.items[loader->row].runtime = event->flags & HL_EVENT_RUNTIME;
        return true;
    case HL_EVENT_NAME:
        return name(loader);
    case HL_EVENT_END:
        cut_wait_short(loader, loader->row);
        thread->ended = true;
        return true;
    case HL_EVENT_SAMPLE:
        return hl_array_push(&thread->samples,
                             (hl_sample){loader->time, event->value, event->extra});
    case HL_EVENT_INIT:
    case HL_EVENT_DESTROY:
    case HL_EVENT_SIGNAL:
        return note_object(loader);
    case HL_EVENT_WAIT:
        return begin_wait(loader);
    case HL_EVENT_RESUME:
        return end_wait(loader);
    case HL_EVENT_ACQUIRE:
        return hl_loader_acquire(loader);
    case HL_EVENT_RELEASE:
        return hl_loader_release(loader);
    case HL_EVENT_REGION_BEGIN:
        return hl_loader_begin_region(loader);
    case HL_EVENT_WORK_BEGIN:
        return hl_loader_begin_work(loader);
    case HL_EVENT_ALLOCATE:
        return hl_allocations_add(loader);
    case HL_EVENT_FREE:
        return hl_allocations_remove(loader);
    case HL_EVENT_SEND:
    case HL_EVENT_SENT:
    case HL_EVENT_POST:
    case HL_EVENT_RECEIVE:
    case HL_EVENT_COLLECTIVE:
        return hl_matching_add(loader);
    default:
        return true;
    }
}

static uint64_t time_in_run(const hl_loader *loader, uint64_t time)
{
    const hl_run_process *process = &loader->run->processes.items[loader->process];
    return process->start + hl_least(hl_excess(time, process->process->start), HL_LONGEST_TIME);
}

static bool focus_on(hl_loader *loader, const hl_event *event)
{
    loader->event = event;
    loader->sequence++;
    return hl_loader_row(loader, event->thread, &loader->row) &&
           hl_run_add_stack(loader->run, loader->process, event->stack, event->position,
                            &loader->stack);
}

static bool replay_event(hl_loader *loader, const hl_event *event)
{
    loader->time = time_in_run(loader, event->time);
    if (!focus_on(loader, event))
        return false;
    hl_thread_now *thread = &loader->threads.items[loader->row];
    hl_thread_row *row = &loader->run->rows.items[loader->row];
    if (thread->opening && loader->stack)
        loader->stack = thread->opening; /* the runtime makes threads and blocks for the region */
    if (event->kind != HL_EVENT_SAMPLE) {
        if (!thread->started)
            row->start = thread->since = loader->time;
        thread->started = true;
        row->end = loader->time;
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
        if (!focus_on(loader, &found->wait) || !hl_loader_object(loader, &step->wanted) ||
            !hl_run_add_stack(run, loader->process, found->held, found->wait.position,
                              &next->held_stack))
            return false;
        step->time = time_in_run(loader, found->wait.time);
        step->row = loader->row;
        step->wanted_stack = loader->stack;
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
    hl_run_process *process = &run->processes.items[loader->process];
    loader->time = process->end = hl_most(loader->time, time_in_run(loader, process->process->end));
    if (has_deadlock(process->process) && !add_actual_deadlock(loader, process->process))
        return false;
    for (uint32_t i = loader->first_row; i < run->rows.count; i++) {
        hl_thread_now *thread = &loader->threads.items[i];
        if (thread->started && (!thread->ended || thread->waiting))
            run->rows.items[i].end = loader->time;
        cut_wait_short(loader, i);
        hl_loader_release_all(loader, i);
        if (!hl_slice_time(&run->rows.items[i], &thread->samples))
            return false;
    }
    return hl_loader_add_join_phases(loader) && hl_lock_orders_search(&loader->orders, run);
}

static void forget_process(hl_loader *loader)
{
    loader->rows.count = 0;
    hl_allocations_free(&loader->allocations);
    hl_lock_orders_free(&loader->orders);
}

hl_status hl_loader_replay(hl_loader *loader, uint32_t process, hl_error *err)
{
    forget_process(loader);
    loader->process = process;
    loader->first_row = (uint32_t)loader->run->rows.count;
    loader->last_region.row = HL_NO_ROW;
    loader->time = loader->run->processes.items[process].start;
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

void hl_loader_free(hl_loader *loader)
{
    forget_process(loader);
    for (size_t i = 0; i < loader->threads.count; i++) {
        free(loader->threads.items[i].samples.items);
        free(loader->threads.items[i].held.items);
    }
    free(loader->threads.items);
    free(loader->objects.items);
    hl_numbering_free(&loader->addresses);
    free(loader->tenants.items);
    hl_numbering_free(&loader->execution_numbers);
    free(loader->executions.items);
    hl_matching_free(&loader->matching);
    free(loader->rows.items);
}
