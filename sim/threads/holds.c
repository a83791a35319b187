/*
 * Each thread has a list of the locks that it holds, from which come the nestings of lock_order.h.
 */
#include "sim/threads/holds.h"

#include <string.h>

/* The newest of a thread's holds of the object, plus 1; or 0. Looks at no more than `depth`. */
static size_t find_held(const hl_live_thread *live, uint32_t object, size_t depth)
{
    for (size_t i = live->held.count; i && depth; i--, depth--)
        if (live->held.items[i - 1].object == object)
            return i;
    return 0;
}

static bool add_hold(hl_loader *loader, uint32_t object, uint32_t flags)
{
    hl_thread_run *run = loader->run;
    hl_hold hold = {loader->now.time,   loader->now.time,  object,
                    loader->now.thread, loader->now.stack, flags};
    hl_hold_branches branches = {loader->now.event->position, loader->now.event->position};
    return run->holds.count < UINT32_MAX && hl_array_push(&run->holds, hold) &&
           (run->clock != HL_CLOCK_INSTRUCTIONS || hl_array_push(&run->hold_branches, branches));
}

/* A call that would have given up cannot be part of a deadlock. */
static bool note_order(hl_loader *loader, hl_held_lock wanted)
{
    const hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    uint16_t flags = loader->now.event->flags;
    bool gives_up = flags & (HL_EVENT_TRY | HL_EVENT_TIMED) && !(flags & HL_EVENT_IMPLICIT);
    if (!live->held.count || gives_up)
        return true;
    hl_nesting nesting = {
        .time = loader->now.time, .sequence = loader->now.sequence, .wanted = wanted};
    nesting.thread = loader->now.thread;
    nesting.sync_count = live->sync_count;
    return hl_lock_orders_add(&loader->orders, nesting, live->held.items, live->held.count);
}

bool hl_holds_acquire(hl_loader *loader)
{
    if (!(loader->keep & HL_KEEP_LOCKS))
        return true;
    hl_held_lock lock = {.stack = loader->now.stack, .hold = (uint32_t)loader->run->holds.count};
    lock.shared = loader->now.event->flags & HL_EVENT_SHARED;
    if (!hl_loader_object(loader, &lock.object))
        return false;
    hl_live_thread *live = &loader->live_threads.items[loader->now.thread];
    bool nested = find_held(live, lock.object, HL_MAX_NESTING);
    uint32_t flags = (lock.shared ? HL_HOLD_SHARED : 0U) | (nested ? HL_HOLD_NESTED : 0U) |
                     (live->awaited == lock.object ? HL_HOLD_CONTENDED : 0U);
    live->awaited = 0;
    if (!add_hold(loader, lock.object, flags))
        return false;
    if (!hl_object_is_lock(loader->now.event->type))
        return true;
    loader->live_objects.items[lock.object].holder = loader->now.thread;
    return (nested || note_order(loader, lock)) && hl_array_push(&live->held, lock);
}

static void end_hold(hl_thread_run *run, uint32_t hold, uint64_t time, uint64_t position)
{
    run->holds.items[hold].end = time;
    if (run->hold_branches.count)
        run->hold_branches.items[hold].end = position;
}

static bool release_from(hl_loader *loader, uint32_t thread, uint32_t object)
{
    hl_live_thread *live = &loader->live_threads.items[thread];
    size_t after = find_held(live, object, SIZE_MAX);
    if (!after)
        return false;
    hl_held_lock *lock = &live->held.items[after - 1];
    end_hold(loader->run, lock->hold, loader->now.time, loader->now.event->position);
    memmove(lock, lock + 1, (live->held.count-- - after) * sizeof *lock);
    return true;
}

/* Some programs unlock what another thread locked. */
bool hl_holds_release(hl_loader *loader)
{
    uint32_t object;
    if (!hl_loader_object(loader, &object))
        return false;
    hl_live_object *live = &loader->live_objects.items[object];
    live->released = hl_wakeup_by(&loader->now);
    if (live->holder != HL_NO_THREAD && !release_from(loader, loader->now.thread, object))
        release_from(loader, live->holder, object);
    return true;
}

void hl_holds_release_all(hl_loader *loader, uint32_t thread)
{
    hl_live_thread *live = &loader->live_threads.items[thread];
    while (live->held.count)
        end_hold(loader->run, live->held.items[--live->held.count].hold, loader->now.time,
                 UINT64_MAX);
}
