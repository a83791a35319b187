/* Tells apart the objects that have lain at one address, and follows who holds each lock. */
#include <string.h>
#include <xxhash.h>

#include "sim/threads/loader.h"

static bool add_object(hl_loader *loader, uint64_t address)
{
    const hl_event *event = loader->event;
    hl_sync_object object = {.type = event->type, .process = loader->process, .address = address};
    hl_object_now now = {.released.row = HL_NO_ROW, .holder = HL_NO_ROW, .last_arrival = HL_NO_ROW};
    object.stack = loader->stack;
    object.position = event->position;
    object.function = object.type == HL_OBJECT_MPI ? event->text : NULL;
    if (hl_object_has_address(object.type) &&
        hl_allocations_find(&loader->allocations, address, &now.block, &object.stack))
        object.origin = HL_ALLOCATED;
    if (event->kind == HL_EVENT_INIT) {
        object.origin = HL_INITIALISED;
        object.stack = loader->stack;
    }
    return hl_array_push(&loader->run->objects, object) && hl_array_push(&loader->objects, now);
}

static bool is_gone(const hl_loader *loader, uint32_t object)
{
    const hl_object_now *now = &loader->objects.items[object];
    return now->destroyed || hl_allocations_is_freed(&loader->allocations, now->block);
}

/* The present event's object. */
bool hl_loader_object(hl_loader *loader, uint32_t *object)
{
    const hl_event *event = loader->event;
    uint64_t address = hl_object_has_address(event->type) ? event->object : 0;
    uint32_t number;
    if (event->type == HL_OBJECT_THREAD) {
        if (!hl_loader_row(loader, event->object, &number))
            return false;
        address = number;
    }
    hl_triple key = {address, (uint64_t)loader->process << 8 | event->type, 0};
    if (event->type == HL_OBJECT_MPI && event->text)
        key.c = XXH3_64bits(event->text, strlen(event->text));
    if (!hl_numbering_get(&loader->addresses, key, &number) ||
        !hl_array_extend(&loader->tenants, (size_t)number + 1))
        return false;
    uint32_t *tenant = &loader->tenants.items[number];
    if (!*tenant || event->kind == HL_EVENT_INIT || is_gone(loader, *tenant)) {
        if (!add_object(loader, address))
            return false;
        *tenant = (uint32_t)loader->objects.count - 1;
    }
    *object = *tenant;
    return true;
}

/* The newest of a thread's holds of the object, plus 1; or 0. Looks at no more than `depth`. */
static size_t find_held(const hl_thread_now *thread, uint32_t object, size_t depth)
{
    for (size_t i = thread->held.count; i && depth; i--, depth--)
        if (thread->held.items[i - 1].object == object)
            return i;
    return 0;
}

static bool add_hold(hl_loader *loader, uint32_t object, uint32_t flags)
{
    hl_thread_run *run = loader->run;
    hl_hold hold = {loader->time, loader->time, object, loader->row, loader->stack, flags};
    hl_hold_branches branches = {loader->event->position, loader->event->position};
    return run->holds.count < UINT32_MAX && hl_array_push(&run->holds, hold) &&
           (run->clock != HL_CLOCK_INSTRUCTIONS || hl_array_push(&run->hold_branches, branches));
}

/* A call that would have given up cannot be part of a deadlock. */
static bool note_order(hl_loader *loader, hl_held_lock wanted)
{
    const hl_thread_now *thread = &loader->threads.items[loader->row];
    uint16_t flags = loader->event->flags;
    bool gives_up = flags & (HL_EVENT_TRY | HL_EVENT_TIMED) && !(flags & HL_EVENT_IMPLICIT);
    if (!thread->held.count || gives_up)
        return true;
    hl_nesting nesting = {.time = loader->time, .sequence = loader->sequence, .wanted = wanted};
    nesting.row = loader->row;
    nesting.era = thread->era;
    return hl_lock_orders_add(&loader->orders, nesting, thread->held.items, thread->held.count);
}

bool hl_loader_acquire(hl_loader *loader)
{
    if (!(loader->keep & HL_KEEP_LOCKS))
        return true;
    hl_held_lock lock = {.stack = loader->stack, .hold = (uint32_t)loader->run->holds.count};
    lock.shared = loader->event->flags & HL_EVENT_SHARED;
    if (!hl_loader_object(loader, &lock.object))
        return false;
    hl_thread_now *thread = &loader->threads.items[loader->row];
    bool nested = find_held(thread, lock.object, HL_MAX_NESTING);
    uint32_t flags = (lock.shared ? HL_HOLD_SHARED : 0U) | (nested ? HL_HOLD_NESTED : 0U) |
                     (thread->awaited == lock.object ? HL_HOLD_CONTENDED : 0U);
    thread->awaited = 0;
    if (!add_hold(loader, lock.object, flags))
        return false;
    if (!hl_object_is_lock(loader->event->type))
        return true;
    loader->objects.items[lock.object].holder = loader->row;
    return (nested || note_order(loader, lock)) && hl_array_push(&thread->held, lock);
}

static void end_hold(hl_thread_run *run, uint32_t hold, uint64_t time, uint64_t position)
{
    run->holds.items[hold].end = time;
    if (run->hold_branches.count)
        run->hold_branches.items[hold].end = position;
}

static bool let_go(hl_loader *loader, uint32_t row, uint32_t object)
{
    hl_thread_now *thread = &loader->threads.items[row];
    size_t after = find_held(thread, object, SIZE_MAX);
    if (!after)
        return false;
    hl_held_lock *lock = &thread->held.items[after - 1];
    end_hold(loader->run, lock->hold, loader->time, loader->event->position);
    memmove(lock, lock + 1, (thread->held.count-- - after) * sizeof *lock);
    return true;
}

/* Some programs unlock what another thread locked. */
bool hl_loader_release(hl_loader *loader)
{
    uint32_t object;
    if (!hl_loader_object(loader, &object))
        return false;
    hl_object_now *now = &loader->objects.items[object];
    now->released = hl_loader_waker(loader);
    if (now->holder != HL_NO_ROW && !let_go(loader, loader->row, object))
        let_go(loader, now->holder, object);
    return true;
}

void hl_loader_release_all(hl_loader *loader, uint32_t row)
{
    hl_thread_now *thread = &loader->threads.items[row];
    while (thread->held.count)
        end_hold(loader->run, thread->held.items[--thread->held.count].hold, loader->time,
                 UINT64_MAX);
}

bool hl_loader_order(hl_loader *loader, uint32_t from, uint64_t sequence, uint32_t to)
{
    loader->threads.items[from].era++;
    loader->threads.items[to].era++;
    return hl_lock_orders_add_ordering(&loader->orders,
                                       (hl_ordering){loader->sequence, sequence, from, to});
}
