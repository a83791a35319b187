/*
 * Rewrites a trace's branches as a RISC-V processor would show them, and runs the model on those.
 */
#include "sim/hardware/test_vectors.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/text.h"
#include "models/config/path_rule.h"
#include "models/detector/intake.h"

enum {
    MAX_PLAIN = 1000,    /* each takes a cycle of simulation */
    REACH = 0x1fffff,    /* the address bits by which the adapters tell a fall-through */
    C_BEQZ = 0xc001,     /* the one compressed instruction that is needed */
    ETRACE_WIDE = 0x10,  /* ilastsize, above itype */
    BATCH_LENGTH = 1024, /* for the model */
};

/* Offsets are left 0: the adapter takes targets from the port. */
static const struct {
    uint32_t insn, itype;
} codes[HL_KIND_COUNT] = {
    [HL_TAKEN] = {0x00000063, 5},     /* beq */
    [HL_NOT_TAKEN] = {0x00000063, 4}, /* beq */
    [HL_JUMP] = {0x0000006f, 11},     /* j */
    [HL_IJUMP] = {0x00030067, 10},    /* jr t1 */
    [HL_CALL] = {0x000000ef, 9},      /* jal ra */
    [HL_ICALL] = {0x000300e7, 8},     /* jalr ra, t1 */
    [HL_RET] = {0x00008067, 13},      /* ret */
    [HL_TRAP] = {0x00000073, 1},      /* ecall */
    [HL_TRAP_RET] = {0x30200073, 3},  /* mret */
};

static uint32_t parameter(const hl_vectors *vectors, const char *name)
{
    const hl_parameter_setting *setting = hl_instance_setting(vectors->block, name);
    assert(setting);
    return setting->value;
}

/* An adapter sees a branch as taken only if it does not lead to the instruction after it. So the
 * branch's size, 2 or 4 bytes, is chosen to give the right outcome. */
static void choose_size(hl_vector *vector, uint64_t mask)
{
    hl_branch *branch = &vector->branch;
    uint64_t distance = (branch->next - branch->pc) & mask & REACH;
    if (branch->kind == HL_NOT_TAKEN) {
        vector->compressed = distance == 2;
        branch->next = (branch->pc + (vector->compressed ? 2 : 4)) & mask;
    } else if (branch->kind == HL_TAKEN) {
        vector->compressed = distance == 4;
    } else if (branch->kind == HL_CALL && distance == 4) {
        branch->kind = HL_ICALL; /* the detector treats both alike */
    }
}

/* E-Trace gives a branch's target only as the address of whatever comes next. On RVFI, any other
 * address there would mean a trap. */
static bool must_show_target(const hl_vectors *vectors, const hl_vector *vector)
{
    if (!vectors->list.count)
        return false;
    const hl_branch *previous = &vectors->list.items[vectors->list.count - 1].branch;
    return (previous->kind != HL_NOT_TAKEN || vectors->block->adapter == HL_ADAPTER_RVFI) &&
           previous->next != vector->branch.pc;
}

static void count_instructions(const hl_vectors *vectors, hl_vector *vector)
{
    hl_branch *branch = &vector->branch;
    uint32_t own = branch->kind != HL_TRAP;
    uint32_t plain = branch->insns > own ? branch->insns - own : 0;
    vector->plain = plain > MAX_PLAIN ? MAX_PLAIN : plain;
    if (!plain && must_show_target(vectors, vector))
        vector->plain = 1;
    branch->insns = vector->plain + own;
    if (vectors->block->adapter == HL_ADAPTER_ETRACE && parameter(vectors, "RetireBits") > 1)
        branch->insns = 2 * branch->insns - vector->compressed; /* half-words */
}

static hl_vector rewrite(const hl_vectors *vectors, const hl_branch *branch)
{
    bool riscv = vectors->block->adapter != HL_ADAPTER_NONE;
    uint64_t mask = hl_low_bits(parameter(vectors, "PcBits")) & ~(uint64_t)riscv;
    hl_vector vector = {.branch = *branch};
    vector.branch.pc &= mask;
    vector.branch.next &= mask;
    if (riscv) {
        choose_size(&vector, mask);
        count_instructions(vectors, &vector);
    }
    return vector;
}

/* A drain leaves one path to come if the E-Trace adapter is holding a branch that ends one. */
static void choose_pause(hl_vectors *vectors, hl_vector *vector, bool switches)
{
    size_t count = vectors->list.count;
    hl_path_rule rule = hl_config_path_rule(&vectors->block->config);
    if (count && (switches || vectors->waiting >= vectors->block->config.queue_depth)) {
        vector->pause = switches ? HL_PAUSE_SWITCH : HL_PAUSE_DRAIN;
        vectors->waiting = vectors->block->adapter == HL_ADAPTER_ETRACE && !switches &&
                           hl_path_may_end_at(rule, &vectors->list.items[count - 1].branch);
    }
    vectors->waiting += hl_path_may_end_at(rule, &vector->branch);
}

hl_status hl_vectors_add_branch(hl_vectors *vectors, const hl_branch *branch, bool switches,
                                hl_error *err)
{
    if (vectors->list.count == HL_MAX_VECTORS)
        return hl_misuse(err, "a testbench takes at most %d branches; choose a shorter window",
                         HL_MAX_VECTORS);
    hl_vector vector = rewrite(vectors, branch);
    choose_pause(vectors, &vector, switches);
    return hl_array_push(&vectors->list, vector) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_vectors_add(hl_vectors *vectors, const hl_batch *batch, hl_error *err)
{
    if (!vectors->list.count)
        vectors->first_branch = batch->start.branches;
    if (batch->after_gap)
        vectors->thread = 0; /* to the detector, a gap is a thread switch */
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        for (uint32_t j = 0; j < run->count; j++) {
            bool switches = vectors->thread != batch->thread;
            vectors->thread = batch->thread;
            HL_TRY(hl_vectors_add_branch(vectors, &run->branches[j], switches, err));
        }
    }
    return HL_OK;
}

/* Gives the model the vectors from *next up to the following switch, or as many as fit a batch. */
static hl_status feed(hl_vectors *vectors, size_t *next, hl_error *err)
{
    hl_run runs[BATCH_LENGTH];
    uint32_t order[BATCH_LENGTH], length = 0;
    const hl_vector *first = &vectors->list.items[*next];
    do {
        const hl_branch *branch = &first[length].branch;
        runs[length] = (hl_run){branch, 1, branch->insns};
        order[length] = length;
        length++;
    } while (++*next < vectors->list.count && length < BATCH_LENGTH &&
             first[length].pause != HL_PAUSE_SWITCH);
    hl_batch batch = {
        .thread = 1,
        .after_gap = first->pause == HL_PAUSE_SWITCH,
        .order = order,
        .length = length,
        .runs = runs,
        .run_count = length,
        .dictionary = *next,
    };
    return hl_detector_add(vectors->model, &batch, err);
}

hl_status hl_vectors_finish(hl_vectors *vectors, hl_error *err)
{
    hl_config lossless = hl_intake_bypassed(vectors->block->config);
    lossless.queue_depth = HL_MAX_VECTORS + 1;
    HL_TRY(hl_detector_create(&vectors->model, &lossless, err));
    for (size_t next = 0; next < vectors->list.count;)
        HL_TRY(feed(vectors, &next, err));
    hl_detection found = hl_detector_read(vectors->model);
    vectors->table = hl_detection_table(&found);
    assert(!vectors->table.dropped);
    for (size_t i = 0; i < vectors->table.entry_count; i++)
        vectors->filled += vectors->table.entries[i].count != 0;
    if (vectors->filled)
        return HL_OK;
    return hl_fail(err,
                   "the window's %s put no path in the table, so a testbench would check "
                   "nothing; choose a window with a loop in it",
                   hl_counted(vectors->list.count, "branch").text);
}

static uint32_t code_of(const hl_vector *vector, hl_adapter adapter)
{
    hl_kind kind = vector->branch.kind;
    if (adapter == HL_ADAPTER_RVFI)
        return vector->compressed ? C_BEQZ : codes[kind].insn;
    if (adapter == HL_ADAPTER_ETRACE)
        return codes[kind].itype | (vector->compressed ? 0 : ETRACE_WIDE);
    return kind;
}

hl_status hl_vectors_write_stimulus(const void *subject, FILE *out, hl_error *err)
{
    (void)err;
    const hl_vectors *vectors = subject;
    hl_adapter adapter = vectors->block->adapter;
    for (size_t i = 0; i < vectors->list.count; i++) {
        const hl_vector *vector = &vectors->list.items[i];
        fprintf(out, "%x %" PRIx32 " %" PRIx32 " %" PRIx64 " %" PRIx64 "\n", vector->pause,
                adapter == HL_ADAPTER_NONE ? vector->branch.insns : vector->plain,
                code_of(vector, adapter), vector->branch.pc, vector->branch.next);
    }
    return HL_OK;
}

hl_status hl_vectors_write_table(const void *subject, FILE *out, hl_error *err)
{
    (void)err;
    const hl_detection *table = &((const hl_vectors *)subject)->table;
    for (size_t i = 0; i < table->entry_count; i++) {
        hl_entry entry = table->entries[i].count ? table->entries[i] : (hl_entry){0};
        fprintf(out, "%" PRIx64 " %x %" PRIx64 " %" PRIx64 " %x\n", entry.count, table->scale,
                entry.key.head, entry.key.signature, entry.key.folded);
    }
    return HL_OK;
}

void hl_vectors_free(hl_vectors *vectors)
{
    free(vectors->list.items);
    hl_detector_free(vectors->model);
}
