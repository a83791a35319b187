/* Reads a segment back. Checksums catch accidents, but every number is checked all the same. */
#include "traces/format/segment.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

typedef struct decoder {
    hl_segment *segment;
    hl_cursor in;
    HL_ARRAY(hl_branch) table;
    HL_ARRAY(uint64_t) addresses; /* of the table's branches, and later of the runs */
    HL_ARRAY(uint32_t) guesses;   /* likewise */
} decoder;

/* The functions that follow are false when memory runs out; bad bytes make the cursor fail. */

static size_t read_count(hl_cursor *in, size_t limit)
{
    return hl_cursor_at_most(in, hl_cursor_left(in) < limit ? hl_cursor_left(in) : limit);
}

static uint32_t read_rank(hl_cursor *in, uint32_t guess, size_t count)
{
    uint64_t rank = hl_cursor_difference(in, guess);
    if (rank < count)
        return (uint32_t)rank;
    hl_cursor_fail(in);
    return 0;
}

static hl_branch read_branch(hl_cursor *in, uint64_t previous_pc)
{
    hl_branch branch = {.pc = previous_pc + hl_cursor_number(in)};
    uint64_t packed = hl_cursor_number(in);
    uint64_t kind = packed & ((1U << HL_KIND_BITS) - 1);
    uint64_t insns = packed >> HL_KIND_BITS;
    if (branch.pc < previous_pc || kind >= HL_KIND_COUNT || insns > UINT32_MAX)
        hl_cursor_fail(in);
    else
        branch = (hl_branch){branch.pc, 0, (uint32_t)insns, (hl_kind)kind};
    return branch;
}

static bool read_table(decoder *d)
{
    size_t count = read_count(&d->in, HL_MAX_SEGMENT_DICTIONARY);
    if (!hl_array_extend(&d->table, count) || !hl_array_extend(&d->addresses, count) ||
        !hl_array_extend(&d->guesses, count))
        return false;
    hl_branch *table = d->table.items;
    for (size_t i = 0; i < count; i++) {
        table[i] = read_branch(&d->in, i ? table[i - 1].pc : 0);
        d->addresses.items[i] = table[i].pc;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t base = hl_segment_target_base(&table[i], i ? &table[i - 1] : NULL);
        table[i].next = hl_cursor_difference(&d->in, base);
        d->guesses.items[i] = hl_segment_guess(&table[i], d->addresses.items, count);
    }
    return true;
}

/* Appends one run's branches, for which there must be room. */
static hl_run read_run(decoder *d, uint32_t *first_rank)
{
    hl_segment *segment = d->segment;
    hl_run run = {.count = hl_cursor_at_most(&d->in, HL_MAX_RUN)};
    if (!run.count || segment->branches.count + run.count > HL_MAX_SEGMENT_DICTIONARY)
        hl_cursor_fail(&d->in);
    uint32_t guess = *first_rank;
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t rank = read_rank(&d->in, guess, d->table.count);
        if (d->in.failed)
            break;
        const hl_branch *branch = &d->table.items[rank];
        if (i + 1 < run.count && hl_branch_ends_run(branch))
            hl_cursor_fail(&d->in);
        if (i == 0)
            *first_rank = rank;
        segment->branches.items[segment->branches.count++] = *branch;
        run.insns += branch->insns;
        guess = d->guesses.items[rank];
    }
    return run;
}

static bool read_runs(decoder *d)
{
    hl_segment *segment = d->segment;
    size_t count = read_count(&d->in, HL_MAX_SEGMENT_DICTIONARY);
    uint32_t first_rank = 0;
    for (size_t i = 0; i < count && !d->in.failed; i++)
        if (!hl_array_reserve(&segment->branches, HL_MAX_RUN) ||
            !hl_array_push(&segment->runs, read_run(d, &first_rank)))
            return false;
    return true;
}

/* Points the runs at their branches, which no longer move, and makes the guesses for the order. */
static bool link_runs(decoder *d)
{
    hl_run *runs = d->segment->runs.items;
    size_t count = d->segment->runs.count;
    if (!hl_array_extend(&d->addresses, count) || !hl_array_extend(&d->guesses, count))
        return false;
    const hl_branch *branches = d->segment->branches.items;
    for (size_t i = 0; i < count; branches += runs[i++].count) {
        runs[i].branches = branches;
        d->addresses.items[i] = branches->pc;
        if (i && branches->pc < d->addresses.items[i - 1])
            hl_cursor_fail(&d->in);
    }
    for (size_t i = 0; i < count; i++)
        d->guesses.items[i] =
            hl_segment_guess(&runs[i].branches[runs[i].count - 1], d->addresses.items, count);
    return true;
}

static bool read_slices(decoder *d, size_t *total)
{
    size_t count = read_count(&d->in, HL_MAX_SEGMENT_ORDER);
    for (size_t i = 0; i < count && !d->in.failed; i++) {
        uint32_t packed = hl_cursor_at_most(&d->in, 2 * HL_MAX_THREAD + 1);
        hl_slice slice = {.thread = packed >> 1, .after_gap = packed & 1};
        slice.length = hl_cursor_at_most(&d->in, HL_MAX_SEGMENT_ORDER - *total);
        if (!slice.thread || !slice.length)
            hl_cursor_fail(&d->in);
        *total += slice.length;
        if (!hl_array_push(&d->segment->slices, slice))
            return false;
    }
    return true;
}

/*
 * Reads runs that are one byte each, and returns the guess after them. Each guess must wait for the
 * one before, so nothing but one load stands between them.
 */
static uint32_t read_near_runs(const uint8_t *bytes, size_t count, uint32_t guess,
                               const uint32_t *guesses, uint32_t *order, uint32_t *uses)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        size_t rank = (size_t)guess + bytes[i];
        const uint32_t *row = guesses + bytes[i];
        __asm__("" : "+r"(row)); /* keeps that sum apart */
        guess = row[guess];
        order[i] = (uint32_t)rank;
        uses[rank]++;
    }
    return guess;
}

static void read_ranks(decoder *d, size_t total, uint32_t *uses)
{
    hl_cursor *in = &d->in;
    uint32_t *order = d->segment->order.items, guess = 0;
    for (size_t done = 0; done < total && !in->failed;) {
        size_t near = hl_least(total - done, hl_cursor_left(in));
        const uint8_t *far = memchr(in->at, HL_FAR_RUN, near);
        near = far ? (size_t)(far - in->at) : near;
        guess = read_near_runs(in->at, near, guess, d->guesses.items, order + done, uses);
        done += near;
        in->at += near + (far != NULL);
        if (done < total) { /* or the bytes have run out, and this fails */
            uint32_t rank = order[done++] = read_rank(in, guess, d->segment->runs.count);
            guess = d->guesses.items[rank];
            uses[rank]++;
        }
    }
}

/* So that the loop needs no test, ranks past the last run are counted too, and refused later. */
static bool read_order(decoder *d, size_t total)
{
    hl_segment *segment = d->segment;
    size_t run_count = segment->runs.count, ranks = run_count + HL_FAR_RUN;
    uint32_t *uses = calloc(ranks, sizeof *uses);
    d->guesses.count = run_count;
    if (!uses || !hl_array_extend(&d->guesses, ranks) ||
        !hl_array_reserve(&segment->order, total)) {
        free(uses);
        return false;
    }
    read_ranks(d, total, uses);
    size_t in_range = 0;
    for (size_t i = 0; i < run_count; i++) {
        in_range += uses[i];
        segment->length.branches += (uint64_t)uses[i] * segment->runs.items[i].count;
        segment->length.insns += uses[i] * segment->runs.items[i].insns;
    }
    free(uses);
    if (in_range < total || hl_cursor_left(&d->in))
        hl_cursor_fail(&d->in);
    segment->order.count = d->in.failed ? 0 : total;
    return true;
}

hl_status hl_segment_decode(hl_segment *segment, hl_cursor bytes, hl_error *err)
{
    hl_segment_clear(segment);
    decoder d = {.segment = segment, .in = bytes};
    size_t total = 0;
    bool fits =
        read_table(&d) && read_runs(&d) &&
        (d.in.failed || (link_runs(&d) && read_slices(&d, &total) && read_order(&d, total)));
    free(d.table.items);
    free(d.addresses.items);
    free(d.guesses.items);
    if (!fits)
        return hl_fail_memory(err);
    return d.in.failed ? hl_fail(err, "malformed branches") : HL_OK;
}
