/*
 * Each ring is in order of time, so a heap of their first records merges them. But a thread may be
 * preempted between reading the clock and publishing its event. It marks its ring beforehand, with
 * a time that the event cannot precede. A round goes only as far as the earliest mark, the horizon:
 *
 *     ring 1: 10 40        ring 2: 20, marked at 20        horizon: 20
 *
 * This round gives 10 and 20. The event at 40 waits, since ring 2 may yet bring one at 30.
 *
 * The program can write to the shared area, so nothing read from it is trusted to be in range.
 */
#include "traces/interpose/ring_merge.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    STORE_DELAY_NS = 200000,   /* far more than a store takes to reach other processors */
    MAX_STALL_NS = 2000000000, /* then ignore a mark: a signal handler may never return */
};

hl_status hl_ring_merge_create(hl_ring_merge *merge, int *fd, hl_error *err)
{
    *merge = (hl_ring_merge){.capacity = hl_shared_area_affordable_rings()};
    size_t size = hl_shared_area_offset(merge->capacity);
    *fd = memfd_create("hotloop", MFD_CLOEXEC);
    void *area = *fd >= 0 && ftruncate(*fd, (off_t)size) == 0
                     ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, *fd, 0)
                     : MAP_FAILED;
    if (area == MAP_FAILED)
        return hl_fail_errno(err, "cannot make the memory that events pass through");
    merge->area = area;
    merge->area->capacity = merge->capacity;
    merge->horizon = merge->advanced = merge->latest = hl_clock_read(CLOCK_MONOTONIC);
    return HL_OK;
}

static uint32_t rings_in_use(const hl_ring_merge *merge)
{
    uint32_t used = merge->area->used;
    return used < merge->capacity ? used : merge->capacity;
}

static const uint8_t *record_at(const hl_ring_merge *merge, const hl_ring_cursor *cursor)
{
    return (const uint8_t *)merge->area + hl_shared_area_offset(cursor->ring) +
           cursor->at % HL_EVENT_RING_SIZE;
}

static void peek(const hl_ring_merge *merge, hl_ring_cursor *cursor)
{
    memcpy(&cursor->time, record_at(merge, cursor), sizeof cursor->time);
}

static void sift_down(hl_ring_merge *merge, size_t at)
{
    hl_ring_cursor *heap = merge->heap.items;
    for (size_t child; (child = 2 * at + 1) < merge->heap.count; at = child) {
        child += child + 1 < merge->heap.count && heap[child + 1].time < heap[child].time;
        if (heap[at].time <= heap[child].time)
            break;
        hl_ring_cursor later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

/* Reads the ring's fields in the reverse of the order in which its thread writes them. */
static void look_at_ring(hl_ring_merge *merge, uint32_t index, uint64_t *horizon)
{
    hl_event_ring *ring = &merge->area->rings[index];
    bool released = ring->state == HL_RING_RELEASED;
    uint64_t pending_since = ring->pending_since;
    hl_ring_cursor cursor = {.at = ring->read, .end = ring->written, .ring = index};
    cursor.thread = ring->thread;
    if (pending_since && pending_since < *horizon)
        *horizon = pending_since;
    if (cursor.at != cursor.end) {
        if (merge->backlog < cursor.end - cursor.at)
            merge->backlog = cursor.end - cursor.at;
        peek(merge, &cursor);
        merge->heap.items[merge->heap.count++] = cursor;
    } else if (released) {
        ring->read = ring->written = 0;
        ring->task = 0;
        ring->state = HL_RING_FREE;
    }
}

hl_status hl_ring_merge_begin(hl_ring_merge *merge, uint64_t now, bool last, hl_error *err)
{
    uint32_t used = rings_in_use(merge);
    merge->heap.count = 0;
    merge->backlog = 0;
    if (!hl_array_reserve(&merge->heap, used))
        return hl_fail_memory(err);
    uint64_t horizon = now - STORE_DELAY_NS;
    for (uint32_t i = 0; i < used; i++)
        look_at_ring(merge, i, &horizon);
    for (size_t i = merge->heap.count / 2; i--;)
        sift_down(merge, i);

    if (horizon > merge->horizon)
        merge->advanced = now;
    else if (now - merge->advanced > MAX_STALL_NS)
        horizon = now - STORE_DELAY_NS;
    if (last || horizon > merge->horizon)
        merge->horizon = last ? now : horizon;
    return HL_OK;
}

static void unpack(hl_ring_merge *merge, const hl_record_head *head, const uint8_t *at,
                   hl_event *event)
{
    hl_record_details details = {0};
    if (head->has_details) {
        memcpy(&details, at, sizeof details);
        at += sizeof details;
    }
    memcpy(merge->frames, at, head->depth * sizeof(uint64_t));
    if (head->text_size)
        *(char *)mempcpy(merge->text, at + head->depth * sizeof(uint64_t), head->text_size - 1U) =
            0;
    if (merge->latest < head->time)
        merge->latest = head->time;
    *event = (hl_event){
        .time = merge->latest,
        .position = merge->latest,
        .thread = merge->heap.items[0].thread,
        .kind = head->kind,
        .type = head->type,
        .flags = head->flags,
        .object = head->object,
        .value = details.value,
        .extra = details.extra,
        .message = details.message,
        .stack = {.frames = merge->frames, .depth = head->depth},
        .text = head->text_size ? merge->text : NULL,
    };
}

hl_status hl_ring_merge_next(hl_ring_merge *merge, hl_event *event, hl_error *err)
{
    hl_ring_cursor *first = merge->heap.items;
    if (!merge->heap.count || first->time > merge->horizon)
        return HL_END;
    hl_record_head head;
    const uint8_t *at = record_at(merge, first);
    memcpy(&head, at, sizeof head);
    uint64_t unread = first->end - first->at;
    if (head.depth > HL_MAX_STACK || head.text_size > sizeof merge->text ||
        hl_record_size(&head) > unread || unread > HL_EVENT_RING_SIZE)
        return hl_fail(err, "the program has overwritten the memory that its events pass through");
    unpack(merge, &head, at + sizeof head, event);

    first->at += hl_record_size(&head);
    atomic_store_explicit(&merge->area->rings[first->ring].read, first->at, memory_order_release);
    if (first->at == first->end)
        *first = merge->heap.items[--merge->heap.count];
    else
        peek(merge, first);
    sift_down(merge, 0);
    return HL_OK;
}

bool hl_ring_merge_has_task(const hl_ring_merge *merge, int32_t task, bool *caught_up)
{
    for (uint32_t i = 0; i < rings_in_use(merge); i++) {
        const hl_event_ring *ring = &merge->area->rings[i];
        if (ring->task == task) {
            *caught_up = ring->read == ring->written;
            return true;
        }
    }
    return false;
}

void hl_ring_merge_free(hl_ring_merge *merge)
{
    if (merge->area)
        munmap(merge->area, hl_shared_area_offset(merge->capacity));
    free(merge->heap.items);
    *merge = (hl_ring_merge){0};
}
