/*
 * Unlike a path's hash, a prediction depends on all that came before, so it cannot be worked out
 * once for a run. Sampling bounds that cost. The trace is cut into stretches of equally many runs.
 * After the first few, one stretch in each group is predicted, and counts for the whole group. It
 * is picked by a hash, so that no period of the program can keep in step with it.
 */
#include "models/prediction/mispredictions.h"

#include <math.h>
#include <stdlib.h>

enum {
    STRETCH = 1 << 15, /* runs; in fewer, the predictor would still be learning at the end */
    UNSAMPLED = 32,    /* stretches */
    GROUP = 16,
};

typedef struct hl_outcome_in_run {
    uint32_t branch; /* its number */
    uint16_t pc;
    bool taken;
    uint8_t position; /* in its run */
} outcome_in_run;

/* Its outcomes lie together: those of the conditional branches, and then the indirect ones. */
typedef struct hl_predicted_run {
    uint64_t uses;
    uint32_t first;
    uint8_t conditional, indirect;
} predicted_run;

static bool add_outcome(hl_mispredictions *found, const hl_batch *batch, const hl_run *run,
                        uint8_t position)
{
    const hl_branch *branch = &run->branches[position];
    hl_predicted_branch added = {
        .location = hl_location_of(branch->pc,
                                   hl_dictionary_version_layer(&found->version, batch, branch->pc)),
        .pc = branch->pc,
        .seen_at = batch->start.branches,
        .kind = hl_kind_is_conditional(branch->kind) ? HL_TAKEN : branch->kind,
    };
    outcome_in_run outcome = {0, (uint16_t)branch->pc, branch->kind != HL_NOT_TAKEN, position};
    return hl_numbering_get(&found->numbers, (hl_triple){.a = added.location}, &outcome.branch) &&
           (outcome.branch < found->branches.count || hl_array_push(&found->branches, added)) &&
           hl_array_push(&found->outcomes, outcome);
}

static bool prepare(hl_mispredictions *found, const hl_batch *batch, const hl_run *run,
                    predicted_run *predicted)
{
    *predicted = (predicted_run){.first = (uint32_t)found->outcomes.count};
    bool fits = hl_array_reserve(&found->outcomes, 1);
    for (uint8_t i = 0; fits && i < run->count; i++) {
        if (hl_kind_is_conditional(run->branches[i].kind)) {
            fits = add_outcome(found, batch, run, i);
            predicted->conditional++;
        }
    }
    for (uint8_t i = 0; fits && i < run->count; i++) {
        if (run->branches[i].kind == HL_IJUMP || run->branches[i].kind == HL_ICALL) {
            fits = add_outcome(found, batch, run, i);
            predicted->indirect++;
        }
    }
    return fits;
}

static void multiply_out(hl_mispredictions *found)
{
    for (size_t i = 0; i < found->runs.count; i++) {
        const predicted_run *run = &found->runs.items[i];
        for (uint32_t j = 0; j < (uint32_t)run->conditional + run->indirect; j++) {
            outcome_in_run outcome = found->outcomes.items[run->first + j];
            found->branches.items[outcome.branch].runs += run->uses;
            found->branches.items[outcome.branch].taken += outcome.taken ? run->uses : 0;
        }
    }
    found->runs.count = found->outcomes.count = 0;
}

/* Each run counts `weight` times. */
static bool predict(hl_mispredictions *found, const hl_batch *batch, uint16_t *thread_history,
                    uint64_t weight)
{
    hl_gshare *gshare = found->gshare;
    uint16_t history = *thread_history;
    for (const uint32_t *at = batch->order, *end = at + batch->length; at < end; at++) {
        predicted_run *run = &found->runs.items[*at];
        if (!run->uses && !prepare(found, batch, &batch->runs[*at], run))
            return false;
        run->uses += weight;
        const outcome_in_run *each = found->outcomes.items + run->first;
        for (const outcome_in_run *last = each + run->conditional; each < last; each++)
            if (hl_gshare_mispredicts(gshare, &history, each->pc, each->taken))
                found->branches.items[each->branch].mispredictions += weight;
        for (const outcome_in_run *last = each + run->indirect; each < last; each++) {
            hl_predicted_branch *branch = &found->branches.items[each->branch];
            uint64_t target = batch->runs[*at].branches[each->position].next;
            branch->mispredictions += branch->target == target ? 0 : weight;
            branch->target = target;
        }
    }
    *thread_history = history;
    return true;
}

/* For how many stretches this one counts; 0 if it is left out. */
static uint64_t weight_of(const hl_mispredictions *found, uint64_t stretch)
{
    if (!found->may_sample || stretch < UNSAMPLED)
        return 1;
    return (hl_hash(1, stretch / GROUP) >> 32) % GROUP == stretch % GROUP ? GROUP : 0;
}

bool hl_mispredictions_add(hl_mispredictions *found, const hl_batch *batch)
{
    if (!found->gshare && (found->gshare = malloc(sizeof *found->gshare)))
        hl_gshare_reset(found->gshare);
    if (hl_dictionary_version_follow(&found->version, batch))
        multiply_out(found);
    if (batch->after_gap)
        hl_per_thread_free(&found->histories);
    uint16_t *history = hl_per_thread_get(&found->histories, batch->thread);
    if (!found->gshare || !history || !hl_array_extend(&found->runs, batch->run_count))
        return false;
    for (hl_batch rest = *batch; rest.length;) {
        uint64_t weight = weight_of(found, found->runs_seen / STRETCH);
        hl_batch part = hl_batch_take(&rest, STRETCH - found->runs_seen % STRETCH);
        found->runs_seen += part.length;
        found->is_estimate |= weight != 1;
        if (weight && !predict(found, &part, history, weight))
            return false;
    }
    return true;
}

/* Keeps each branch's rate of misses, and gives it its true counts. False without memory. */
static bool scale_to(hl_mispredictions *found, const hl_branch_set *all)
{
    uint64_t *sampled = calloc(found->branches.count + 1, sizeof *sampled);
    if (!sampled)
        return false;
    hl_predicted_branch *branches = found->branches.items;
    for (size_t i = 0; i < found->branches.count; i++) {
        sampled[i] = branches[i].runs;
        branches[i].runs = branches[i].taken = 0;
    }
    for (size_t i = 0; i < all->branches.count; i++) {
        const hl_executed_branch *each = &all->branches.items[i];
        uint32_t number;
        if (each->branch.kind == HL_TRAP ||
            !hl_numbering_find(&found->numbers, (hl_triple){.a = each->from}, &number))
            continue;
        branches[number].runs += each->count;
        branches[number].taken += each->branch.kind == HL_NOT_TAKEN ? 0 : each->count;
    }
    /* A branch that the sample saw little of has not had its misses in proportion. */
    for (size_t i = 0; i < found->branches.count; i++) {
        double factor = fmin((double)branches[i].runs / (double)sampled[i], 2);
        branches[i].mispredictions = (uint64_t)round((double)branches[i].mispredictions * factor);
    }
    free(sampled);
    return true;
}

bool hl_mispredictions_finish(hl_mispredictions *found, const hl_branch_set *all)
{
    multiply_out(found);
    return !found->is_estimate || scale_to(found, all);
}

const hl_predicted_branch *hl_mispredictions_find(const hl_mispredictions *found,
                                                  hl_location location)
{
    uint32_t number;
    return hl_numbering_find(&found->numbers, (hl_triple){.a = location}, &number)
               ? &found->branches.items[number]
               : NULL;
}

void hl_mispredictions_free(hl_mispredictions *found)
{
    free(found->branches.items);
    hl_numbering_free(&found->numbers);
    free(found->gshare);
    hl_per_thread_free(&found->histories);
    free(found->runs.items);
    free(found->outcomes.items);
}
