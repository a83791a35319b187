/*
 * Writes basic-block vectors for SimPoint: a line for each interval, with the instructions that
 * each block ran in it. Blocks are numbered from 1, in the order in which they first ran.
 *
 *     # hotloop: --interval 10000, instructions 0 to 20000 of 20000
 *     T:1:3 :2:9997
 *     T:2:4000 :3:6000
 *
 * A block is what runs from a branch's target to the next branch, so that branch and the number of
 * its instructions identify it. One that spans the end of an interval is divided there.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "common/numbering.h"
#include "common/text.h"
#include "sim/report/export/export.h"
#include "traces/import/simpoints.h"

/* Counts by number, of which few are not 0. */
typedef struct sparse_counts {
    HL_ARRAY(uint64_t) counts;
    HL_ARRAY(uint32_t) used;
} sparse_counts;

typedef struct vectors {
    FILE *stream;
    hl_vectors_header header;
    uint64_t interval, lines;
    uint64_t start;  /* of the window, which may lie within its first block */
    uint64_t filled; /* instructions of the current interval, those of `runs` too */
    hl_numbering blocks;
    sparse_counts runs;  /* times that each has run, and is not yet in `insns` */
    sparse_counts insns; /* by block, in the current interval */
} vectors;

static bool count(sparse_counts *sparse, uint32_t number, uint64_t amount)
{
    if (!hl_array_extend(&sparse->counts, (size_t)number + 1) ||
        (!sparse->counts.items[number] && !hl_array_push(&sparse->used, number)))
        return false;
    sparse->counts.items[number] += amount;
    return true;
}

static bool count_block(vectors *v, const hl_branch *last, uint64_t insns)
{
    uint32_t block;
    return !insns || (hl_numbering_get(&v->blocks, (hl_triple){last->pc, last->insns, 0}, &block) &&
                      count(&v->insns, block, insns));
}

static bool expand_runs(vectors *v, const hl_batch *batch)
{
    for (size_t i = 0; i < v->runs.used.count; i++) {
        const hl_run *run = &batch->runs[v->runs.used.items[i]];
        uint64_t *times = &v->runs.counts.items[v->runs.used.items[i]];
        for (uint32_t j = 0; j < run->count; j++)
            if (!count_block(v, &run->branches[j], *times * run->branches[j].insns))
                return false;
        *times = 0;
    }
    v->runs.used.count = 0;
    return true;
}

static int ascending(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void write_line(vectors *v)
{
    if (!v->lines)
        fprintf(v->stream, "%s\n", v->header.text);
    qsort(v->insns.used.items, v->insns.used.count, sizeof(uint32_t), ascending);
    for (size_t i = 0; i < v->insns.used.count; i++) {
        uint32_t block = v->insns.used.items[i];
        fprintf(v->stream, "%c:%" PRIu32 ":%" PRIu64, i ? ' ' : 'T', block + 1,
                v->insns.counts.items[block]);
        v->insns.counts.items[block] = 0;
    }
    fputc('\n', v->stream);
    v->insns.used.count = v->filled = 0;
    v->lines++;
}

/* Takes a run block by block, less its first `early` instructions. */
static bool divide_run(vectors *v, const hl_run *run, uint64_t early)
{
    for (uint32_t i = 0; i < run->count; i++, early = 0) {
        for (uint64_t left = run->branches[i].insns - early; left;) {
            uint64_t room = v->interval - v->filled, part = left < room ? left : room;
            if (!count_block(v, &run->branches[i], part))
                return false;
            left -= part;
            v->filled += part;
            if (v->filled == v->interval)
                write_line(v);
        }
    }
    return true;
}

static hl_status add(void *state, const hl_batch *batch, hl_error *err)
{
    vectors *v = state;
    uint64_t early = batch->start.insns < v->start ? v->start - batch->start.insns : 0;
    bool fits = true;
    for (size_t i = 0; fits && i < batch->length; i++, early = 0) {
        const hl_run *run = &batch->runs[batch->order[i]];
        if (!early && run->insns < v->interval - v->filled) {
            v->filled += run->insns;
            fits = count(&v->runs, batch->order[i], 1);
        } else {
            fits = expand_runs(v, batch) && divide_run(v, run, early);
        }
    }
    return fits && expand_runs(v, batch) ? HL_OK : hl_fail_memory(err);
}

static hl_status create(void **state, const hl_export_job *job, hl_error *err)
{
    HL_TRY(hl_simpoints_check_window(job->window, job->interval, err));
    vectors *v = *state = malloc(sizeof *v);
    if (!v)
        return hl_fail_memory(err);
    *v = (vectors){.stream = job->stream,
                   .header = hl_simpoints_header(job->reader, job->window, job->interval),
                   .interval = job->interval,
                   .start = job->window->origin.insns + job->window->skip};
    return HL_OK;
}

static hl_status finish(void *state, const hl_export_job *job, hl_error *err)
{
    (void)job;
    vectors *v = state;
    if (hl_simpoints_keep_last(v->filled, v->interval))
        write_line(v);
    if (v->lines)
        return HL_OK;
    return hl_misuse(err, "there are only %s, too few for an interval of %s",
                     hl_counted(v->filled, "instruction").text, hl_grouped(v->interval).text);
}

static void free_vectors(void *state)
{
    vectors *v = state;
    if (!v)
        return;
    hl_numbering_free(&v->blocks);
    free(v->runs.counts.items);
    free(v->runs.used.items);
    free(v->insns.counts.items);
    free(v->insns.used.items);
    free(v);
}

const hl_exporter hl_simpoint_exporter = {
    .name = "simpoint",
    .create = create,
    .add = add,
    .finish = finish,
    .free = free_vectors,
};
