/*
 * Sorts a segment's dictionary by address, and writes it and the order as distances from guesses.
 */
#include "traces/format/segment.h"

#include <stdlib.h>

#include "common/index.h"
#include "common/search.h"

enum {
    PART_BRANCHES,
    PART_TARGETS,
    PART_RUNS,
    PART_SLICES,
    PART_ORDER
};

/* Uses are counted in one window of the order in eight, which ranks runs as well as all would. */
enum {
    SAMPLE_RUNS = 64,
    SAMPLE_PERIOD = 8 * SAMPLE_RUNS,
};

typedef struct distinct_branch {
    hl_branch branch;
    uint32_t number; /* in order of discovery */
} distinct_branch;

typedef struct ranked_run {
    uint64_t pc;
    uint32_t uses, number;
} ranked_run;

/* Where a branch or a run stands in its sorted table, and the guess at what follows it there. */
typedef struct table_place {
    uint32_t rank, guess;
} table_place;

typedef struct encoder {
    const hl_segment *segment;
    hl_bytes *parts;
    HL_ARRAY(distinct_branch) distinct;
    hl_index index;               /* of `distinct`, until it is sorted */
    uint32_t *numbers;            /* of each of the segment's branches, among the distinct ones */
    table_place *branches, *runs; /* by number */
    ranked_run *ranked;
    uint64_t *addresses;
} encoder;

static bool number_branch(encoder *e, const hl_branch *branch, uint32_t *number)
{
    uint64_t hash = hl_hash(hl_hash(hl_hash(0, branch->pc), branch->next), branch->insns);
    for (hl_probe probe = hl_index_probe(&e->index, hash); hl_probe_next(&probe, number);)
        if (hl_branch_equal(&e->distinct.items[*number].branch, branch))
            return true;
    *number = (uint32_t)e->distinct.count;
    return hl_array_push(&e->distinct, (distinct_branch){*branch, *number}) &&
           hl_index_add(&e->index, hash, *number);
}

static int compare_branches(const void *left, const void *right)
{
    const hl_branch *a = &((const distinct_branch *)left)->branch;
    const hl_branch *b = &((const distinct_branch *)right)->branch;
    return a->pc != b->pc         ? hl_compare(a->pc, b->pc)
           : a->kind != b->kind   ? hl_compare(a->kind, b->kind)
           : a->insns != b->insns ? hl_compare(a->insns, b->insns)
                                  : hl_compare(a->next, b->next);
}

static void write_branches(encoder *e)
{
    size_t count = e->distinct.count;
    qsort(e->distinct.items, count, sizeof *e->distinct.items, compare_branches);
    for (size_t i = 0; i < count; i++)
        e->addresses[i] = e->distinct.items[i].branch.pc;

    hl_bytes_put_number(&e->parts[PART_BRANCHES], count);
    const hl_branch *previous = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const hl_branch *branch = &e->distinct.items[i].branch;
        hl_bytes_put_number(&e->parts[PART_BRANCHES], branch->pc - (previous ? previous->pc : 0));
        hl_bytes_put_number(&e->parts[PART_BRANCHES],
                            (uint64_t)branch->insns << HL_KIND_BITS | branch->kind);
        hl_bytes_put_difference(&e->parts[PART_TARGETS], branch->next,
                                hl_segment_target_base(branch, previous));
        e->branches[e->distinct.items[i].number] =
            (table_place){i, hl_segment_guess(branch, e->addresses, count)};
        previous = branch;
    }
}

/* Of the runs that start alike, the commonest comes first and so gets the commonest byte. */
static int compare_runs(const void *left, const void *right)
{
    const ranked_run *a = left;
    const ranked_run *b = right;
    return a->pc != b->pc       ? hl_compare(a->pc, b->pc)
           : a->uses != b->uses ? hl_compare(b->uses, a->uses)
                                : hl_compare(a->number, b->number);
}

static void rank_runs(encoder *e)
{
    const hl_segment *segment = e->segment;
    for (uint32_t i = 0; i < segment->runs.count; i++)
        e->ranked[i] = (ranked_run){segment->runs.items[i].branches[0].pc, 0, i};
    for (size_t start = 0; start < segment->order.count; start += SAMPLE_PERIOD)
        for (size_t i = start; i < start + SAMPLE_RUNS && i < segment->order.count; i++)
            e->ranked[segment->order.items[i]].uses++;
    qsort(e->ranked, segment->runs.count, sizeof *e->ranked, compare_runs);
    for (size_t i = 0; i < segment->runs.count; i++)
        e->addresses[i] = e->ranked[i].pc;
}

static void write_runs(encoder *e)
{
    const hl_segment *segment = e->segment;
    hl_bytes *out = &e->parts[PART_RUNS];
    hl_bytes_put_number(out, segment->runs.count);
    uint32_t previous_first = 0;
    for (uint32_t i = 0; i < segment->runs.count; i++) {
        const hl_run *run = &segment->runs.items[e->ranked[i].number];
        const uint32_t *numbers = e->numbers + (run->branches - segment->branches.items);
        hl_bytes_put_number(out, run->count);
        uint32_t guess = previous_first;
        for (size_t j = 0; j < run->count; j++) {
            hl_bytes_put_difference(out, e->branches[numbers[j]].rank, guess);
            guess = e->branches[numbers[j]].guess;
        }
        previous_first = e->branches[numbers[0]].rank;
        e->runs[e->ranked[i].number] = (table_place){
            i, hl_segment_guess(&run->branches[run->count - 1], e->addresses, segment->runs.count)};
    }
}

static void write_slices(const hl_segment *segment, hl_bytes *out)
{
    hl_bytes_put_number(out, segment->slices.count);
    for (size_t i = 0; i < segment->slices.count; i++) {
        const hl_slice *slice = &segment->slices.items[i];
        hl_bytes_put_number(out, slice->thread << 1 | slice->after_gap);
        hl_bytes_put_number(out, slice->length);
    }
}

/* Writes a byte a run, up to the first whose distance does not fit one. Returns how many. */
static size_t write_near_runs(uint8_t *out, const uint32_t *order, size_t count,
                              const table_place *runs, uint32_t guess)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        table_place run = runs[order[i]];
        if (run.rank - guess >= HL_FAR_RUN)
            return i;
        out[i] = (uint8_t)(run.rank - guess);
        guess = run.guess;
    }
    return count;
}

static void write_order(const encoder *e, hl_bytes *out)
{
    const uint32_t *order = e->segment->order.items;
    size_t count = e->segment->order.count;
    uint32_t guess = 0;
    for (size_t i = 0; i < count; guess = e->runs[order[i++]].guess) {
        out->failed |= !hl_array_reserve(&out->data, count - i);
        if (out->failed)
            return;
        size_t near = write_near_runs(out->data.items + out->data.count, order + i, count - i,
                                      e->runs, guess);
        out->data.count += near;
        i += near;
        if (i == count)
            return;
        out->data.items[out->data.count++] = HL_FAR_RUN;
        hl_bytes_put_difference(out, e->runs[order[i]].rank, i ? e->runs[order[i - 1]].guess : 0);
    }
}

static bool encode(encoder *e)
{
    const hl_segment *segment = e->segment;
    if (!e->numbers || !e->branches || !e->runs || !e->ranked || !e->addresses ||
        !hl_array_reserve(&e->distinct, 1))
        return false;
    for (size_t i = 0; i < segment->branches.count; i++)
        if (!number_branch(e, &segment->branches.items[i], &e->numbers[i]))
            return false;
    write_branches(e);
    rank_runs(e);
    write_runs(e);
    write_slices(segment, &e->parts[PART_SLICES]);
    write_order(e, &e->parts[PART_ORDER]);
    return true;
}

hl_status hl_segment_encode(const hl_segment *segment, hl_bytes parts[HL_SEGMENT_PARTS],
                            hl_error *err)
{
    for (size_t i = 0; i < HL_SEGMENT_PARTS; i++)
        parts[i].data.count = 0;
    encoder e = {
        .segment = segment,
        .parts = parts,
        .numbers = calloc(segment->branches.count, sizeof *e.numbers),
        .branches = calloc(segment->branches.count, sizeof *e.branches),
        .runs = calloc(segment->runs.count, sizeof *e.runs),
        .ranked = calloc(segment->runs.count, sizeof *e.ranked),
        .addresses = calloc(segment->branches.count, sizeof *e.addresses),
    };
    bool done = encode(&e);
    free(e.distinct.items);
    hl_index_free(&e.index);
    free(e.numbers);
    free(e.branches);
    free(e.runs);
    free(e.ranked);
    free(e.addresses);
    return done ? HL_OK : hl_fail_memory(err);
}
