/*
 * Random programs of loops, `if`s and calls, with their blocks scattered in memory. They are run
 * from their syntax tree, which knows every figure without any graph.
 */
#include <stdlib.h>

#include "common/numbering.h"
#include "tests/models/loops/found_loops.h"

enum {
    FUNCTIONS = 5,
    SLOTS = 251, /* for a function's blocks; a prime, so that any stride visits them all */
    SLOT_SIZE = 32,
    MOST_NODES = 600,
    THREADS = 3,
    HANDLER = 0x900,
};

/* A statement. Each starts with a block of its own, and leads to `next` or to where its list does.
 */
typedef struct node {
    enum {
        PLAIN,
        IF,
        LOOP,
        CALL
    } kind;
    uint64_t start, latch;
    uint32_t insns, callee;
    struct node *body, *next;

    /* Of a loop. */
    uint64_t entries, trips, instructions, inclusive;
    unsigned open;
    hl_numbering routes, routes_with_calls;
} node;

typedef struct program {
    uint64_t seed;
    node nodes[MOST_NODES];
    size_t node_count;
    node *functions[FUNCTIONS];
    uint64_t base, stride, slots;

    trace_lines lines;
    uint32_t thread;
    uint64_t clock;
    unsigned depth;
} program;

/* What a trip, or a call, has done so far. */
typedef struct route {
    node *loop;
    uint64_t own, with_calls;
} route;

static uint64_t new_slot(program *p)
{
    assert_true(p->slots < SLOTS - 1);
    return p->base + ++p->slots * p->stride % SLOTS * SLOT_SIZE;
}

static uint64_t entry_of(uint32_t function)
{
    return 0x10000 * (function + 1);
}

// NOLINTBEGIN(misc-no-recursion)
static node *new_list(program *p, unsigned depth)
{
    node *n = &p->nodes[p->node_count++];
    n->kind = depth < 3 && p->slots < 80 ? random_below(&p->seed, 4) : PLAIN;
    n->start = new_slot(p);
    n->latch = new_slot(p);
    n->insns = 1 + random_below(&p->seed, 5);
    n->callee = random_below(&p->seed, FUNCTIONS);
    n->body = n->kind == IF || n->kind == LOOP ? new_list(p, depth + 1) : NULL;
    n->next = p->slots < 80 && random_below(&p->seed, 2) ? new_list(p, depth) : NULL;
    return n;
}

/* A signal now and then changes nothing but the time. It comes before a block's first instruction.
 */
static void run_block(program *p, route *r, uint64_t start, hl_kind kind, uint64_t next,
                      uint32_t insns)
{
    if (!random_below(&p->seed, 50)) {
        add_line(&p->lines, p->thread, start, HL_TRAP, HANDLER, 0);
        add_line(&p->lines, p->thread, HANDLER + 8, HL_TRAP_RET, start, 7);
        p->clock += 7;
    }
    add_line(&p->lines, p->thread, start + 8, kind, next, insns);
    p->clock += insns;
    if (r->loop)
        r->loop->instructions += insns;
}

static void note(route *r, uint64_t choice)
{
    r->own = hl_hash(r->own, choice + 2);
    r->with_calls = hl_hash(r->with_calls, choice + 8);
}

static void run_list(program *p, node *n, route *r, uint64_t after);

static uint64_t run_function(program *p, uint32_t function, uint64_t back)
{
    route r = {.with_calls = function};
    uint64_t entry = entry_of(function), exit = entry + SLOTS * SLOT_SIZE;
    run_block(p, &r, entry, HL_JUMP, p->functions[function]->start, 1);
    run_list(p, p->functions[function], &r, exit);
    run_block(p, &r, exit, HL_RET, back, 1);
    return r.with_calls;
}

static void run_loop(program *p, node *n, uint64_t after)
{
    uint64_t start = p->clock, trips = n->entries++ ? 1 + random_below(&p->seed, 4) : 2;
    n->open++;
    for (uint32_t number; trips--; n->trips++) {
        route r = {.loop = n};
        run_block(p, &r, n->start + 16, HL_JUMP, n->body->start, 2);
        run_list(p, n->body, &r, n->latch);
        run_block(p, &r, n->latch, trips ? HL_TAKEN : HL_NOT_TAKEN, trips ? n->start + 16 : after,
                  2);
        assert_true(hl_numbering_get(&n->routes, (hl_triple){r.own}, &number));
        assert_true(hl_numbering_get(&n->routes_with_calls, (hl_triple){r.with_calls}, &number));
    }
    n->inclusive += --n->open ? 0 : p->clock - start;
}

/* A call stands under a test, which ends the recursion. */
static void run_list(program *p, node *n, route *r, uint64_t after)
{
    for (; n; n = n->next) {
        uint64_t next = n->next ? n->next->start : after;
        bool enters = n->kind == CALL
                          ? p->depth < 3 && p->lines.count < 40000 && random_below(&p->seed, 2)
                          : n->kind == IF && !random_below(&p->seed, 3);
        note(r, enters);
        if (n->kind == PLAIN || n->kind == LOOP)
            run_block(p, r, n->start, HL_JUMP, n->kind == LOOP ? n->start + 16 : next, n->insns);
        else
            run_block(p, r, n->start, enters ? HL_TAKEN : HL_NOT_TAKEN,
                      !enters   ? next
                      : n->body ? n->body->start
                                : n->latch,
                      n->insns);
        if (n->kind == LOOP) {
            run_loop(p, n, next);
        } else if (n->kind == IF && enters) {
            run_list(p, n->body, r, next);
        } else if (enters) {
            run_block(p, r, n->latch, HL_CALL, entry_of(n->callee), 1);
            p->depth++;
            r->with_calls =
                hl_hash(r->with_calls * 3 + 1, run_function(p, n->callee, n->latch + 13));
            p->depth--;
            run_block(p, r, n->latch + 13, HL_JUMP, next, 1);
        }
    }
}
// NOLINTEND(misc-no-recursion)

/* The threads have run one after another. This cuts their lines into slices, and mixes those. */
static trace_lines interleave(program *p, const size_t ends[THREADS + 1])
{
    trace_lines mixed = {0};
    size_t at[THREADS] = {ends[0], ends[1], ends[2]};
    while (mixed.count < p->lines.count) {
        size_t t = random_below(&p->seed, THREADS);
        for (size_t slice = random_below(&p->seed, 200); slice-- && at[t] < ends[t + 1];)
            assert_true(hl_array_push(&mixed, p->lines.items[at[t]++]));
    }
    free(p->lines.items);
    return mixed;
}

static trace_lines run_program(program *p)
{
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        p->base = entry_of(i);
        p->stride = 1 + random_below(&p->seed, SLOTS - 1);
        p->slots = 0;
        p->functions[i] = new_list(p, 0);
    }
    size_t ends[THREADS + 1] = {0};
    for (p->thread = 1; p->thread <= THREADS; ends[p->thread++] = p->lines.count) {
        for (uint32_t i = 0; i < FUNCTIONS; i++) {
            add_line(&p->lines, p->thread, 0x100 + 32 * i, HL_CALL, entry_of(i), 1);
            run_function(p, i, 0x105 + 32 * i);
        }
    }
    return interleave(p, ends);
}

static void assert_same_loop(const hl_loop *loop, const node *expected)
{
    assert_int_equal(loop->trips.entries, expected->entries);
    assert_int_equal(loop->trips.total, expected->trips);
    assert_int_equal(loop->instructions, expected->instructions);
    assert_int_equal(loop->inclusive, expected->inclusive);
    assert_int_equal(loop->iterations.own.distinct, expected->routes.keys.count);
    assert_int_equal(loop->iterations.through_calls.distinct,
                     expected->routes_with_calls.keys.count);
}

static void scattered_programs_have_the_loops_of_their_source(void **state)
{
    size_t compared = 0;
    for (unsigned seed = 0; seed < test_rounds(40, 1000); seed++) {
        program *p = calloc(1, sizeof *p);
        assert_non_null(p);
        p->seed = seed;
        trace_lines lines = run_program(p);
        found all = loops_of(trace_of_lines(&lines), NULL);
        size_t entered = 0;
        for (node *n = p->nodes; n < p->nodes + p->node_count; n++) {
            if (n->entries)
                assert_same_loop(loop_at(all, n->start + 16), n);
            entered += n->entries > 0;
            hl_numbering_free(&n->routes);
            hl_numbering_free(&n->routes_with_calls);
        }
        assert_int_equal(all.count, entered);
        compared += entered;
        hl_loops_free(all.loops);
        free(lines.items);
        free(p);
    }
    assert_true(compared > 100);
}

/* Their jumps fit no program, and some of their returns fit no call. */
static void any_trace_gives_figures_that_add_up(void **state)
{
    size_t iterations = 0;
    for (unsigned seed = 0; seed < test_rounds(24, 600); seed++) {
        trace_lines lines = random_lines(seed, 20000, 1 + seed % THREADS);
        lines.items[lines.count / 2].after_gap = seed % 2;
        found all = loops_of(trace_of_lines(&lines), NULL);
        uint64_t total = 0, in_loops = 0;
        for (size_t i = 0; i < lines.count; i++)
            total += lines.items[i].branch.insns;
        hl_iteration iteration = {0};
        for (const hl_loop *loop = all.list; loop < all.list + all.count; loop++) {
            const hl_capped_table *counts = hl_loops_iteration_counts(all.loops, loop);
            uint64_t trips = 0;
            for (uint32_t i = 0; i < counts->size; i++) {
                hl_error err;
                assert_ok(hl_loops_iteration(all.loops, loop, counts->slots[i], &iteration, &err));
                trips += iteration.count;
            }
            assert_int_equal(trips, loop->trips.total);
            assert_true(loop->inclusive <= total);
            in_loops += loop->instructions;
            iterations += counts->used;
        }
        assert_true(in_loops <= total);
        free(iteration.steps.items);
        hl_loops_free(all.loops);
        free(lines.items);
    }
    assert_true(iterations > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_programs_have_the_loops_of_their_source),
        cmocka_unit_test(any_trace_gives_figures_that_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
