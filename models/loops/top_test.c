/* The loop's list of blocks runs against the order of a trip. */
#include "models/loops/top_test.h"

#include "common/search.h"
#include "models/loops/condition.h"

enum {
    SAMPLES = 8,        /* addresses of a block whose lines are looked up */
    LONGEST_STEP = 2,   /* instructions of `i++` and the like, in optimised code */
    BRANCH_WEIGHT = 16, /* instructions that a test or a call in the body is reckoned at */
    LONGEST_TIDYING = 4 /* instructions between a test at the bottom and the next trip */
};

/* Of a block: the most body on any route through it. */
typedef struct hl_body_around {
    uint64_t own, before, after; /* `before` includes `own` */
} body_around;

static bool is_own(const hl_loop_draft *draft, uint32_t block)
{
    return draft->graph->blocks.items[block].loop == draft->number;
}

static bool is_body(hl_loop_draft *draft, uint32_t block, uint64_t address, hl_source_relation from)
{
    hl_source_relation relation =
        hl_source_order_of_code(&draft->source, block, address, draft->loop.test);
    return relation >= from && relation != HL_UNKNOWN_PLACE;
}

/* In instructions times SAMPLES. With lines, code is body if it stands at least as late as `from`.
 */
static uint64_t body_in(hl_loop_draft *draft, uint32_t number, hl_source_relation from)
{
    const hl_basic_block *block = &draft->graph->blocks.items[number];
    bool has_lines = draft->condition == HL_CONDITION_FIRST && is_own(draft, number);
    uint64_t samples = 0;
    for (uint64_t i = 0; i < SAMPLES; i++)
        samples += !has_lines ||
                   is_body(draft, number,
                           block->start + (block->last - block->start) * i / (SAMPLES - 1), from);
    bool branches = block->end == HL_ENDS_IN_CALL || !hl_loop_draft_only_way_on(draft, number);
    if (has_lines)
        branches = (branches || block->end == HL_ENDS_IN_TEST) &&
                   is_body(draft, number, block->last, from);
    return hl_most(block->length, 1) * samples + (branches ? BRANCH_WEIGHT * SAMPLES : 0);
}

/* Returns whether there is any. */
static bool measure_body(hl_loop_draft *draft, hl_source_relation from)
{
    hl_block_list blocks = draft->loop.blocks;
    body_around *body = draft->body.items;
    bool any = false;
    for (size_t i = 0; i < blocks.count; i++) {
        body[blocks.items[i]] = (body_around){.own = body_in(draft, blocks.items[i], from)};
        any |= body[blocks.items[i]].own != 0;
    }
    for (size_t i = 0; i < blocks.count; i++) {
        body_around *late = &body[blocks.items[i]],
                    *early = &body[blocks.items[blocks.count - 1 - i]];
        HL_EACH_EDGE (edge, draft->graph, blocks.items[i])
            if (edge->loop > draft->number || hl_edge_is_within_trip(edge, draft->number))
                late->after = hl_most(late->after, body[edge->to].own + body[edge->to].after);
        early->before += early->own;
        HL_EACH_EDGE (edge, draft->graph, blocks.items[blocks.count - 1 - i])
            if (edge->loop > draft->number || hl_edge_is_within_trip(edge, draft->number))
                body[edge->to].before = hl_most(body[edge->to].before, early->before);
    }
    return any;
}

/* Whether the block ends in a test that has left the loop, with more of the trip after it. */
static bool leaves_early(const hl_loop_draft *draft, uint32_t number)
{
    const hl_basic_block *block = &draft->graph->blocks.items[number];
    const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, number);
    return is_own(draft, number) && block->end == HL_ENDS_IN_TEST && block->edge_count > 1 && way &&
           !way->ends_trip;
}

static bool is_tested_at_bottom(const hl_loop_draft *draft)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, draft->loop.blocks.items[i]);
        if (way && way->ends_trip && hl_loop_draft_block(draft, i)->end == HL_ENDS_IN_TEST)
            return true;
    }
    return false;
}

/* Whether nothing but a few plain instructions lead from the block to the end of the trip. */
static bool only_tidying_follows(const hl_loop_draft *draft, uint32_t number)
{
    uint64_t length = 0;
    const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, number);
    for (; way && !way->ends_trip && length <= LONGEST_TIDYING;
         way = hl_loop_draft_only_way_on(draft, way->to)) {
        const hl_basic_block *block = &draft->graph->blocks.items[way->to];
        if (block->end == HL_ENDS_IN_TEST || block->end == HL_ENDS_IN_CALL)
            return false;
        length += hl_most(block->length, 1);
    }
    return way && length <= LONGEST_TIDYING;
}

/* Whether the trip starts with a statement that stands above the test, as in `for (;;)`. */
static bool starts_above_test(hl_loop_draft *draft)
{
    const hl_basic_block *head = &draft->graph->blocks.items[draft->loop.head];
    return hl_source_order_of_code(&draft->source, draft->loop.head, head->start,
                                   draft->loop.test) == HL_EARLIER_LINE;
}

static hl_exit kind_of_exit(hl_loop_draft *draft, uint32_t block, bool may_be_at_top,
                            bool has_body_lines)
{
    body_around body = draft->body.items[block];
    if (draft->condition == HL_UNKNOWN_CONDITION) {
        const hl_basic_block *blocks = draft->graph->blocks.items;
        bool is_on_every_pass = blocks[block].count >= blocks[draft->loop.head].count;
        if (may_be_at_top && is_on_every_pass && body.after > body.before)
            return HL_EXIT_AT_TOP;
        return only_tidying_follows(draft, block) ? HL_EXIT_AT_BOTTOM : HL_EXIT_IN_BODY;
    }
    if (!hl_is_in_condition(draft, block))
        return HL_EXIT_IN_BODY;
    /* On one line, the condition's own operands pass for body. */
    bool body_follows = body.after > body.before ||
                        (!has_body_lines && may_be_at_top && body.after > LONGEST_STEP * SAMPLES);
    if (draft->condition == HL_CONDITION_LAST || !body_follows)
        return HL_EXIT_AT_BOTTOM;
    if (starts_above_test(draft))
        return HL_EXIT_IN_BODY;
    return may_be_at_top || has_body_lines || hl_ends_condition(draft, block) ? HL_EXIT_AT_TOP
                                                                              : HL_EXIT_IN_BODY;
}

static void mark_exits(hl_loop_draft *draft, bool has_body_lines)
{
    bool may_be_at_top = !is_tested_at_bottom(draft);
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        if (leaves_early(draft, block))
            draft->graph->blocks.items[block].exit =
                kind_of_exit(draft, block, may_be_at_top, has_body_lines);
    }
}

/* An interpreter is entered at a handler's jump, and a loop whose trips end at its test, at that.
 */
static void mark_ways_to_first_trip(hl_loop_draft *draft)
{
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        draft->graph->blocks.items[block].before_trip =
            is_own(draft, block) &&
            (draft->dispatches ? block != draft->loop.head
                               : !draft->body.items[block].own && !draft->body.items[block].after);
    }
}

bool hl_mark_top_tests(hl_loop_draft *draft)
{
    bool may_enter_at_test = draft->ends_at_test && draft->condition == HL_CONDITION_FIRST;
    bool has_early_exit = false;
    for (size_t i = 0; i < draft->loop.blocks.count; i++)
        has_early_exit |= leaves_early(draft, draft->loop.blocks.items[i]);
    if (!draft->dispatches && (has_early_exit || may_enter_at_test)) {
        if (!hl_array_extend(&draft->body, draft->graph->blocks.count))
            return false;
        /* Only where the whole loop stands on one line do the columns decide. */
        bool has_body_lines = measure_body(draft, HL_LATER_LINE);
        if (!has_body_lines && !measure_body(draft, HL_LATER_COLUMN))
            may_enter_at_test = false; /* as in a macro, nothing tells the body from the test */
        mark_exits(draft, has_body_lines);
    }
    if (draft->dispatches || may_enter_at_test)
        mark_ways_to_first_trip(draft);
    return true;
}
