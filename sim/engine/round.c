/* A round ends when it is full, at a boundary, or where the dictionary changes. */
#include "sim/engine/round.h"

enum {
    ROUND_RUNS = 1 << 18 /* a millisecond or two of work */
};

hl_round hl_round_start(hl_reader *reader, const hl_scoring *scoring)
{
    return (hl_round){
        .reader = reader,
        .next_boundary = scoring->warmup ? scoring->warmup : scoring->interval,
        .interval = scoring->interval,
    };
}

/* How many of the next `most` runs come before the boundary. Moves the clock past them. */
static size_t runs_before_boundary(hl_round *round, size_t most)
{
    if (!round->next_boundary)
        return most;
    for (size_t i = 0; i < most; i++) {
        uint64_t insns = round->rest.runs[round->rest.order[i]].insns;
        if (insns > round->next_boundary - round->clock)
            return i;
        round->clock += insns;
    }
    return most;
}

static void pass_boundary(hl_round *round)
{
    round->boundary = round->next_boundary;
    if (!round->interval ||
        __builtin_add_overflow(round->boundary, round->interval, &round->next_boundary))
        round->next_boundary = 0;
}

hl_status hl_round_next(hl_round *round, hl_error *err)
{
    round->batches.count = round->boundary = 0;
    for (size_t room = ROUND_RUNS; room && !round->boundary;) {
        hl_status status =
            round->rest.length ? HL_OK : hl_reader_next(round->reader, &round->rest, err);
        round->is_last = status == HL_END;
        if (status != HL_OK) {
            round->rest.length = 0; /* the reader may have left another thread's batch there */
            return round->is_last ? HL_OK : status;
        }
        if (round->batches.count && round->rest.dictionary != round->batches.items->dictionary)
            break;
        size_t most = round->rest.length < room ? round->rest.length : room;
        size_t length = runs_before_boundary(round, most);
        if (length && !hl_array_push(&round->batches, hl_batch_take(&round->rest, length)))
            return hl_fail_memory(err);
        if (length < most)
            pass_boundary(round);
        room -= length;
    }
    return HL_OK;
}
