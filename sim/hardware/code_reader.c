/*
 * Lists the branches as if a trace had taken each of them once, and leaves the graph to
 * models/loops. Every call is said to return, from an address outside the code.
 *
 * A file does not tell where an indirect jump leads. Under cut_paths the table does: a path starts
 * there. So a head that no other branch leads to is taken for a target of those indirect jumps of
 * its function at which a path ends.
 */
#include "sim/hardware/code_reader.h"

#include <stdlib.h>

#include "models/loops/dispatch.h"
#include "sim/hardware/isa/instruction_set.h"
#include "traces/import/job.h"

#define NOWHERE_RETURN UINT64_MAX
#define NOWHERE_CALL (UINT64_MAX - 1)

/* The code from an address up to the first branch. */
typedef struct stretch {
    uint32_t length; /* in instructions; 0 if it comes to no branch */
    bool is_target;  /* of a branch, or of a call's return */
    bool is_part;    /* of a branch in another function, as the start of a cold part is */
} stretch;

typedef struct reader {
    const hl_elf_code *code;
    const hl_instruction_set *isa;
    hl_symbols *symbols;
    hl_numbering starts;
    HL_ARRAY(stretch) stretches; /* by number in `starts` */
    size_t read;                 /* how many of them have been */
    hl_branch_set set;
} reader;

static uint64_t function_of(const reader *r, uint64_t address)
{
    return hl_symbols_place(r->symbols, address, 0).entry;
}

/* Puts the address among those to read. NULL when memory runs out. */
static stretch *reach(reader *r, uint64_t address)
{
    uint32_t number;
    return hl_numbering_get(&r->starts, (hl_triple){.a = address}, &number) &&
                   hl_array_extend(&r->stretches, (size_t)number + 1)
               ? &r->stretches.items[number]
               : NULL;
}

static bool add_branch(reader *r, uint64_t pc, uint64_t next, hl_kind kind)
{
    uint32_t number;
    hl_triple key = {pc, next, kind};
    hl_executed_branch added = {
        {pc, next, 1, kind}, .from = pc, .to = next, .count = 1, .latest_call = HL_NONE};
    return hl_numbering_find(&r->set.numbers, key, &number) ||
           (hl_numbering_add(&r->set.numbers, key, &number) &&
            hl_array_push(&r->set.branches, added));
}

static bool add_way(reader *r, uint64_t pc, uint64_t next, hl_kind kind)
{
    stretch *target = reach(r, next);
    if (!target)
        return false;
    target->is_target = true;
    target->is_part |= kind != HL_RET && function_of(r, next) == next && function_of(r, pc) != next;
    return add_branch(r, pc, next, kind);
}

/* A call at the very end of a function does not return. */
static bool add_call(reader *r, const hl_insn *insn)
{
    uint64_t callee = hl_insn_has_target(insn) ? insn->target : NOWHERE_RETURN;
    return add_branch(r, insn->pc, callee, insn->kind) &&
           (function_of(r, insn->after) != function_of(r, insn->pc) ||
            add_way(r, NOWHERE_RETURN, insn->after, HL_RET));
}

static bool add_transfer(reader *r, const hl_insn *insn)
{
    bool falls_through = hl_insn_has_target(insn) && insn->target == insn->after;
    hl_kind kind = falls_through ? hl_kind_falling_through(insn->kind) : insn->kind;
    if (kind == HL_CALL || kind == HL_ICALL)
        return add_call(r, insn);
    if (kind == HL_TAKEN && !add_way(r, insn->pc, insn->after, HL_NOT_TAKEN))
        return false;
    if (hl_insn_has_target(insn))
        return add_way(r, insn->pc, insn->target, kind);
    return add_branch(r, insn->pc, NOWHERE_RETURN, kind == HL_IJUMP ? HL_IJUMP : HL_TRAP_RET);
}

static bool read_stretches(reader *r)
{
    for (; r->read < r->stretches.count; r->read++) {
        uint64_t pc = r->starts.keys.items[r->read].a;
        hl_insn insn = {0};
        uint32_t length = 0;
        for (; !insn.transfers && r->isa->fetch(r->code, pc, &insn) && insn.after > pc; length++)
            pc = insn.after;
        if (!insn.transfers || insn.after != pc)
            continue;
        r->stretches.items[r->read].length = length;
        if (!add_transfer(r, &insn))
            return false;
    }
    return true;
}

static bool ends_in_jump(const hl_spelled_table *table, const hl_spelled_entry *entry)
{
    return entry->length &&
           table->steps.items[entry->first_step + entry->length - 1].kind == HL_IJUMP;
}

/* A path that was cut may also start at a conditional branch. */
static bool is_explained(reader *r, uint64_t head)
{
    hl_insn insn;
    const stretch *known = reach(r, head);
    return !known || known->is_target || function_of(r, head) == head ||
           (r->isa->fetch(r->code, head, &insn) && insn.transfers && insn.kind == HL_TAKEN);
}

typedef struct jump {
    uint64_t function, pc;
} jump;

static bool add_indirect_ways(reader *r, const hl_spelled_table *table)
{
    HL_ARRAY(jump) jumps = {0};
    hl_numbering known = {0};
    const hl_spelled_entry *all = table->entries.items, *end = all + table->entries.count;
    bool fits = true;
    uint32_t number;
    for (const hl_spelled_entry *entry = all; fits && entry < end; entry++)
        if (ends_in_jump(table, entry) &&
            !hl_numbering_find(&known, (hl_triple){.a = entry->latch}, &number))
            fits = hl_numbering_add(&known, (hl_triple){.a = entry->latch}, &number) &&
                   hl_array_push(&jumps, (jump){function_of(r, entry->latch), entry->latch});
    hl_array_sort_by_key(&jumps);
    for (const hl_spelled_entry *entry = all; fits && jumps.count && entry < end; entry++) {
        uint64_t function = function_of(r, entry->head);
        size_t i = is_explained(r, entry->head) ? 0 : hl_array_count_up_to(&jumps, function);
        while (fits && i && jumps.items[--i].function == function)
            fits = add_way(r, jumps.items[i].pc, entry->head, HL_IJUMP);
    }
    free(jumps.items);
    hl_numbering_free(&known);
    return fits;
}

/* Only a block that has been read may fall into the next. */
static void measure(reader *r)
{
    for (size_t i = 0; i < r->set.branches.count; i++) {
        hl_executed_branch *branch = &r->set.branches.items[i];
        uint32_t number;
        if (hl_numbering_find(&r->starts, (hl_triple){.a = branch->to}, &number))
            branch->insns_after = r->stretches.items[number].length;
        branch->followed = branch->insns_after != 0;
    }
}

static bool list_branches(reader *r, const hl_spelled_table *table)
{
    const hl_spelled_entry *all = table->entries.items, *end = all + table->entries.count;
    for (const hl_spelled_entry *entry = all; entry < end; entry++) {
        uint64_t function = function_of(r, entry->head);
        if (!reach(r, entry->head) || (function && !reach(r, function)))
            return false;
    }
    if (!read_stretches(r) || !add_indirect_ways(r, table) ||
        !add_branch(r, NOWHERE_CALL, NOWHERE_RETURN, HL_CALL))
        return false;
    for (size_t i = 0; i < r->stretches.count; i++) {
        uint64_t start = r->starts.keys.items[i].a;
        const stretch *each = &r->stretches.items[i];
        bool is_entry = function_of(r, start) == start && !each->is_part;
        if (is_entry ? !add_branch(r, NOWHERE_CALL, start, HL_CALL)
                     : !is_explained(r, start) && !add_branch(r, NOWHERE_RETURN, start, HL_RET))
            return false;
    }
    measure(r);
    return true;
}

hl_status hl_code_graph_read(hl_code_graph **out, const hl_elf_code *code,
                             const hl_spelled_table *table, hl_symbols *symbols, hl_error *err)
{
    reader r = {.code = code, .isa = hl_instruction_set_of(code->machine), .symbols = symbols};
    hl_function_map functions = {0};
    hl_graph graph = {0};
    *out = NULL;
    bool fits = (!r.isa || !table->entries.count || list_branches(&r, table)) &&
                hl_function_map_build(&functions, &r.set) &&
                hl_graph_build(&graph, &(hl_landings){.set = &r.set, .functions = &functions}) &&
                hl_graph_add_dispatch_blocks(&graph);
    hl_status status =
        fits ? hl_code_graph_create(out, &graph, &functions, symbols, err) : hl_fail_memory(err);
    hl_graph_free(&graph);
    hl_function_map_free(&functions);
    hl_branch_set_free(&r.set);
    hl_numbering_free(&r.starts);
    free(r.stretches.items);
    return status;
}
