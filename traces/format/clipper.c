/* The marks let each window find its edges without going through the whole batch again. */
#include "traces/format/clipper.h"

#include <stdlib.h>

#include "common/search.h"

enum {
    RUNS_PER_MARK = 4096
};

/* A place between two runs of the batch. */
typedef struct place {
    size_t runs; /* that come before it */
    hl_position at;
} place;

static const hl_run *run_at(const hl_batch *batch, place p)
{
    return &batch->runs[batch->order[p.runs]];
}

static place step(const hl_batch *batch, place p)
{
    return (place){p.runs + 1, hl_position_after(p.at, run_at(batch, p))};
}

bool hl_clipper_take(hl_clipper *clipper, const hl_batch *batch)
{
    clipper->batch = *batch;
    clipper->marks.count = 0;
    place p = {0, batch->start};
    while (p.runs < batch->length) {
        if (!hl_array_push(&clipper->marks, p.at))
            return false;
        for (size_t next = hl_least(p.runs + RUNS_PER_MARK, batch->length); p.runs < next;)
            p = step(batch, p);
    }
    clipper->end = p.at;
    return true;
}

/* The place before the first run that ends after `time`, or else the end of the batch. */
static place find(const hl_clipper *clipper, uint64_t time)
{
    const hl_batch *batch = &clipper->batch;
    if (clipper->end.insns <= time)
        return (place){batch->length, clipper->end};
    size_t mark = 0;
    while (mark + 1 < clipper->marks.count && clipper->marks.items[mark + 1].insns <= time)
        mark++;
    place p = {mark * RUNS_PER_MARK, clipper->marks.items[mark]};
    while (step(batch, p).at.insns <= time)
        p = step(batch, p);
    return p;
}

static void add_batch(const hl_clipper *clipper, hl_batch added, hl_position start, hl_position end,
                      hl_clipped *out)
{
    added.start = start;
    added.after_gap = clipper->batch.after_gap && !out->count;
    out->lengths[out->count] =
        (hl_position){end.branches - start.branches, end.insns - start.insns};
    out->batches[out->count++] = added;
}

/* Adds what is inside the window of the run at this place, if anything is. */
static void add_piece(hl_clipper *clipper, place p, uint64_t from, uint64_t to, hl_clipped *out)
{
    static const uint32_t only_run = 0;
    const hl_run *run = run_at(&clipper->batch, p);
    hl_run *piece = &out->pieces[out->count];
    *piece = (hl_run){.branches = run->branches};
    for (const hl_branch *branch = run->branches; branch < run->branches + run->count; branch++) {
        uint64_t time = p.at.insns + piece->insns + branch->insns;
        if (from && time <= from) {
            p.at = (hl_position){p.at.branches + 1, time};
            piece->branches++;
        } else if (time <= to) {
            piece->count++;
            piece->insns += branch->insns;
        } else {
            break;
        }
    }
    hl_batch alone = {.thread = clipper->batch.thread,
                      .modules = clipper->batch.modules,
                      .order = &only_run,
                      .length = 1,
                      .runs = piece,
                      .run_count = 1,
                      .dictionary = UINT64_MAX - clipper->pieces++}; /* a reader counts up from 1 */
    if (piece->count)
        add_batch(clipper, alone, p.at, hl_position_after(p.at, piece), out);
}

void hl_clipper_clip(hl_clipper *clipper, uint64_t from, uint64_t to, hl_clipped *out)
{
    const hl_batch *batch = &clipper->batch;
    out->count = 0;
    place first = from ? find(clipper, from) : (place){0, batch->start}, last = find(clipper, to);
    if (from && first.runs < last.runs &&
        first.at.insns + run_at(batch, first)->branches->insns <= from) {
        add_piece(clipper, first, from, to, out);
        first = step(batch, first);
    }
    if (first.runs < last.runs) {
        hl_batch rest = *batch;
        hl_batch_take(&rest, first.runs);
        add_batch(clipper, hl_batch_take(&rest, last.runs - first.runs), first.at, last.at, out);
    }
    if (last.runs < batch->length)
        add_piece(clipper, last, from, to, out);
}

void hl_clipper_free(hl_clipper *clipper)
{
    free(clipper->marks.items);
}
