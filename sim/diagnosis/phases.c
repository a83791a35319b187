/*
 * Finds phases by merging neighbours. The run is cut into 100 equal intervals, each with a profile:
 * the instructions that led up to each branch. The similarity of two intervals is the overlap of
 * their profiles: {a 80%, b 20%} and {a 30%, c 70%} have 0.3.
 *
 * The most similar neighbours are merged, again and again, as long as some pair has a similarity of
 * at least 0.5, or includes an interval shorter than 5% of the run. What remains are the phases.
 */
#include "sim/diagnosis/phases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/numbering.h"
#include "traces/format/dictionary_version.h"

#define MIN_SIMILARITY 0.5

enum {
    SLICES = 100,
    SHORTEST_PHASE = 5 /* slices */
};

typedef struct site {
    uint64_t seen_at;
    uint64_t instructions; /* in the open slice */
} site;

typedef struct weight {
    uint32_t site;
    uint64_t instructions;
} weight;

/* A run of the dictionary. */
typedef struct run_count {
    uint64_t executions;  /* since they were last credited to sites */
    size_t first, length; /* its branches, in `steps` */
} run_count;

typedef struct interval {
    hl_program_phase phase;
    HL_ARRAY(weight) weights; /* in the order of sites */
} interval;

struct hl_phases {
    uint64_t slice_length;
    hl_program_phase open;
    hl_numbering site_numbers; /* pc, layer */
    HL_ARRAY(site) sites;
    HL_ARRAY(run_count) runs;
    HL_ARRAY(weight) steps;
    hl_dictionary_version version;
    HL_ARRAY(interval) intervals;
    HL_ARRAY(hl_program_phase) list;
};

hl_status hl_phases_create(hl_phases **out, uint64_t instructions, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    (*out)->slice_length = instructions / SLICES + 1;
    return HL_OK;
}

static bool prepare(hl_phases *p, const hl_batch *batch, const hl_run *run, run_count *made)
{
    *made = (run_count){.first = p->steps.count, .length = run->count};
    for (const hl_branch *branch = run->branches; branch < run->branches + run->count; branch++) {
        hl_triple key = {branch->pc, hl_dictionary_version_layer(&p->version, batch, branch->pc),
                         0};
        weight step = {.instructions = branch->insns};
        if (!hl_numbering_get(&p->site_numbers, key, &step.site) || !hl_array_push(&p->steps, step))
            return false;
        if (step.site == p->sites.count &&
            !hl_array_push(&p->sites, (site){.seen_at = batch->start.branches}))
            return false;
    }
    return true;
}

static void credit_sites(hl_phases *p)
{
    for (size_t number = 0; number < p->runs.count; number++) {
        run_count *run = &p->runs.items[number];
        for (size_t i = 0; run->executions && i < run->length; i++) {
            weight step = p->steps.items[run->first + i];
            p->sites.items[step.site].instructions += step.instructions * run->executions;
        }
        run->executions = 0;
    }
}

/* Makes the sites' instructions into an interval's weights, and zeroes them. */
static bool collect(hl_phases *p, interval *into)
{
    uint64_t most = 0;
    into->weights.count = 0;
    for (uint32_t i = 0; i < p->sites.count; i++) {
        site *each = &p->sites.items[i];
        if (each->instructions && !hl_array_push(&into->weights, (weight){i, each->instructions}))
            return false;
        if (each->instructions > most) {
            most = each->instructions;
            into->phase.pc = p->site_numbers.keys.items[i].a;
            into->phase.seen_at = each->seen_at;
        }
        each->instructions = 0;
    }
    return true;
}

static bool close_slice(hl_phases *p)
{
    credit_sites(p);
    if (!hl_array_push(&p->intervals, (interval){.phase = p->open}))
        return false;
    p->open = (hl_program_phase){0};
    return collect(p, &p->intervals.items[p->intervals.count - 1]);
}

hl_status hl_phases_add(hl_phases *p, const hl_batch *batch, hl_error *err)
{
    if (hl_dictionary_version_follow(&p->version, batch)) {
        credit_sites(p);
        p->runs.count = p->steps.count = 0;
    }
    if (!hl_array_extend(&p->runs, batch->run_count))
        return hl_fail_memory(err);
    uint64_t clock = batch->start.insns;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        run_count *counted = &p->runs.items[batch->order[i]];
        if (!counted->length && !prepare(p, batch, run, counted))
            return hl_fail_memory(err);
        counted->executions++;
        if (!p->open.instructions)
            p->open.start = clock;
        p->open.end = clock += run->insns;
        p->open.instructions += run->insns;
        if (p->open.instructions >= p->slice_length && !close_slice(p))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static double similarity(const interval *a, const interval *b)
{
    double sum = 0;
    for (size_t i = 0, j = 0; i < a->weights.count && j < b->weights.count;) {
        weight x = a->weights.items[i], y = b->weights.items[j];
        if (x.site == y.site)
            sum += fmin((double)x.instructions / (double)a->phase.instructions,
                        (double)y.instructions / (double)b->phase.instructions);
        i += x.site <= y.site;
        j += y.site <= x.site;
    }
    return sum;
}

static void compare_with_previous(hl_phases *p, size_t number)
{
    interval *all = p->intervals.items;
    if (number && number < p->intervals.count)
        all[number].phase.similarity = similarity(&all[number - 1], &all[number]);
}

/* The interval that should join the one before it; 0 if none should. */
static size_t next_to_join(const hl_phases *p)
{
    const interval *all = p->intervals.items;
    uint64_t shortest = SHORTEST_PHASE * p->slice_length;
    size_t best = 0;
    for (size_t i = 1; i < p->intervals.count; i++) {
        const hl_program_phase *before = &all[i - 1].phase, *phase = &all[i].phase;
        if ((phase->similarity >= MIN_SIMILARITY || phase->instructions < shortest ||
             before->instructions < shortest) &&
            (!best || phase->similarity > all[best].phase.similarity))
            best = i;
    }
    return best;
}

static bool join(hl_phases *p, size_t number)
{
    interval *later = &p->intervals.items[number], *earlier = later - 1;
    for (const interval *part = earlier; part <= later; part++)
        for (size_t i = 0; i < part->weights.count; i++)
            p->sites.items[part->weights.items[i].site].instructions +=
                part->weights.items[i].instructions;
    earlier->phase.end = later->phase.end;
    earlier->phase.instructions += later->phase.instructions;
    free(later->weights.items);
    memmove(later, later + 1, (--p->intervals.count - number) * sizeof *later);
    if (!collect(p, earlier))
        return false;
    compare_with_previous(p, number - 1);
    compare_with_previous(p, number);
    return true;
}

hl_status hl_phases_finish(hl_phases *p, const hl_program_phase **list, size_t *count,
                           hl_error *err)
{
    if (p->open.instructions && !close_slice(p))
        return hl_fail_memory(err);
    for (size_t i = 0; i < p->intervals.count; i++)
        compare_with_previous(p, i);
    for (size_t number; (number = next_to_join(p));)
        if (!join(p, number))
            return hl_fail_memory(err);
    for (size_t i = 0; i < p->intervals.count; i++)
        if (!hl_array_push(&p->list, p->intervals.items[i].phase))
            return hl_fail_memory(err);
    *list = p->list.items;
    *count = p->list.count;
    return HL_OK;
}

void hl_phases_free(hl_phases *p)
{
    if (!p)
        return;
    for (size_t i = 0; i < p->intervals.count; i++)
        free(p->intervals.items[i].weights.items);
    free(p->intervals.items);
    hl_numbering_free(&p->site_numbers);
    free(p->sites.items);
    free(p->runs.items);
    free(p->steps.items);
    free(p->list.items);
    free(p);
}
