/* A buffer ends when it is full, at a boundary, or where the dictionary changes. */
#include "sim/engine/read_ahead.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_RUNS = 1 << 18 /* a millisecond or two of work, so that waking threads costs little */
};

hl_read_ahead hl_read_ahead_start(hl_reader *reader, const hl_scoring *scoring)
{
    return (hl_read_ahead){
        .reader = reader,
        .boundary = scoring->warmup ? scoring->warmup : scoring->interval,
        .interval = scoring->interval,
    };
}

static bool copy_dictionary(hl_batch_buffer *buffer, const hl_batch *batch)
{
    hl_segment *store = &buffer->store;
    size_t branches = 0;
    for (size_t i = 0; i < batch->run_count; i++)
        branches += batch->runs[i].count;
    if (!hl_array_extend(&store->branches, branches) ||
        !hl_array_extend(&store->runs, batch->run_count))
        return false;
    hl_branch *next = store->branches.items;
    for (size_t i = 0; i < batch->run_count; i++) {
        const hl_run *run = &batch->runs[i];
        memcpy(next, run->branches, run->count * sizeof *next);
        store->runs.items[i] = (hl_run){next, run->count, run->insns};
        next += run->count;
    }
    buffer->dictionary = batch->dictionary;
    return true;
}

static bool copy_batch(hl_batch_buffer *buffer, hl_batch batch)
{
    if (batch.dictionary != buffer->dictionary && !copy_dictionary(buffer, &batch))
        return false;
    uint32_t *order = buffer->store.order.items + buffer->store.order.count;
    batch.order = memcpy(order, batch.order, batch.length * sizeof *order);
    batch.runs = buffer->store.runs.items;
    buffer->store.order.count += batch.length;
    return hl_array_push(&buffer->batches, batch);
}

/* How many of the next `most` runs come before the boundary. Moves the clock past them. */
static size_t runs_before_boundary(hl_read_ahead *ahead, size_t most)
{
    if (!ahead->boundary)
        return most;
    for (size_t i = 0; i < most; i++) {
        uint64_t insns = ahead->rest.runs[ahead->rest.order[i]].insns;
        if (insns > ahead->boundary - ahead->clock)
            return i;
        ahead->clock += insns;
    }
    return most;
}

static void pass_boundary(hl_read_ahead *ahead, hl_batch_buffer *buffer)
{
    buffer->boundary = ahead->boundary;
    if (!ahead->interval ||
        __builtin_add_overflow(ahead->boundary, ahead->interval, &ahead->boundary))
        ahead->boundary = 0;
}

hl_status hl_read_ahead_fill(hl_read_ahead *ahead, hl_batch_buffer *buffer, hl_error *err)
{
    buffer->batches.count = buffer->store.order.count = buffer->boundary = 0;
    if (!hl_array_reserve(&buffer->store.order, BUFFER_RUNS))
        return hl_fail_memory(err);
    for (size_t room = BUFFER_RUNS; room && !buffer->boundary;) {
        hl_status status =
            ahead->rest.length ? HL_OK : hl_reader_next(ahead->reader, &ahead->rest, err);
        buffer->is_last = status == HL_END;
        if (status != HL_OK) {
            ahead->rest.length = 0; /* the reader may have left another thread's batch there */
            return buffer->is_last ? HL_OK : status;
        }
        if (buffer->batches.count && ahead->rest.dictionary != buffer->dictionary)
            break;
        size_t most = ahead->rest.length < room ? ahead->rest.length : room;
        size_t length = runs_before_boundary(ahead, most);
        if (length && !copy_batch(buffer, hl_batch_take(&ahead->rest, length)))
            return hl_fail_memory(err);
        if (length < most)
            pass_boundary(ahead, buffer);
        room -= length;
    }
    return HL_OK;
}

void hl_batch_buffer_free(hl_batch_buffer *buffer)
{
    free(buffer->batches.items);
    hl_segment_free(&buffer->store);
}
