/* Reads a loop's parts off the graph, so it also serves a loop whose routes are past counting. */
#include "sim/paths/loop_body.h"

const hl_loop *hl_loop_part_of(const hl_loops *loops, const hl_loop *outer,
                               const hl_basic_block *block)
{
    const hl_loop *part = hl_loops_numbered(loops, block->loop);
    while (part && part != outer && part->parent != outer)
        part = part->parent;
    return part;
}

static const hl_executed_branch *listed_branch(const hl_loops *loops, uint32_t block)
{
    const hl_executed_branch *best = NULL;
    HL_EACH_EDGE (edge, hl_loops_graph(loops), block) {
        if (edge->branch == HL_NONE || edge->kind == HL_RET)
            continue;
        const hl_executed_branch *each = &hl_loops_branches(loops)->branches.items[edge->branch];
        if (!best || best->branch.kind == HL_NOT_TAKEN ||
            (each->branch.kind != HL_NOT_TAKEN && each->count > best->count))
            best = each;
    }
    return best;
}

static hl_iteration_step describe(const hl_loops *loops, uint32_t number)
{
    const hl_basic_block *block = &hl_loops_graph(loops)->blocks.items[number];
    hl_iteration_step step = {.start = block->start, .last = block->last, .has_branch = true};
    const hl_executed_branch *branch = listed_branch(loops, number);
    if (block->end == HL_ENDS_IN_CALL)
        step.branch = (hl_branch){.pc = block->last, .kind = HL_CALL};
    else if (block->dispatch != HL_NONE)
        step.branch = (hl_branch){.pc = block->last, .kind = HL_IJUMP};
    else if (branch)
        step.branch = branch->branch;
    else
        step.has_branch = false;
    return step;
}

hl_status hl_loop_body(hl_listed_steps *steps, const hl_loops *loops, const hl_loop *loop,
                       hl_error *err)
{
    const hl_graph *graph = hl_loops_graph(loops);
    size_t head = 0;
    while (head < graph->code_blocks && (graph->blocks.items[head].start != loop->head ||
                                         !hl_loop_part_of(loops, loop, &graph->blocks.items[head])))
        head++;
    for (size_t i = 0; i < graph->code_blocks; i++) {
        uint32_t number = (uint32_t)((head + i) % graph->code_blocks);
        const hl_basic_block *block = &graph->blocks.items[number];
        const hl_loop *part = hl_loop_part_of(loops, loop, block);
        if (!part || (part != loop && block->start != part->head))
            continue;
        if (!hl_array_push(steps, part == loop ? describe(loops, number)
                                               : (hl_iteration_step){.inner = part}))
            return hl_fail_memory(err);
    }
    return HL_OK;
}
