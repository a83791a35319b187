/*
 * Gives threads and objects their numbers in the run. An address can hold one mutex after another,
 * so it gets a new object when one is initialised there, or is used after it was destroyed or
 * freed.
 */
#include "sim/threads/loader.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "traces/format/batch.h"

static void forget_process(hl_loader *loader)
{
    hl_per_thread_free(&loader->numbers_by_id);
    hl_allocations_free(&loader->allocations);
    hl_lock_orders_free(&loader->orders);
}

void hl_loader_begin_process(hl_loader *loader, uint32_t process)
{
    forget_process(loader);
    loader->now.process = process;
    loader->first_thread = (uint32_t)loader->run->threads.count;
    loader->last_region.thread = HL_NO_THREAD;
    loader->now.time = loader->run->processes.items[process].start;
}

bool hl_loader_thread(hl_loader *loader, uint64_t id, uint32_t *thread)
{
    hl_thread_run *run = loader->run;
    *thread = HL_NO_THREAD;
    if (!id || id > HL_MAX_THREAD)
        return true;
    uint32_t *number = hl_per_thread_get(&loader->numbers_by_id, id);
    if (!number)
        return false;
    if (!*number) {
        hl_thread added = {.process = loader->now.process, .id = (uint32_t)id};
        added.start = added.end = added.made = loader->now.time;
        added.parent = HL_NO_THREAD;
        if (!hl_array_extend(&loader->live_threads, run->threads.count + 1) ||
            !hl_array_push(&run->threads, added))
            return false;
        *number = (uint32_t)run->threads.count;
    }
    *thread = *number - 1;
    return true;
}

static bool add_object(hl_loader *loader, uint64_t address)
{
    const hl_event *event = loader->now.event;
    hl_sync_object object = {
        .type = event->type, .process = loader->now.process, .address = address};
    hl_live_object live = {
        .released.thread = HL_NO_THREAD, .holder = HL_NO_THREAD, .last_arrival = HL_NO_THREAD};
    object.stack = loader->now.stack;
    object.position = event->position;
    object.function = object.type == HL_OBJECT_MPI ? event->text : NULL;
    if (hl_object_has_address(object.type) &&
        hl_allocations_find(&loader->allocations, address, &live.block, &object.stack))
        object.origin = HL_ALLOCATED;
    if (event->kind == HL_EVENT_INIT) {
        object.origin = HL_INITIALISED;
        object.stack = loader->now.stack;
    }
    return hl_array_push(&loader->run->objects, object) &&
           hl_array_push(&loader->live_objects, live);
}

static bool is_gone(const hl_loader *loader, uint32_t object)
{
    const hl_live_object *live = &loader->live_objects.items[object];
    return live->destroyed || hl_allocations_is_freed(&loader->allocations, live->block);
}

bool hl_loader_object(hl_loader *loader, uint32_t *object)
{
    const hl_event *event = loader->now.event;
    uint64_t address = hl_object_has_address(event->type) ? event->object : 0;
    uint32_t number;
    if (event->type == HL_OBJECT_THREAD) {
        if (!hl_loader_thread(loader, event->object, &number))
            return false;
        address = number;
    }
    hl_triple key = {address, (uint64_t)loader->now.process << 8 | event->type, 0};
    if (event->type == HL_OBJECT_MPI && event->text)
        key.c = XXH3_64bits(event->text, strlen(event->text));
    if (!hl_numbering_get(&loader->addresses, key, &number) ||
        !hl_array_extend(&loader->current_objects, (size_t)number + 1))
        return false;
    uint32_t *current = &loader->current_objects.items[number];
    if (!*current || event->kind == HL_EVENT_INIT || is_gone(loader, *current)) {
        if (!add_object(loader, address))
            return false;
        *current = (uint32_t)loader->live_objects.count - 1;
    }
    *object = *current;
    return true;
}

bool hl_loader_order(hl_loader *loader, uint32_t from, uint64_t sequence, uint32_t to)
{
    loader->live_threads.items[from].sync_count++;
    loader->live_threads.items[to].sync_count++;
    return hl_lock_orders_add_ordering(&loader->orders,
                                       (hl_ordering){loader->now.sequence, sequence, from, to});
}

void hl_loader_free(hl_loader *loader)
{
    forget_process(loader);
    for (size_t i = 0; i < loader->live_threads.count; i++) {
        free(loader->live_threads.items[i].samples.items);
        free(loader->live_threads.items[i].held.items);
    }
    free(loader->live_threads.items);
    free(loader->live_objects.items);
    hl_numbering_free(&loader->addresses);
    free(loader->current_objects.items);
    hl_numbering_free(&loader->instance_numbers);
    free(loader->instances.items);
    hl_matching_free(&loader->matching);
    hl_per_thread_free(&loader->numbers_by_id);
}
