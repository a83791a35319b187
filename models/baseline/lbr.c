/*
 * The rival that processors have: a record of the last few taken branches (Intel's LBR, Arm's BRBE,
 * RISC-V's CTR), which software reads out now and then, and turns into paths.
 *
 * A sample is `lbr_entries` consecutive taken branches. The code says which branches were not taken
 * between them, so software has a short, whole trace, and counts the paths that lie within it.
 *
 * Long paths fit less often than short ones, and the weights make up for that. In a record of 4, a
 * path that starts with one taken branch and ends with the next has 3 places, and one that ends two
 * later has 2. One place in `lbr_period` is sampled, so they stand for a third and a half of that
 * many executions. Every estimate is then right on average, unless the path has no place at all.
 * Its callees' branches take up entries too.
 */
#include <stdlib.h>

#include "common/array.h"
#include "models/config/storage.h"
#include "models/detector/former.h"
#include "models/detector/kind.h"
#include "models/detector/tally.h"

typedef struct hl_lbr {
    hl_config config;
    hl_former *former; /* sees only the samples, a branch at a time */
    hl_tally *tally;
    hl_observer observer;

    uint64_t dictionary;
    HL_ARRAY(uint8_t) taken_in_run;

    uint64_t insns, samples, draws, sampled_branches;
    uint64_t wait; /* taken branches before the next sample's first */
    uint32_t held; /* entries of the current sample so far; 0 between samples */
    uint32_t thread;
    bool is_broken; /* the next branch does not follow from the last that the former saw */

    /* By call depth: the latest entry that is sure to start a path there, from 1; else 0. */
    uint32_t *starts;
    uint32_t depth;
} hl_lbr;

/* From 0 to bound - 1. */
static uint64_t draw(hl_lbr *lbr, uint64_t bound)
{
    return hl_hash(hl_hash(hl_hash(1, lbr->config.seed), ++lbr->draws), 0) % bound;
}

static hl_status create(void **out, const hl_config *config, hl_error *err)
{
    hl_lbr *lbr = *out = calloc(1, sizeof *lbr);
    if (!lbr || !(lbr->starts = calloc(config->lbr_entries + 1, sizeof *lbr->starts)))
        return hl_fail_memory(err);
    lbr->config = *config;
    lbr->wait = draw(lbr, config->lbr_period);
    hl_config software = *config;
    software.stack_depth = config->lbr_entries;
    software.return_bits = 64;
    HL_TRY(hl_former_create(&lbr->former, &software, err));
    return hl_tally_create(&lbr->tally, config, err);
}

/* It tells only of each estimate that a sample raises. */
static void watch(void *self, hl_observer observer)
{
    hl_lbr *lbr = self;
    lbr->observer = observer;
}

/* `span` is how many entries after its start the path is known to have ended. */
static void count_path(hl_lbr *lbr, const hl_finished_path *path, uint32_t span)
{
    uint64_t places = lbr->config.lbr_entries - span;
    hl_entry estimate = {
        .key = hl_key_shorten(&path->key, lbr->config.key_bits),
        .count = (path->weight * lbr->config.lbr_period + draw(lbr, places)) / places,
        .since = lbr->insns,
    };
    hl_tally_add(lbr->tally, &estimate);
    if (lbr->observer.on_raise)
        lbr->observer.on_raise(lbr->observer.context,
                               &(hl_raise){&estimate, estimate.count, .time = lbr->insns});
}

static void follow_frames(hl_lbr *lbr, const hl_branch *branch)
{
    if (hl_kind_returns(branch->kind)) {
        lbr->starts[lbr->depth] = 0; /* at depth 0, the caller's path began before the sample */
        lbr->depth -= lbr->depth > 0;
        return;
    }
    if (!hl_kind_stays_in_frame(branch->kind))
        lbr->starts[++lbr->depth] = 0;
    if (hl_path_always_starts_at(hl_config_path_rule(&lbr->config), branch))
        lbr->starts[lbr->depth] = lbr->held;
}

static hl_status read_branch(hl_lbr *lbr, const hl_branch *branch, hl_error *err)
{
    hl_batch alone = {
        .after_gap = lbr->is_broken,
        .order = &(uint32_t){0},
        .length = 1,
        .runs = &(hl_run){branch, 1, branch->insns},
        .run_count = 1,
        .dictionary = ++lbr->sampled_branches,
    };
    if (lbr->is_broken)
        lbr->starts[0] = lbr->depth = 0;
    lbr->is_broken = false;
    hl_finished_path paths[HL_MAX_RUN];
    size_t count;
    HL_TRY(hl_former_take(lbr->former, &alone, paths, &count, err));

    uint32_t known_at = lbr->held + 1; /* only the next entry shows that a branch was not taken */
    if (count && lbr->starts[lbr->depth])
        count_path(lbr, paths, known_at - lbr->starts[lbr->depth]);
    lbr->held += branch->kind != HL_NOT_TAKEN;
    follow_frames(lbr, branch);
    return HL_OK;
}

/* The time between samples is random, so that they cannot fall in step with a loop. */
static hl_status take_branch(hl_lbr *lbr, const hl_branch *branch, hl_error *err)
{
    lbr->insns += branch->insns;
    if (!lbr->held) {
        if (branch->kind == HL_NOT_TAKEN || lbr->wait--)
            return HL_OK;
        lbr->samples++;
        lbr->is_broken = true;
        lbr->wait = draw(lbr, 2 * (lbr->config.lbr_period - lbr->config.lbr_entries) + 1);
    }
    HL_TRY(read_branch(lbr, branch, err));
    lbr->held %= lbr->config.lbr_entries;
    return HL_OK;
}

static hl_status learn_dictionary(hl_lbr *lbr, const hl_batch *batch, hl_error *err)
{
    if (!hl_array_extend(&lbr->taken_in_run, batch->run_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->run_count; i++) {
        unsigned taken = 0;
        for (uint32_t j = 0; j < batch->runs[i].count; j++)
            taken += batch->runs[i].branches[j].kind != HL_NOT_TAKEN;
        lbr->taken_in_run.items[i] = (uint8_t)taken;
    }
    lbr->dictionary = batch->dictionary;
    return HL_OK;
}

static hl_status add(void *self, const hl_batch *batch, hl_error *err)
{
    hl_lbr *lbr = self;
    if (batch->dictionary != lbr->dictionary)
        HL_TRY(learn_dictionary(lbr, batch, err));
    lbr->is_broken |= batch->after_gap || batch->thread != lbr->thread;
    lbr->thread = batch->thread;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        uint8_t taken = lbr->taken_in_run.items[batch->order[i]];
        if (!lbr->held && lbr->wait >= taken) {
            lbr->wait -= taken;
            lbr->insns += run->insns;
            continue;
        }
        for (uint32_t j = 0; j < run->count; j++)
            HL_TRY(take_branch(lbr, &run->branches[j], err));
    }
    return hl_tally_check(lbr->tally, err);
}

static hl_detection read_sum(void *self, size_t which)
{
    (void)which;
    const hl_lbr *lbr = self;
    static const hl_entry no_table;
    hl_storage storage = hl_config_storage(&lbr->config);
    uint64_t bytes = lbr->samples * ((storage.lbr + 31) / 32 * 4);
    hl_detection found = {
        .entries = &no_table,
        .unit = 1,
        .timed = true,
        .storage_bits = storage.total,
        .cycles = (lbr->insns * HL_IPC_UNIT + lbr->config.ipc - 1) / lbr->config.ipc,
        .drained = {.streamed_bytes = bytes, .bytes = bytes},
    };
    hl_tally_sum(lbr->tally, &found);
    return found;
}

static void free_lbr(void *self)
{
    hl_lbr *lbr = self;
    if (!lbr)
        return;
    hl_former_free(lbr->former);
    hl_tally_free(lbr->tally);
    free(lbr->taken_in_run.items);
    free(lbr->starts);
    free(lbr);
}

const hl_detector_kind hl_lbr_kind = {
    .create = create,
    .watch_table = watch,
    .add = add,
    .read = read_sum,
    .free = free_lbr,
};
