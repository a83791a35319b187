/*
 * Forms paths a run at a time.
 *
 * A back edge ends the open path and opens the next at its target. A call pushes the open path on
 * the stack and the matching return pops it, so a callee's branches stay out of its caller's path.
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
#include "models/detector/frame_ring.h"

_Static_assert(HL_MAX_RUN <= 16, "two byte-wide tables fold back what one run can spill");

typedef enum ending {
    GOES_ON,
    LATCHES,
    CALLS,
    RETURNS,
    TRAPS,
    TRAP_RETURNS,
} ending;

/* What a run does to the open path. */
typedef struct run_summary {
    uint64_t addend; /* added to the signature after the shift */
    uint64_t insns;
    uint64_t address; /* the pc of a call or trap, or else where the run leads */
    uint8_t shift;
    uint8_t ending;
    bool folds;
} run_summary;

struct hl_former {
    hl_config config;
    uint64_t head_mask;
    uint64_t max_weight;       /* 1 when paths are only counted */
    uint64_t min_weight;       /* 1 when paths are only counted; else 0 */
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
        .head_mask = hl_low_bits(config->address_bits),
        .max_weight = counts ? 1 : hl_low_bits(hl_config_weight_bits(config)),
        .min_weight = counts,
        .padding = 64 - config->signature_bits,
        .stack = {.slots = calloc(config->stack_depth, sizeof(hl_ring_frame)),
                  .depth = config->stack_depth,
                  .return_mask = hl_low_bits(config->return_bits)},
    };
    tabulate_feedback(former);
    if (former->stack.slots)
        return HL_OK;
    free(former);
    *out = NULL;
    return hl_fail_memory(err);
}

static ending ending_of(const hl_branch *last)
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
        return hl_branch_is_back_edge(last) ? LATCHES : GOES_ON;
    }
}

static run_summary summarise(const hl_former *former, const hl_run *run)
{
    const hl_branch *last = &run->branches[run->count - 1];
    ending end = ending_of(last);
    hl_key from_zero = {0};
    unsigned shift = 0;
    for (const hl_branch *branch = run->branches; branch <= last; branch++)
        shift += hl_key_extend(&from_zero, &former->config, branch);
    return (run_summary){
        .addend = from_zero.signature << former->padding,
        .insns = run->insns,
        .address = end == CALLS || end == TRAPS ? last->pc : last->next,
        .shift = (uint8_t)shift,
        .ending = (uint8_t)end,
        .folds = from_zero.folded,
    };
}

static hl_status learn_dictionary(hl_former *former, const hl_batch *batch, hl_error *err)
{
    if (!hl_array_extend(&former->summaries, batch->run_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->run_count; i++)
        former->summaries.items[i] = summarise(former, &batch->runs[i]);
    former->dictionary = batch->dictionary;
    return HL_OK;
}

static inline void extend(const hl_former *former, hl_open_path *path, const run_summary *run)
{
    uint64_t spilt = path->signature >> 48 >> (16 - run->shift);
    path->signature = path->signature << run->shift ^ run->addend;
    path->insns += run->insns;
    path->folded |= run->folds;
    if (spilt) {
        path->signature ^= former->feedback[0][spilt & 0xff] ^ former->feedback[1][spilt >> 8];
        path->folded = true;
    }
}

/* Ends the path at a back edge and opens the next. Returns whether *out is to be counted. */
static inline bool latch(const hl_former *former, hl_open_path *path, uint64_t next,
                         hl_finished_path *out)
{
    uint64_t head = next & former->head_mask;
    bool counts = path->open & (!former->config.closed_only | (head == path->head));
    out->key = (hl_key){path->head, path->signature >> former->padding, path->folded};
    out->weight =
        (path->insns < former->max_weight ? path->insns : former->max_weight) | former->min_weight;
    *path = (hl_open_path){.head = head, .signature = UINT64_C(1) << former->padding, .open = true};
    return counts;
}

static inline void suspend(hl_former *former, hl_open_path *path, uint64_t pc, hl_suspension by)
{
    hl_frame_ring_push(&former->stack, (hl_ring_frame){*path, pc, by});
    *path = (hl_open_path){0};
}

static inline void resume(hl_former *former, hl_open_path *path, uint64_t next, hl_suspension by)
{
    const hl_open_path *found = hl_frame_ring_pop(&former->stack, next, by);
    path->open = false;
    if (found)
        *path = *found;
}

static size_t take_runs(hl_former *restrict former, const hl_batch *restrict batch,
                        hl_finished_path *restrict paths)
{
    hl_open_path path = former->path; /* copies, which can live in registers */
    hl_finished_path *next = paths;
    const run_summary *summaries = former->summaries.items;
    const uint32_t *order = batch->order;
    for (size_t i = 0, length = batch->length; i < length; i++) {
        const run_summary *run = &summaries[order[i]];
        extend(former, &path, run);
        if (run->ending == LATCHES) {
            next->run = i;
            next += latch(former, &path, run->address, next);
        } else if (run->ending == RETURNS) {
            resume(former, &path, run->address, HL_BY_CALL);
        } else if (run->ending == CALLS) {
            suspend(former, &path, run->address, HL_BY_CALL);
        } else if (run->ending == TRAPS) {
            suspend(former, &path, run->address, HL_BY_TRAP);
        } else if (run->ending == TRAP_RETURNS) {
            resume(former, &path, run->address, HL_BY_TRAP);
        }
    }
    former->path = path;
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
    *count = take_runs(former, batch, paths);
    return HL_OK;
}

void hl_former_free(hl_former *former)
{
    if (!former)
        return;
    free(former->summaries.items);
    free(former->stack.slots);
    free(former);
}
