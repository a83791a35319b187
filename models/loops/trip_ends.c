/* Each choice is tried by marking its edges, and seeing which blocks are still on a cycle. */
#include "models/loops/trip_ends.h"

#include "models/loops/condition.h"

enum {
    HEADERS_TRIED = 4,
    LONGEST_DISPATCH = 8, /* blocks */
    LEAST_HANDLERS = 4,   /* of an interpreter; fewer jumps are copies of one `switch` */
};

/* For a loop that was entered before the trace began. Cold parts lie lower, but elsewhere. */
static uint32_t lowest_target(const hl_loop_draft *draft)
{
    const hl_basic_block *blocks = draft->graph->blocks.items;
    uint32_t lowest = HL_NONE;
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        HL_EACH_EDGE (edge, draft->graph, draft->loop.blocks.items[i])
            if (edge->loop == draft->number && edge->to <= edge->from && edge->to < lowest &&
                hl_function_map_holds_both(draft->functions, blocks[edge->from].location,
                                           blocks[edge->to].location))
                lowest = edge->to;
    return lowest == HL_NONE ? draft->loop.blocks.items[0] : lowest;
}

static void find_headers(hl_loop_draft *draft)
{
    hl_block_list blocks = draft->loop.blocks;
    uint32_t *ways = draft->ways_from_outside.items;
    for (size_t i = 0; i < blocks.count; i++)
        ways[blocks.items[i]] =
            hl_loop_draft_block(draft, i)->ways_in + hl_loop_draft_block(draft, i)->is_entry;
    for (size_t i = 0; i < blocks.count; i++)
        HL_EACH_EDGE (edge, draft->graph, blocks.items[i])
            ways[edge->to] -= edge->loop == draft->number;
    for (size_t i = 0; i < blocks.count; i++)
        draft->loop.headers += hl_loop_draft_is_header(draft, blocks.items[i]);
    if (!draft->loop.headers)
        ways[lowest_target(draft)] = 1;
}

typedef struct trip_ends {
    enum {
        AT_HEADERS,
        AT_BLOCK,
        AT_TEST,
        AT_ALL_EDGES,
    } kind;
    uint32_t block; /* for AT_BLOCK */
} trip_ends;

static bool is_end(hl_loop_draft *draft, trip_ends ends, const hl_graph_edge *edge)
{
    switch (ends.kind) {
    case AT_HEADERS:
        return hl_loop_draft_is_header(draft, edge->to);
    case AT_BLOCK:
        return edge->to == ends.block;
    case AT_TEST:
        return hl_ends_condition(draft, edge->from);
    default:
        return true;
    }
}

static bool try(hl_loop_draft *draft, trip_ends ends)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        HL_EACH_EDGE (edge, draft->graph, draft->loop.blocks.items[i])
            if (edge->loop == draft->number)
                edge->ends_trip = is_end(draft, ends, edge);
    return hl_loop_draft_find_cycles(draft);
}

static bool header_is_on_cycle(const hl_loop_draft *draft)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        if (hl_loop_draft_is_header(draft, draft->loop.blocks.items[i]) &&
            hl_components_is_on_cycle(&draft->components, draft->loop.blocks.items[i]))
            return true;
    return false;
}

static bool test_is_on_cycle(hl_loop_draft *draft)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        if (hl_components_is_on_cycle(&draft->components, draft->loop.blocks.items[i]) &&
            hl_ends_condition(draft, draft->loop.blocks.items[i]))
            return true;
    return false;
}

/*
 * Sets `ends_at_test` if the headers and the condition disagree about the nest. A test that not
 * every trip need pass may join loops, but not part them.
 */
static bool compare_with_condition(hl_loop_draft *draft)
{
    if (!try(draft, (trip_ends){AT_HEADERS, HL_NONE}))
        return false;
    bool differs = draft->loop.headers > 1 || test_is_on_cycle(draft);
    if (!try(draft, (trip_ends){AT_TEST, HL_NONE}))
        return false;
    if (!hl_components_is_on_cycle(&draft->components, draft->loop.test))
        draft->ends_at_test = header_is_on_cycle(draft) ? !draft->may_bypass_test : differs;
    return true;
}

/* The indirect jump or dispatch block that ran most often, or HL_NONE. */
static uint32_t busiest_jump(const hl_loop_draft *draft)
{
    uint32_t found = HL_NONE;
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        const hl_basic_block *block = hl_loop_draft_block(draft, i);
        if ((block->end == HL_DISPATCHES || block->end == HL_ENDS_IN_IJUMP) &&
            block->dispatch == HL_NONE &&
            (found == HL_NONE || block->count > draft->graph->blocks.items[found].count))
            found = draft->loop.blocks.items[i];
    }
    return found;
}

/* Whether most trips of the inner loop around this block pass a test by which it has been left. */
static bool is_in_tested_loop(const hl_loop_draft *draft, uint32_t block)
{
    uint64_t tests = 0;
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t each = draft->loop.blocks.items[i];
        bool leaves = false;
        HL_EACH_EDGE (edge, draft->graph, each)
            leaves |= !hl_components_join(&draft->components, each, edge->to) ||
                      edge->loop != draft->number;
        if (leaves && each != block && hl_components_join(&draft->components, each, block))
            tests += hl_loop_draft_block(draft, i)->count;
    }
    return tests > draft->graph->blocks.items[block].count / 4 * 3;
}

/* Whether a header leads to the jump with no choice and no call on the way. */
static bool starts_with(const hl_loop_draft *draft, uint32_t jump)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        if (!hl_loop_draft_is_header(draft, block))
            continue;
        for (int steps = 0; block != jump && steps < LONGEST_DISPATCH; steps++) {
            const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, block);
            block =
                way && draft->graph->blocks.items[block].end != HL_ENDS_IN_CALL ? way->to : block;
        }
        if (block == jump)
            return true;
    }
    return false;
}

/*
 * Sets `dispatches` if the loop is an interpreter around this jump. Its handlers have jumps of
 * their own, or else go back to different points of the code before one jump. The latter looks like
 * a nest, but one whose inner loop has no condition.
 */
static bool look_for_interpreter(hl_loop_draft *draft, uint32_t jump)
{
    const hl_basic_block *block = &draft->graph->blocks.items[jump];
    draft->dispatches = block->end == HL_DISPATCHES && block->ways_in >= LEAST_HANDLERS;
    if (draft->dispatches || !starts_with(draft, jump))
        return true;
    if (!try(draft, (trip_ends){AT_HEADERS, HL_NONE}))
        return false;
    draft->dispatches =
        hl_components_is_on_cycle(&draft->components, jump) && !is_in_tested_loop(draft, jump);
    return true;
}

/*
 * Where one trip passes several headers, only one of them may count. The best is the one that the
 * loop's test leads to, as the others then lie in the middle of a trip.
 */
static bool choose_among_headers(hl_loop_draft *draft, trip_ends *ends)
{
    uint32_t candidates[HEADERS_TRIED], count = 0;
    const hl_graph_edge *way =
        draft->loop.test == HL_NONE ? NULL : hl_loop_draft_only_way_on(draft, draft->loop.test);
    if (way)
        candidates[count++] = way->to;
    for (size_t i = 0; i < draft->loop.blocks.count && count < HEADERS_TRIED; i++)
        if (hl_loop_draft_is_header(draft, draft->loop.blocks.items[i]))
            candidates[count++] = draft->loop.blocks.items[i];
    for (uint32_t i = 0; i < count && ends->kind == AT_HEADERS; i++) {
        if (!try(draft, (trip_ends){AT_BLOCK, candidates[i]}))
            return false;
        if (!header_is_on_cycle(draft))
            *ends = (trip_ends){AT_BLOCK, candidates[i]};
    }
    return true;
}

/* The block that most trips start at, unless an inner loop has it. */
static uint32_t find_head(const hl_loop_draft *draft)
{
    const hl_graph_edge *most = NULL;
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        HL_EACH_EDGE (edge, draft->graph, draft->loop.blocks.items[i])
            if (edge->loop == draft->number && edge->ends_trip &&
                (!most || edge->count > most->count))
                most = edge;
    if (!most)
        return draft->loop.blocks.items[0];
    return hl_components_is_on_cycle(&draft->components, most->to) ? most->from : most->to;
}

bool hl_choose_trip_ends(hl_loop_draft *draft)
{
    if (!hl_array_extend(&draft->ways_from_outside, draft->graph->blocks.count))
        return false;
    find_headers(draft);
    hl_find_condition(draft);
    draft->ends_at_test = draft->dispatches = false;
    if (draft->condition != HL_UNKNOWN_CONDITION && !compare_with_condition(draft))
        return false;
    trip_ends ends = {AT_HEADERS, busiest_jump(draft)};
    if (ends.block != HL_NONE && draft->condition != HL_CONDITION_FIRST && !draft->ends_at_test &&
        !look_for_interpreter(draft, ends.block))
        return false;
    if (draft->loop.depth == HL_MAX_LOOP_DEPTH)
        ends.kind = AT_ALL_EDGES;
    else if (draft->ends_at_test)
        ends = (trip_ends){AT_TEST, HL_NONE};
    else if (draft->dispatches)
        ends.kind = AT_BLOCK;
    else if (draft->loop.headers > 1 && !choose_among_headers(draft, &ends))
        return false;
    if (!try(draft, ends))
        return false;
    draft->loop.head = find_head(draft);
    return true;
}
