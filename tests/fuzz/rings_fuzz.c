/*
 * The rings of the preloaded library, which the program can write over, and the search for
 * deadlocks in what they give. Each half of the input is one thread's ring, and wraps around its
 * end.
 */
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "traces/events/encoder.h"
#include "traces/interpose/ring_merge.h"
#include "traces/interpose/wait_graph.h"

static void fill_ring(hl_shared_area *area, const uint8_t *data, size_t size)
{
    uint32_t index = area->used++;
    size_t start = HL_EVENT_RING_SIZE - sizeof(hl_record_head);
    uint8_t *bytes = (uint8_t *)area + hl_shared_area_offset(index);
    size = size < HL_EVENT_RING_SPARE ? size : HL_EVENT_RING_SPARE;
    memcpy(bytes + start, data, size);
    memcpy(bytes, bytes + HL_EVENT_RING_SIZE, HL_EVENT_RING_SPARE);
    hl_event_ring *ring = &area->rings[index];
    ring->thread = index + 1;
    ring->read = start;
    ring->written = start + size;
}

/* As in the collector, the graph gets only what could be stored. */
static void consume(hl_ring_merge *merge)
{
    hl_event_encoder *encoder;
    hl_wait_graph *graph;
    hl_event event;
    hl_cycle cycle;
    hl_error err;
    require(hl_event_encoder_create(&encoder, HL_CLOCK_INSTRUCTIONS, &err) == HL_OK);
    require(hl_wait_graph_create(&graph, &err) == HL_OK);
    require(hl_ring_merge_begin(merge, UINT64_MAX, true, &err) == HL_OK);
    while (hl_ring_merge_next(merge, &event, &err) == HL_OK &&
           hl_event_encoder_add(encoder, &event, &err) == HL_OK)
        require(hl_wait_graph_add(graph, &event, &err) == HL_OK);
    require(hl_wait_graph_find_cycle(graph, UINT64_MAX, true, &cycle, &err) == HL_OK);
    require(cycle.count <= merge->area->used);
    hl_wait_graph_free(graph);
    hl_event_encoder_free(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hl_ring_merge merge;
    hl_error err;
    int fd;
    require(hl_ring_merge_create(&merge, &fd, &err) == HL_OK);
    close(fd);
    merge.latest = 0;
    fill_ring(merge.area, data, size / 2);
    fill_ring(merge.area, data + size / 2, size / 2);
    consume(&merge);
    hl_ring_merge_free(&merge);
    return 0;
}
