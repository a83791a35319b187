/*
 * Forms paths a run at a time.
 *
 * A back edge ends the open path and opens the next at its target. A call pushes the open path on
 * the stack and the matching return pops it, so a callee's branches stay out of its caller's path.
 * models/config/path_rule.h says where else paths end under `scope` and `cut_paths`. A run inside
 * which a path may be cut is taken a branch at a time.
 *
 * A signature is linear over GF(2). So whatever a run's branches are, together they shift it by
 * some count and add some constant, and both are worked out once per dictionary. The run TNT, for
 * example, has shift 3 and addend 0b101, and turns the signature 0b11 into 0b11101.
 *
 * Signatures are kept at the top of a 64-bit word here, so that the bits that a shift pushes out
 * are in the same place at any width. Two tables give the CRC's feedback for those bits.
 */
#include "models/detector/former.h"

#include <stdlib.h>

#include "common/array.h"
#include "common/search.h"
#include "models/detector/frame_ring.h"

_Static_assert(HL_MAX_RUN <= 16, "two byte-wide tables fold back what one run can spill");

typedef enum ending {
    GOES_ON,
    LATCHES, /* ends the open path, and opens one at its target */
    CUTS,    /* the same, but does nothing if no path is open */
    CALLS,
    RETURNS,
    TRAPS,
    TRAP_RETURNS,
} ending;

/* What a run does to the open path. */
typedef struct run_summary {
    uint64_t scale;  /* 2^shift: a multiplication is quicker than a shift by a variable count */
    uint64_t spills; /* the bits that the shift pushes out */
    uint64_t addend; /* added to the signature after the shift */
    uint64_t insns;
    uint64_t pc, next; /* of its last branch */
    uint64_t head;     /* of a path that opens at `next` */
    uint32_t folds;
    uint8_t shift;
    uint8_t ending;
    bool may_close;     /* it ends with a back edge whose target is a part of the path */
    bool is_cut_inside; /* by an indirect jump that is not its last branch */
} run_summary;

/* Which paths are formed, and how they are weighed. Zeroed, it is the usual manner. */
typedef struct manner {
    hl_path_rule rule;
    bool closed_only;
    uint64_t max_weight; /* 0 when paths are only counted */
} manner;

struct hl_former {
    hl_config config;
    manner manner;
    uint64_t head_mask;
    uint64_t empty;            /* the signature of a path with no outcomes */
    unsigned padding;          /* bits below a signature */
    uint64_t feedback[2][256]; /* for the low and the high byte of what spills */

    uint64_t dictionary;
    HL_ARRAY(run_summary) summaries;

    uint32_t thread;
    hl_open_path path;
    hl_frame_ring stack;
};

static void tabulate_feedback(hl_former *former)
{
    uint64_t taps = HL_SIGNATURE_TAPS << former->padding;
    for (uint64_t byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte << 56;
        for (int table = 0; table < 2; table++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = remainder << 1 ^ (remainder >> 63 ? taps : 0);
            former->feedback[table][byte] = remainder;
        }
    }
}

hl_status hl_former_create(hl_former **out, const hl_config *config, hl_error *err)
{
    hl_former *former = *out = malloc(sizeof *former);
    if (!former)
        return hl_fail_memory(err);
    bool counts = config->weight == HL_WEIGHT_COUNT;
    *former = (hl_former){
        .config = *config,
        .manner = {hl_config_path_rule(config), config->closed_only,
                   counts ? 0 : hl_low_bits(hl_config_weight_bits(config))},
        .head_mask = hl_low_bits(config->address_bits),
        .empty = UINT64_C(1) << (64 - config->signature_bits),
        .padding = 64 - config->signature_bits,
    };
    tabulate_feedback(former);
    if (hl_frame_ring_init(&former->stack, config->stack_depth, hl_low_bits(config->return_bits)))
        return HL_OK;
    free(former);
    *out = NULL;
    return hl_fail_memory(err);
}

static ending ending_of(hl_path_rule rule, const hl_branch *last, hl_path_end end)
{
    switch (last->kind) {
    case HL_CALL:
    case HL_ICALL:
        return CALLS;
    case HL_TRAP:
        return TRAPS;
    case HL_RET:
        return RETURNS;
    case HL_TRAP_RET:
        return TRAP_RETURNS;
    default:
        return !end ? GOES_ON : hl_path_always_starts_at(rule, last) ? LATCHES : CUTS;
    }
}

static run_summary summarise(const hl_former *former, const hl_run *run, bool is_full)
{
    const hl_branch *last = &run->branches[run->count - 1];
    hl_path_end end = hl_path_end_at(former->manner.rule, last, is_full);
    hl_key from_zero = {0};
    unsigned shift = 0;
    bool is_cut_inside = false;
    for (const hl_branch *branch = run->branches; branch <= last; branch++) {
        shift += hl_key_extend(&from_zero, &former->config, branch);
        is_cut_inside |= branch < last && hl_path_end_at(former->manner.rule, branch, false);
    }
    return (run_summary){
        .scale = UINT64_C(1) << shift,
        .spills = ~(UINT64_MAX >> shift),
        .addend = from_zero.signature << former->padding,
        .insns = run->insns,
        .pc = last->pc,
        .next = last->next,
        .head = last->next & former->head_mask,
        .shift = (uint8_t)shift,
        .ending = (uint8_t)ending_of(former->manner.rule, last, end),
        .folds = from_zero.folded,
        .may_close = end == HL_END_BACK_EDGE,
        .is_cut_inside = is_cut_inside,
    };
}

static hl_status learn_dictionary(hl_former *former, const hl_batch *batch, hl_error *err)
{
    if (!hl_array_extend(&former->summaries, batch->run_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->run_count; i++)
        former->summaries.items[i] = summarise(former, &batch->runs[i], false);
    former->dictionary = batch->dictionary;
    return HL_OK;
}

static HL_HOT void extend(const hl_former *former, hl_open_path *path, const run_summary *run)
{
    uint64_t before = path->signature;
    path->signature = before * run->scale ^ run->addend;
    path->insns += run->insns;
    path->folded |= run->folds;
    if (HL_SELDOM(before & run->spills)) {
        uint64_t spilt = before >> (64 - run->shift);
        path->signature ^= former->feedback[0][spilt & 0xff] ^ former->feedback[1][spilt >> 8];
        path->folded = true;
    }
}

static HL_HOT hl_open_path opened_after(const hl_former *former, const run_summary *run)
{
    return (hl_open_path){.head = run->head, .signature = former->empty, .open = true};
}

/* A path that is only counted need not keep its instructions. */
static HL_HOT hl_open_path kept(const hl_open_path *path, manner how)
{
    return (hl_open_path){path->head, path->signature, how.max_weight ? path->insns : 0,
                          path->folded, path->open};
}

/* Ends the path, and opens the next where the run leads. Returns whether *out is to be counted. */
static HL_HOT size_t finish(const hl_former *former, hl_open_path *path, const run_summary *run,
                            manner how, hl_finished_path *out)
{
    bool closed = run->may_close & (run->head == path->head);
    size_t counts = path->open & (!how.closed_only | closed);
    out->key = (hl_key){path->head, path->signature >> former->padding, path->folded};
    out->weight = how.max_weight ? hl_least(path->insns, how.max_weight) : 1;
    *path = opened_after(former, run);
    return counts;
}

/*
 * Under scope=all, once a path is open, one always is. Until then a call has nothing to suspend and
 * pushes no frame, so every frame holds an open path.
 */
static HL_HOT size_t suspend(hl_former *former, hl_open_path *path, const run_summary *run,
                             hl_suspension by, manner how)
{
    extend(former, path, run);
    if (how.rule.scope == HL_SCOPE_LOOPS || path->open)
        *hl_frame_ring_push(&former->stack, run->pc, by) = kept(path, how);
    *path = how.rule.scope == HL_SCOPE_ALL ? opened_after(former, run) : (hl_open_path){0};
    return 0;
}

static HL_HOT size_t resume(hl_former *former, hl_open_path *path, const run_summary *run,
                            hl_suspension by, manner how, hl_finished_path *out)
{
    size_t counts = 0;
    if (how.rule.scope == HL_SCOPE_ALL) {
        extend(former, path, run);
        counts = finish(former, path, run, how, out);
    } else {
        *path = (hl_open_path){0};
    }
    const hl_open_path *found = hl_frame_ring_pop(&former->stack, run->next, by);
    if (found)
        *path = kept(found, how);
    return counts;
}

/* Takes a run, only the last branch of which can end a path. Returns 1 if *out is one, or 0. */
static HL_HOT size_t take_run(hl_former *former, hl_open_path *path, const run_summary *run,
                              manner how, hl_finished_path *out)
{
    if (run->ending == LATCHES || (how.rule.most_outcomes && run->ending == CUTS && path->open)) {
        extend(former, path, run);
        return finish(former, path, run, how, out);
    }
    if (run->ending == CALLS)
        return suspend(former, path, run, HL_BY_CALL, how);
    if (run->ending == RETURNS)
        return resume(former, path, run, HL_BY_CALL, how, out);
    if (run->ending == TRAPS)
        return suspend(former, path, run, HL_BY_TRAP, how);
    if (run->ending == TRAP_RETURNS)
        return resume(former, path, run, HL_BY_TRAP, how, out);
    extend(former, path, run);
    return 0;
}

/* Whether so many more outcomes would take the signature's leading 1 to the top, or past it. */
static inline bool fills(const hl_open_path *path, unsigned outcomes)
{
    return path->open && path->signature >> (63 - outcomes);
}

/* Takes each branch of batch->order[place] as a run of its own. Returns how many paths finish. */
static HL_APART size_t take_singly(hl_former *former, const hl_batch *batch, uint32_t place,
                                   hl_finished_path *paths)
{
    const hl_run *run = &batch->runs[batch->order[place]];
    hl_open_path *path = &former->path;
    size_t count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const hl_branch *branch = &run->branches[i];
        run_summary one = summarise(former, &(hl_run){branch, 1, branch->insns}, fills(path, 1));
        hl_finished_path *out = &paths[count];
        *out = (hl_finished_path){.run = place, .early = run->count - 1 - i};
        if (one.ending == CUTS && branch->kind == HL_NOT_TAKEN) {
            /* The branch's instructions go to the old path, and its outcome to the new. */
            run_summary before = {.scale = 1,
                                  .insns = one.insns,
                                  .head = branch->pc & former->head_mask,
                                  .ending = CUTS};
            count += take_run(former, path, &before, former->manner, out);
            extend(former, path, &(run_summary){.scale = 2});
        } else {
            count += take_run(former, path, &one, former->manner, out);
        }
    }
    return count;
}

/* Is compiled twice, so that the usual manner pays nothing for the others. */
static HL_HOT size_t take_runs(hl_former *former, const hl_batch *restrict batch,
                               hl_finished_path *restrict paths, manner how)
{
    hl_open_path path = kept(&former->path, how); /* copies, which can live in registers */
    hl_finished_path *next = paths;
    const run_summary *summaries = former->summaries.items;
    const uint32_t *order = batch->order;
    for (size_t i = 0, length = batch->length; i < length; i++) {
        const run_summary *run = &summaries[order[i]];
        if (how.rule.most_outcomes && (run->is_cut_inside || fills(&path, run->shift))) {
            former->path = path;
            next += take_singly(former, batch, (uint32_t)i, next);
            path = former->path;
        } else if (take_run(former, &path, run, how, next)) {
            next->run = (uint32_t)i;
            next++->early = 0;
        }
    }
    former->path = kept(&path, how);
    return (size_t)(next - paths);
}

hl_status hl_former_take(hl_former *former, const hl_batch *batch, hl_finished_path *paths,
                         size_t *count, hl_error *err)
{
    if (batch->dictionary != former->dictionary)
        HL_TRY(learn_dictionary(former, batch, err));
    if (batch->thread != former->thread || batch->after_gap) {
        former->thread = batch->thread;
        former->path.open = false;
        hl_frame_ring_clear(&former->stack);
    }
    manner how = former->manner;
    *count = hl_path_rule_equals(how.rule, (hl_path_rule){0}) && !how.closed_only && !how.max_weight
                 ? take_runs(former, batch, paths, (manner){0})
                 : take_runs(former, batch, paths, how);
    return HL_OK;
}

void hl_former_free(hl_former *former)
{
    if (!former)
        return;
    free(former->summaries.items);
    hl_frame_ring_free(&former->stack);
    free(former);
}
