/* A round ends when it is full, at a mark, or where the dictionary changes. */
#include "sim/engine/feed.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUND_RUNS = 1 << 18 /* a millisecond or two of work, so that waking threads costs little */
};

hl_feed hl_feed_start(hl_reader *reader, const hl_scoring *scoring)
{
    return (hl_feed){
        .reader = reader,
        .mark = scoring->warmup ? scoring->warmup : scoring->interval,
        .interval = scoring->interval,
    };
}

static bool copy_dictionary(hl_round *round, const hl_batch *batch)
{
    hl_segment *store = &round->store;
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
    round->dictionary = batch->dictionary;
    return true;
}

static bool copy_batch(hl_round *round, hl_batch batch)
{
    if (batch.dictionary != round->dictionary && !copy_dictionary(round, &batch))
        return false;
    uint32_t *order = round->store.order.items + round->store.order.count;
    batch.order = memcpy(order, batch.order, batch.length * sizeof *order);
    batch.runs = round->store.runs.items;
    round->store.order.count += batch.length;
    return hl_array_push(&round->batches, batch);
}

/* How many of the next `most` runs come before the mark. Moves the clock past them. */
static size_t runs_before_mark(hl_feed *feed, size_t most)
{
    if (!feed->mark)
        return most;
    for (size_t i = 0; i < most; i++) {
        uint64_t insns = feed->rest.runs[feed->rest.order[i]].insns;
        if (insns > feed->mark - feed->clock)
            return i;
        feed->clock += insns;
    }
    return most;
}

static void pass_mark(hl_feed *feed, hl_round *round)
{
    round->mark = feed->mark;
    if (!feed->interval || __builtin_add_overflow(feed->mark, feed->interval, &feed->mark))
        feed->mark = 0;
}

hl_status hl_feed_fill(hl_feed *feed, hl_round *round, hl_error *err)
{
    round->batches.count = round->store.order.count = round->mark = 0;
    if (!hl_array_reserve(&round->store.order, ROUND_RUNS))
        return hl_fail_memory(err);
    for (size_t room = ROUND_RUNS; room && !round->mark;) {
        hl_status status =
            feed->rest.length ? HL_OK : hl_reader_next(feed->reader, &feed->rest, err);
        round->is_last = status == HL_END;
        if (status != HL_OK)
            return round->is_last ? HL_OK : status;
        if (round->batches.count && feed->rest.dictionary != round->dictionary)
            break;
        size_t most = feed->rest.length < room ? feed->rest.length : room;
        size_t length = runs_before_mark(feed, most);
        if (length && !copy_batch(round, hl_batch_take(&feed->rest, length)))
            return hl_fail_memory(err);
        if (length < most)
            pass_mark(feed, round);
        room -= length;
    }
    return HL_OK;
}

void hl_round_free(hl_round *round)
{
    free(round->batches.items);
    hl_segment_free(&round->store);
}
