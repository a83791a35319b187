/*
 * A key holds only the low address_bits of its head, so every address of the code that ends in
 * those bits is tried. From each, the instructions are decoded, and every conditional branch takes
 * the key's next outcome. The address fits if the walk meets a back edge just as the outcomes run
 * out. For the head 0x100 and the outcomes "NT":
 *
 *     0x100  lw    a1, 0(a0)
 *     0x104  beqz  a1, 0x10c    N: on to 0x108
 *     0x108  addi  a2, a2, 1
 *     0x10c  bnez  a0, 0x100    T: a back edge, and no outcome is left, so 0x100 fits
 *
 * If several addresses fit, only those count that some back edge in the code leads to.
 */
#include "sim/hardware/path_walker.h"

#include <elf.h>
#include <stdlib.h>

#include "traces/import/job.h"

static int ascending(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* Tries every half-word, since data among the code would put a linear sweep out of step. */
static hl_status find_loop_heads(hl_walker *walker, hl_error *err)
{
    const hl_elf_code *code = walker->code;
    if (!hl_array_reserve(&walker->loop_heads, 1))
        return hl_fail_memory(err);
    for (size_t i = 0; code->machine == EM_RISCV && i < code->segments.count; i++) {
        const hl_module *module = &code->segments.items[i].module;
        hl_insn insn;
        for (uint64_t pc = module->start; pc < module->end; pc += 2)
            if (hl_elf_code_fetch(code, pc, &insn) && hl_insn_has_target(&insn) &&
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

/* Uses up an outcome if the transfer is conditional. False if it has none left to use, or if the
 * key would have been folded here. */
static bool take_outcome(const hl_insn *insn, const char **outcomes, hl_branch *branch)
{
    *branch = (hl_branch){insn->pc, insn->target, 1, insn->kind};
    if (insn->kind == HL_TAKEN) {
        char outcome = **outcomes;
        if (!outcome || (outcome == 'T' && insn->target == insn->after))
            return false;
        if (*(*outcomes)++ == 'N')
            *branch = (hl_branch){insn->pc, insn->after, 1, HL_NOT_TAKEN};
    } else if (hl_insn_has_target(insn) && insn->target == insn->after) {
        branch->kind = hl_kind_falling_through(insn->kind);
    }
    return insn->kind != HL_IJUMP && insn->kind != HL_RET && insn->kind != HL_TRAP_RET;
}

/* Fills walker->steps. The walk must end, because it stops at the first branch that leads back. */
static hl_status follow(hl_walker *walker, uint64_t head, const char *outcomes, bool *fits,
                        hl_error *err)
{
    hl_insn insn;
    hl_branch branch;
    *fits = false;
    walker->steps.count = 0;
    for (uint64_t pc = head; hl_elf_code_fetch(walker->code, pc, &insn) && insn.after > pc;) {
        pc = insn.after;
        if (!insn.transfers)
            continue;
        if (!take_outcome(&insn, &outcomes, &branch))
            break;
        if (!hl_kind_stays_in_frame(branch.kind))
            continue;
        if (!hl_array_push(&walker->steps, branch))
            return hl_fail_memory(err);
        if (hl_branch_is_back_edge(&branch)) {
            uint64_t apart = (branch.next ^ head) & hl_low_bits(walker->config->address_bits);
            *fits = !*outcomes && !(walker->config->closed_only && apart);
            break;
        }
        pc = branch.next;
    }
    return HL_OK;
}

static hl_status feed(hl_walker *walker, const hl_branch *branch, bool afresh, hl_error *err)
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
    return hl_profile_add(walker->profile, &batch, err);
}

/* Runs the steps through the profile, as if a back edge had led to their head. */
static hl_status add_to_profile(hl_walker *walker, hl_walk *walk, hl_error *err)
{
    if (!walker->profile)
        HL_TRY(hl_profile_create(&walker->profile, err));
    HL_TRY(hl_profile_restart(walker->profile, false, err));
    HL_TRY(feed(walker, &(hl_branch){walk->head, walk->head, 1, HL_JUMP}, true, err));
    for (size_t i = 0; i < walker->steps.count; i++)
        HL_TRY(feed(walker, &walker->steps.items[i], false, err));
    const hl_path *paths = hl_profile_paths(walker->profile, &walk->path);
    while (!paths[--walk->path].count)
        continue;
    return HL_OK;
}

typedef struct candidates {
    uint64_t count;  /* of addresses */
    uint64_t latest; /* the last of them */
} candidates;

typedef struct search {
    const char *outcomes;                 /* NULL if they cannot be followed */
    candidates in_code, fitting, looping; /* each a subset of the one before */
} search;

static hl_status try_head(hl_walker *walker, uint64_t head, search *found, hl_error *err)
{
    bool fits = true;
    found->in_code = (candidates){found->in_code.count + 1, head};
    if (found->outcomes)
        HL_TRY(follow(walker, head, found->outcomes, &fits, err));
    if (fits)
        found->fitting = (candidates){found->fitting.count + 1, head};
    if (fits && is_loop_head(walker, head))
        found->looping = (candidates){found->looping.count + 1, head};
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
            if (mask >= size)
                break;
        }
    }
    return HL_OK;
}

hl_status hl_walker_find(hl_walker *walker, const hl_key *key, hl_walk *walk, hl_error *err)
{
    *walk = (hl_walk){.result = HL_WALK_HASHED};
    if (walker->config->key_bits)
        return HL_OK;
    if (!walker->loop_heads.items)
        HL_TRY(find_loop_heads(walker, err));

    char outcomes[64];
    bool legible = hl_key_outcomes(key, outcomes) && walker->code->machine == EM_RISCV;
    search found = {.outcomes = legible ? outcomes : NULL};
    HL_TRY(try_heads(walker, key->head, &found, err));
    candidates best = found.looping.count ? found.looping : found.fitting;
    if (best.count != 1) {
        walk->result = best.count            ? HL_WALK_AMBIGUOUS
                       : found.in_code.count ? HL_WALK_MISFIT
                                             : HL_WALK_OUTSIDE;
        return HL_OK;
    }
    *walk = (hl_walk){.result = legible ? HL_WALK_PATH : HL_WALK_HEAD,
                      .head = best.latest,
                      .confirmed = found.looping.count};
    if (!legible)
        return HL_OK;
    HL_TRY(follow(walker, walk->head, outcomes, &legible, err));
    return add_to_profile(walker, walk, err);
}

void hl_walker_free(hl_walker *walker)
{
    hl_profile_free(walker->profile);
    free(walker->steps.items);
    free(walker->loop_heads.items);
    *walker = (hl_walker){0};
}
