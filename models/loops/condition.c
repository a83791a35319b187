/* A condition has one way on in its loop. The other leaves it, or never ran. */
#include "models/loops/condition.h"

#include <stdlib.h>

enum {
    MOST_STEPS = 8 /* blocks from one test to the next, or to a header */
};

static const hl_basic_block *block_of(const hl_loop_draft *draft, uint32_t block)
{
    return &draft->graph->blocks.items[block];
}

static bool has_one_way_on(const hl_loop_draft *draft, uint32_t block)
{
    return block_of(draft, block)->end == HL_ENDS_IN_TEST &&
           hl_loop_draft_only_way_on(draft, block);
}

/* The first header or test that straight code leads to from the block; or HL_NONE. */
static uint32_t next_stop(const hl_loop_draft *draft, uint32_t block, bool stops_at_header)
{
    for (int i = 0; i < MOST_STEPS; i++) {
        const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, block);
        if (!way)
            break;
        block = way->to;
        if (block_of(draft, block)->end == HL_ENDS_IN_TEST ||
            (stops_at_header && hl_loop_draft_is_header(draft, block)))
            return block;
    }
    return HL_NONE;
}

static bool leaves_loop(const hl_loop_draft *draft, uint32_t block)
{
    return has_one_way_on(draft, block) && block_of(draft, block)->edge_count > 1;
}

static bool closes_loop(const hl_loop_draft *draft, uint32_t block)
{
    uint32_t next = has_one_way_on(draft, block) ? next_stop(draft, block, true) : HL_NONE;
    return next != HL_NONE && hl_loop_draft_is_header(draft, next);
}

/* Without lines, it is the test that ran most often of those that leave or close the loop. */
static uint32_t likeliest_test(const hl_loop_draft *draft)
{
    uint32_t found = HL_NONE;
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        if ((leaves_loop(draft, block) || closes_loop(draft, block)) &&
            (found == HL_NONE || block_of(draft, block)->count > block_of(draft, found)->count))
            found = block;
    }
    return found;
}

/* The test that stands first or last in the source, by the sign of `way`; HL_NONE without lines. */
static uint32_t outermost_test(hl_loop_draft *draft, int way)
{
    uint32_t found = HL_NONE;
    for (size_t i = 0; i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        if (block_of(draft, block)->end != HL_ENDS_IN_TEST)
            continue;
        hl_source_relation relation =
            hl_source_order_of_branch(&draft->source, block, found == HL_NONE ? block : found);
        if (relation != HL_UNKNOWN_PLACE && (found == HL_NONE || (int)relation * way > 0))
            found = block;
    }
    return found;
}

/* What speaks for a test being the condition, from it and the others on its line. */
typedef struct evidence {
    bool one_way,
        two_ways; /* of its own copies; an inner loop's condition and its guard are both */
    bool leaves, closes, chooses; /* of any on the line; the first half of `a || b` chooses */
} evidence;

static evidence weigh(hl_loop_draft *draft, uint32_t test)
{
    evidence found = {0};
    for (size_t i = 0; test != HL_NONE && i < draft->loop.blocks.count; i++) {
        uint32_t block = draft->loop.blocks.items[i];
        if (block_of(draft, block)->end != HL_ENDS_IN_TEST)
            continue;
        hl_source_relation relation = hl_source_order_of_branch(&draft->source, block, test);
        if (abs(relation) > HL_LATER_COLUMN)
            continue;
        found.one_way |= relation == HL_SAME_PLACE && has_one_way_on(draft, block);
        found.two_ways |= relation == HL_SAME_PLACE && !has_one_way_on(draft, block);
        found.leaves |= leaves_loop(draft, block);
        found.closes |= closes_loop(draft, block);
        found.chooses |= !has_one_way_on(draft, block);
    }
    return found.one_way && found.two_ways && !found.leaves ? (evidence){0} : found;
}

/* `do { if (a) break; ... } while (b)` goes back by its last test, and `while (a)` by a jump. */
static bool is_do_condition(hl_loop_draft *draft, uint32_t last, uint32_t first)
{
    const hl_graph_edge *way = hl_loop_draft_only_way_on(draft, last);
    return way && way->to <= last && hl_loop_draft_is_header(draft, way->to) &&
           hl_source_order_of_branch(&draft->source, last, first) == HL_LATER_LINE;
}

static void find_test(hl_loop_draft *draft)
{
    draft->loop.test = likeliest_test(draft);
    draft->condition = HL_UNKNOWN_CONDITION;
    if (draft->loop.blocks.count == 1)
        return;
    uint32_t first = outermost_test(draft, -1), last = outermost_test(draft, 1);
    evidence for_first = weigh(draft, first);
    bool is_while = for_first.closes || (for_first.leaves && !is_do_condition(draft, last, first));
    if (!is_while && weigh(draft, last).closes)
        draft->condition = HL_CONDITION_LAST;
    else if (is_while || (for_first.one_way && hl_loop_draft_is_header(draft, first)))
        draft->condition = HL_CONDITION_FIRST;
    if (draft->condition == HL_UNKNOWN_CONDITION) {
        bool has_line = draft->loop.test != HL_NONE &&
                        hl_source_order_of_branch(&draft->source, draft->loop.test,
                                                  draft->loop.test) == HL_SAME_PLACE;
        draft->loop.test = has_line || last == HL_NONE ? draft->loop.test : last;
        return;
    }
    draft->loop.test = draft->condition == HL_CONDITION_FIRST ? first : last;
    draft->may_bypass_test = draft->condition == HL_CONDITION_LAST || for_first.chooses;
    draft->is_one_line = hl_source_order_of_branch(&draft->source, last, first) != HL_LATER_LINE;
}

void hl_find_condition(hl_loop_draft *draft)
{
    find_test(draft);
    if (draft->loop.test != HL_NONE)
        draft->loop.test_address = hl_source_order_test_address(&draft->source, draft->loop.test);
}

bool hl_is_in_condition(hl_loop_draft *draft, uint32_t block)
{
    if (draft->condition == HL_UNKNOWN_CONDITION || !has_one_way_on(draft, block))
        return false;
    return abs(hl_source_order_of_branch(&draft->source, block, draft->loop.test)) <=
           HL_LATER_COLUMN;
}

/* Where all tests stand on one line, most of that line is the body. */
bool hl_ends_condition(hl_loop_draft *draft, uint32_t block)
{
    if (!hl_is_in_condition(draft, block))
        return false;
    if (draft->is_one_line)
        return hl_source_order_of_branch(&draft->source, block, draft->loop.test) == HL_SAME_PLACE;
    uint32_t next = next_stop(draft, block, false);
    if (next == HL_NONE)
        return true;
    const hl_basic_block *ahead = block_of(draft, next);
    uint64_t middle = ahead->start + (ahead->last - ahead->start) / 2;
    return abs(hl_source_order_of_branch(&draft->source, next, block)) != HL_LATER_COLUMN ||
           hl_source_order_of_code(&draft->source, next, middle, block) == HL_LATER_LINE;
}
