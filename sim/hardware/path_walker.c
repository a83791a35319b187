/*
 * A key holds only the low address_bits of its head, so every address of the code that ends in
 * those bits is tried, as path_follower.h describes.
 *
 * If several addresses fit, the entry is ambiguous, unless knows_heads lets some be ruled out.
 *
 * On Arm a call or a return can have a condition, and leaves an outcome only if it is skipped. So
 * both ways are tried, and the entry is also ambiguous if two routes from one head fit.
 */
#include "sim/hardware/path_walker.h"

#include <stdlib.h>

#include "sim/hardware/path_follower.h"

static int ascending(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/*
 * Whether only those addresses count that some back edge in the code leads to. Under other rules a
 * path may start anywhere, and in x86 code nearly any byte can be read as a back edge.
 */
static bool knows_heads(const hl_walker *walker)
{
    return walker->isa && walker->isa->alignment > 1 &&
           hl_path_rule_equals(hl_config_path_rule(walker->config), (hl_path_rule){0});
}

/* Tries every aligned address, since data among the code would put a linear sweep out of step. */
static hl_status find_loop_heads(hl_walker *walker, hl_error *err)
{
    const hl_elf_code *code = walker->code;
    if (!hl_array_reserve(&walker->loop_heads, 1))
        return hl_fail_memory(err);
    for (size_t i = 0; knows_heads(walker) && i < code->segments.count; i++) {
        const hl_module *module = &code->segments.items[i].module;
        hl_insn insn;
        for (uint64_t pc = module->start; pc < module->end; pc += walker->isa->alignment)
            if (walker->isa->fetch(code, pc, &insn) && hl_insn_has_target(&insn) &&
                insn.kind != HL_CALL && insn.target <= pc &&
                !hl_array_push(&walker->loop_heads, insn.target))
                return hl_fail_memory(err);
    }
    qsort(walker->loop_heads.items, walker->loop_heads.count, sizeof(uint64_t), ascending);
    return HL_OK;
}

static bool is_loop_head(const hl_walker *walker, uint64_t address)
{
    return bsearch(&address, walker->loop_heads.items, walker->loop_heads.count, sizeof address,
                   ascending);
}

typedef enum verdict {
    UNDECIDED,
    FITS,
    DOES_NOT_FIT,
    LEAVES_THE_CODE, /* for code that is not given, or branches that the block did not see */
} verdict;

/* Which of the calls, returns and indirect jumps with a condition a walk skips. */
typedef struct route {
    uint64_t skips; /* a bit for each, in the order in which they are met */
    unsigned met;
} route;

enum {
    MOST_CHOICES = 64,
    MOST_ROUTES = 256, /* from one head */
};

/* Makes the instruction a plain conditional branch, if the route skips it. */
static void choose(route *way, hl_insn *insn)
{
    if (way->met < MOST_CHOICES && way->skips >> way->met & 1) {
        insn->kind = HL_TAKEN;
        insn->target = insn->after; /* so that only an N fits */
    }
    way->met++;
}

/* Skips the last instruction that the route did not, and none after it. False if there is none. */
static bool next_route(route *way)
{
    for (unsigned i = way->met < MOST_CHOICES ? way->met : MOST_CHOICES; i--;) {
        if (!(way->skips >> i & 1)) {
            *way = (route){.skips = (way->skips & hl_low_bits(i)) | UINT64_C(1) << i};
            return true;
        }
    }
    return false;
}

/* What a transfer of control says of the head. */
static verdict judge(const hl_walker *walker, hl_follower *follower, const hl_insn *insn,
                     hl_branch *branch)
{
    hl_fit fit = hl_follower_take(follower, insn, branch);
    if (walker->range && !hl_range_filter_passes(walker->range, branch))
        return LEAVES_THE_CODE;
    return fit == HL_FITS ? FITS : fit == HL_DOES_NOT_FIT ? DOES_NOT_FIT : UNDECIDED;
}

/* Fills walker->steps. The walk must end, because it stops at the first branch that leads back. */
static hl_status follow(hl_walker *walker, uint64_t head, const char *outcomes, route *way,
                        verdict *result, hl_error *err)
{
    const hl_config *config = walker->config;
    hl_follower follower = {hl_config_path_rule(config),
                            config->closed_only,
                            hl_low_bits(config->address_bits),
                            head,
                            outcomes,
                            0};
    hl_insn insn;
    hl_branch branch;
    walker->steps.count = 0;
    for (uint64_t pc = head; walker->isa->fetch(walker->code, pc, &insn) && insn.after > pc;) {
        pc = insn.after;
        if (!insn.transfers)
            continue;
        if (insn.may_skip)
            choose(way, &insn);
        *result = judge(walker, &follower, &insn, &branch);
        bool is_step = hl_kind_stays_in_frame(branch.kind) || hl_kind_returns(branch.kind);
        if (is_step && !hl_array_push(&walker->steps, branch))
            return hl_fail_memory(err);
        if (*result != UNDECIDED)
            return HL_OK;
        pc = is_step ? branch.next : pc;
    }
    *result = DOES_NOT_FIT;
    return HL_OK;
}

/* Sets *path if the branch ends one. */
static hl_status feed(hl_walker *walker, const hl_branch *branch, bool afresh, size_t *path,
                      hl_error *err)
{
    const uint32_t first = 0;
    hl_run run = {branch, 1, branch->insns};
    hl_batch batch = {.thread = 1,
                      .after_gap = afresh,
                      .order = &first,
                      .length = 1,
                      .runs = &run,
                      .run_count = 1,
                      .dictionary = ++walker->batches};
    hl_execution ended[HL_MAX_RUN];
    size_t count;
    HL_TRY(hl_profile_add_noting(walker->profile, &batch, ended, &count, err));
    if (count)
        *path = ended->path;
    return HL_OK;
}

/* Runs the steps through the profile, as if a back edge had led to their head. */
static hl_status add_to_profile(hl_walker *walker, hl_walk *walk, hl_error *err)
{
    if (!walker->profile)
        HL_TRY(hl_profile_create_under(&walker->profile, hl_config_path_rule(walker->config), err));
    HL_TRY(feed(walker, &(hl_branch){walk->head, walk->head, 1, HL_JUMP}, true, &walk->path, err));
    for (size_t i = 0; i < walker->steps.count; i++)
        HL_TRY(feed(walker, &walker->steps.items[i], false, &walk->path, err));
    return HL_OK;
}

typedef struct candidates {
    uint64_t count;  /* of addresses */
    uint64_t latest; /* the last of them */
    uint64_t skips;  /* of its route */
} candidates;

typedef struct search {
    const char *outcomes;                 /* NULL if they cannot be followed */
    candidates in_code, fitting, looping; /* each a subset of the one before */
    bool may_lie_elsewhere;               /* in code that cannot be followed */
} search;

static void note_verdict(const hl_walker *walker, uint64_t head, route way, verdict result,
                         search *found)
{
    found->may_lie_elsewhere |=
        result == LEAVES_THE_CODE && (!knows_heads(walker) || is_loop_head(walker, head));
    if (result == FITS)
        found->fitting = (candidates){found->fitting.count + 1, head, way.skips};
    if (result == FITS && is_loop_head(walker, head))
        found->looping = (candidates){found->looping.count + 1, head, way.skips};
}

static hl_status try_head(hl_walker *walker, uint64_t head, search *found, hl_error *err)
{
    found->in_code = (candidates){found->in_code.count + 1, head, 0};
    route way = {0};
    unsigned tried = 0;
    do {
        verdict result = FITS;
        if (found->outcomes)
            HL_TRY(follow(walker, head, found->outcomes, &way, &result, err));
        if (++tried == MOST_ROUTES || way.met > MOST_CHOICES) {
            note_verdict(walker, head, way, LEAVES_THE_CODE, found);
            break;
        }
        note_verdict(walker, head, way, result, found);
    } while (next_route(&way));
    return HL_OK;
}

static hl_status try_heads(hl_walker *walker, uint64_t low_bits, search *found, hl_error *err)
{
    uint64_t mask = hl_low_bits(walker->config->address_bits);
    for (size_t i = 0; i < walker->code->segments.count; i++) {
        const hl_module *module = &walker->code->segments.items[i].module;
        uint64_t size = module->end - module->start;
        for (uint64_t at = (low_bits - module->start) & mask; at < size; at += mask + 1) {
            HL_TRY(try_head(walker, module->start + at, found, err));
            if (mask >= size || (knows_heads(walker) ? found->looping : found->fitting).count > 1)
                break;
        }
    }
    for (size_t i = 0; walker->loads && i < walker->loads->count; i++) {
        const hl_load *load = &walker->loads->items[i];
        found->may_lie_elsewhere |= ((low_bits - load->start) & mask) < load->end - load->start &&
                                    !hl_load_is_in(load, walker->code);
    }
    return HL_OK;
}

hl_status hl_walker_find(hl_walker *walker, const hl_key *key, hl_walk *walk, hl_error *err)
{
    *walk = (hl_walk){.result = HL_WALK_HASHED};
    if (walker->config->key_bits)
        return HL_OK;
    walker->isa = hl_instruction_set_of(walker->code->machine);
    if (!walker->loop_heads.items)
        HL_TRY(find_loop_heads(walker, err));

    char outcomes[64];
    bool legible = hl_key_outcomes(key, outcomes) && walker->isa;
    search found = {.outcomes = legible ? outcomes : NULL};
    HL_TRY(try_heads(walker, key->head, &found, err));
    candidates best = found.looping.count ? found.looping : found.fitting;
    if (best.count != 1 || found.may_lie_elsewhere) {
        walk->result = best.count                                        ? HL_WALK_AMBIGUOUS
                       : found.in_code.count && !found.may_lie_elsewhere ? HL_WALK_MISFIT
                                                                         : HL_WALK_OUTSIDE;
        return HL_OK;
    }
    *walk = (hl_walk){.result = legible ? HL_WALK_PATH : HL_WALK_HEAD,
                      .head = best.latest,
                      .confirmed = knows_heads(walker) ? found.looping.count : legible};
    if (!legible)
        return HL_OK;
    HL_TRY(follow(walker, walk->head, outcomes, &(route){.skips = best.skips},
                  &(verdict){UNDECIDED}, err));
    return add_to_profile(walker, walk, err);
}

void hl_walker_free(hl_walker *walker)
{
    hl_profile_free(walker->profile);
    free(walker->steps.items);
    free(walker->loop_heads.items);
    *walker = (hl_walker){0};
}
