/*
 * A thread may be preempted between reading the clock and publishing its event. It says so in its
 * ring, and the others' later events wait for it. The program can scribble on the board, so nothing
 * read from it is trusted to be in range.
 */
#include "traces/interpose/drain.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    STORE_DELAY_NS = 200000,  /* far more than a store takes to reach other processors */
    PATIENCE_NS = 2000000000, /* with a thread that a signal handler has taken away in mid-event */
};

hl_status hl_drain_create(hl_drain *drain, int *fd, hl_error *err)
{
    *drain = (hl_drain){.capacity = hl_board_affordable_rings()};
    size_t size = hl_board_offset(drain->capacity);
    *fd = memfd_create("hotloop", MFD_CLOEXEC);
    void *board = *fd >= 0 && ftruncate(*fd, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, *fd, 0)
                      : MAP_FAILED;
    if (board == MAP_FAILED)
        return hl_fail_errno(err, "cannot make the memory that events pass through");
    drain->board = board;
    drain->board->capacity = drain->capacity;
    drain->horizon = drain->advanced = drain->latest = hl_clock_read(CLOCK_MONOTONIC);
    return HL_OK;
}

static uint32_t rings_in_use(const hl_drain *drain)
{
    uint32_t used = drain->board->used;
    return used < drain->capacity ? used : drain->capacity;
}

static const uint8_t *record_at(const hl_drain *drain, const hl_ring_cursor *cursor)
{
    return (const uint8_t *)drain->board + hl_board_offset(cursor->ring) +
           cursor->at % HL_EVENT_RING_SIZE;
}

static void peek(const hl_drain *drain, hl_ring_cursor *cursor)
{
    memcpy(&cursor->time, record_at(drain, cursor), sizeof cursor->time);
}

static void sift_down(hl_drain *drain, size_t at)
{
    hl_ring_cursor *heap = drain->heap.items;
    for (size_t child; (child = 2 * at + 1) < drain->heap.count; at = child) {
        child += child + 1 < drain->heap.count && heap[child + 1].time < heap[child].time;
        if (heap[at].time <= heap[child].time)
            break;
        hl_ring_cursor later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

/* Reads the ring's fields in the reverse of the order in which its thread writes them. */
static void look_at_ring(hl_drain *drain, uint32_t index, uint64_t *horizon)
{
    hl_event_ring *ring = &drain->board->rings[index];
    bool left = ring->state == HL_RING_LEFT;
    uint64_t noting = ring->noting;
    hl_ring_cursor cursor = {.at = ring->read, .end = ring->written, .ring = index};
    cursor.thread = ring->thread;
    if (noting && noting < *horizon)
        *horizon = noting;
    if (cursor.at != cursor.end) {
        if (drain->backlog < cursor.end - cursor.at)
            drain->backlog = cursor.end - cursor.at;
        peek(drain, &cursor);
        drain->heap.items[drain->heap.count++] = cursor;
    } else if (left) {
        ring->read = ring->written = 0;
        ring->task = 0;
        ring->state = HL_RING_FREE;
    }
}

hl_status hl_drain_begin(hl_drain *drain, uint64_t now, bool last, hl_error *err)
{
    uint32_t used = rings_in_use(drain);
    drain->heap.count = 0;
    drain->backlog = 0;
    if (!hl_array_reserve(&drain->heap, used))
        return hl_fail_memory(err);
    uint64_t horizon = now - STORE_DELAY_NS;
    for (uint32_t i = 0; i < used; i++)
        look_at_ring(drain, i, &horizon);
    for (size_t i = drain->heap.count / 2; i--;)
        sift_down(drain, i);

    if (horizon > drain->horizon)
        drain->advanced = now;
    else if (now - drain->advanced > PATIENCE_NS)
        horizon = now - STORE_DELAY_NS;
    if (last || horizon > drain->horizon)
        drain->horizon = last ? now : horizon;
    return HL_OK;
}

static void unpack(hl_drain *drain, const hl_record_head *head, const uint8_t *at, hl_event *event)
{
    hl_record_details details = {0};
    if (head->has_details) {
        memcpy(&details, at, sizeof details);
        at += sizeof details;
    }
    memcpy(drain->frames, at, head->depth * sizeof(uint64_t));
    if (head->text_size)
        *(char *)mempcpy(drain->text, at + head->depth * sizeof(uint64_t), head->text_size - 1U) =
            0;
    if (drain->latest < head->time)
        drain->latest = head->time;
    *event = (hl_event){
        .time = drain->latest,
        .position = drain->latest,
        .thread = drain->heap.items[0].thread,
        .kind = head->kind,
        .type = head->type,
        .flags = head->flags,
        .object = head->object,
        .value = details.value,
        .extra = details.extra,
        .message = details.message,
        .stack = {.frames = drain->frames, .depth = head->depth},
        .text = head->text_size ? drain->text : NULL,
    };
}

hl_status hl_drain_next(hl_drain *drain, hl_event *event, hl_error *err)
{
    hl_ring_cursor *first = drain->heap.items;
    if (!drain->heap.count || first->time > drain->horizon)
        return HL_END;
    hl_record_head head;
    const uint8_t *at = record_at(drain, first);
    memcpy(&head, at, sizeof head);
    uint64_t unread = first->end - first->at;
    if (head.depth > HL_MAX_STACK || head.text_size > sizeof drain->text ||
        hl_record_size(&head) > unread || unread > HL_EVENT_RING_SIZE)
        return hl_fail(err, "the program has overwritten the memory that its events pass through");
    unpack(drain, &head, at + sizeof head, event);

    first->at += hl_record_size(&head);
    atomic_store_explicit(&drain->board->rings[first->ring].read, first->at, memory_order_release);
    if (first->at == first->end)
        *first = drain->heap.items[--drain->heap.count];
    else
        peek(drain, first);
    sift_down(drain, 0);
    return HL_OK;
}

bool hl_drain_knows(const hl_drain *drain, int32_t task, bool *caught_up)
{
    for (uint32_t i = 0; i < rings_in_use(drain); i++) {
        const hl_event_ring *ring = &drain->board->rings[i];
        if (ring->task == task) {
            *caught_up = ring->read == ring->written;
            return true;
        }
    }
    return false;
}

void hl_drain_free(hl_drain *drain)
{
    if (drain->board)
        munmap(drain->board, hl_board_offset(drain->capacity));
    free(drain->heap.items);
    *drain = (hl_drain){0};
}
