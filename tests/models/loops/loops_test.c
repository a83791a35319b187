/* Loops and their iterations: small streams worked out by hand, and a naive reference. */
#include "models/loops/loops.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/frames/call_stack.h"
#include "tests/support/traces.h"
#include "tests/support/unit.h"

typedef struct found {
    hl_loops *loops;
    const hl_loop *list;
    size_t count;
} found;

static found loops_of(const char *path)
{
    hl_error err;
    hl_reader *reader;
    found result;
    assert_ok(hl_reader_open(&reader, path, NULL, &err));
    assert_ok(hl_loops_create(&result.loops, &err));
    hl_status status;
    for (hl_batch batch; (status = hl_reader_next(reader, &batch, &err)) == HL_OK;)
        assert_ok(hl_loops_add(result.loops, &batch, &err));
    assert_int_equal(status, HL_END);
    assert_ok(hl_loops_finish(result.loops, &result.list, &result.count, &err));
    hl_reader_close(reader);
    return result;
}

static const hl_loop *loop_at(found all, uint64_t head)
{
    size_t i = 0;
    while (i < all.count && all.list[i].head != head)
        i++;
    assert_true(i < all.count);
    return &all.list[i];
}

static void assert_commonest(found all, uint64_t head, const char *outcomes, uint64_t count)
{
    char *spelt = hl_loops_outcomes(all.loops, loop_at(all, head)->top[0]);
    assert_string_equal(spelt, outcomes);
    assert_int_equal(loop_at(all, head)->top[0]->count, count);
    free(spelt);
}

static void a_block_out_of_line_is_part_of_the_iteration_and_no_loop(void **state)
{
    found all = loops_of(trace_of_text("1 0x120 taken 0x100 1\n"
                                       "1 0x108 taken 0x200 2\n"
                                       "1 0x208 jump  0x110 3\n"
                                       "1 0x120 taken 0x100 4\n"
                                       "1 0x108 taken 0x200 2\n"
                                       "1 0x208 jump  0x110 3\n"
                                       "1 0x120 taken 0x100 4\n"));
    assert_int_equal(all.count, 1);
    assert_commonest(all, 0x100, "TT", 2);
    assert_int_equal(all.list[0].instructions, 18);
    hl_loops_free(all.loops);
}

static void an_outer_iteration_is_the_same_however_long_its_inner_loop_runs(void **state)
{
    trace_lines lines = {0};
    add_line(&lines, 1, 0x140, HL_TAKEN, 0x100, 1);
    for (unsigned trips = 3; trips <= 300; trips *= 10) {
        for (unsigned i = 1; i < trips; i++)
            add_line(&lines, 1, 0x120, HL_TAKEN, 0x110, 2);
        add_line(&lines, 1, 0x120, HL_NOT_TAKEN, 0x122, 2);
        add_line(&lines, 1, 0x140, HL_TAKEN, 0x100, 1);
    }
    found all = loops_of(trace_of_lines(&lines));
    assert_commonest(all, 0x100, "TNT", 3);
    assert_int_equal(loop_at(all, 0x100)->instructions, 3 * 5);
    assert_int_equal(loop_at(all, 0x100)->inclusive, 2 * 333 + 3);
    assert_commonest(all, 0x110, "T", 333 - 3 * 2);
    assert_int_equal(loop_at(all, 0x110)->trips.least, 3);
    assert_int_equal(loop_at(all, 0x110)->trips.most, 300);
    hl_loops_free(all.loops);
    free(lines.items);
}

static void every_trip_count_lies_in_its_bucket(void **state)
{
    for (unsigned bucket = 0; bucket < HL_TRIP_BUCKETS; bucket++) {
        assert_int_equal(hl_trips_bucket(hl_trips_bucket_end(bucket)), bucket);
        assert_int_equal(hl_trips_bucket(hl_trips_bucket_end(bucket) + 1),
                         (bucket + 1) % HL_TRIP_BUCKETS);
    }
    assert_int_equal(hl_trips_bucket_end(17), 32);
}

/* Each frame makes one iteration on the way down, and those still kept make one on the way up. */
static void only_the_newest_million_frames_resume_their_iterations(void **state)
{
    const unsigned depth = HL_NEWEST_FRAMES + HL_NEWEST_FRAMES / 2;
    trace_lines lines = {0};
    for (unsigned i = 0; i < depth; i++) {
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 1);
        add_line(&lines, 1, 0x110, HL_CALL, 0x100, 1);
    }
    for (unsigned i = 0; i < depth; i++) {
        add_line(&lines, 1, 0x130, HL_RET, 0x115, 1);
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 1);
    }
    found all = loops_of(trace_of_lines(&lines));
    assert_int_equal(loop_at(all, 0x100)->iterations, HL_NEWEST_FRAMES);
    hl_loops_free(all.loops);
    free(lines.items);
}

/*
 * The reference. A frame keeps every line that it has seen, and each back edge searches them all
 * for the one that began its iteration.
 */
enum {
    THREADS = 3,
    LINES = 20000
};

typedef struct plain_frame {
    hl_branch entered_by;
    HL_ARRAY(size_t) lines;
} plain_frame;

typedef struct plain_iteration {
    char *text;
    uint64_t count;
} plain_iteration;

typedef struct plain_loop {
    uint64_t head, iterations, instructions, successors, repeats;
    HL_ARRAY(plain_iteration) distinct;
    const char *latest[THREADS + 1];
    bool holds[LINES]; /* by line */
} plain_loop;

typedef struct reference {
    trace_lines lines;
    bool cut[LINES];
    HL_ARRAY(plain_frame) stacks[THREADS + 1];
    HL_ARRAY(plain_loop) loops;
} reference;

static bool goes_back(hl_branch b)
{
    return (b.kind == HL_TAKEN || b.kind == HL_JUMP || b.kind == HL_IJUMP) && b.next <= b.pc;
}

static plain_loop *plain_loop_at(reference *r, uint64_t head)
{
    size_t i = 0;
    while (i < r->loops.count && r->loops.items[i].head != head)
        i++;
    assert_true(hl_array_extend(&r->loops, i + 1));
    r->loops.items[i].head = head;
    return &r->loops.items[i];
}

static void count_plainly(plain_loop *loop, uint32_t thread, const char *text)
{
    size_t i = 0;
    while (i < loop->distinct.count && strcmp(loop->distinct.items[i].text, text) != 0)
        i++;
    if (i == loop->distinct.count)
        assert_true(hl_array_push(&loop->distinct, (plain_iteration){strdup(text)}));
    loop->distinct.items[i].count++;
    loop->iterations++;
    loop->successors += loop->latest[thread] != NULL;
    loop->repeats += loop->latest[thread] == loop->distinct.items[i].text;
    loop->latest[thread] = loop->distinct.items[i].text;
}

/* The iteration is what follows the frame's line `start`. */
static void cut_out(reference *r, const plain_frame *frame, size_t start)
{
    size_t end = frame->lines.items[frame->lines.count - 1];
    trace_line last = r->lines.items[end];
    plain_loop *loop = plain_loop_at(r, last.branch.next);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = start + 1; i < frame->lines.count; i++) {
        size_t line = frame->lines.items[i];
        hl_branch b = r->lines.items[line].branch;
        if (!r->cut[line] && b.kind <= HL_IJUMP)
            fprintf(stream, "%" PRIx64 " %d %" PRIx64 ",", b.pc, b.kind, b.next);
        loop->instructions += r->cut[line] ? 0 : b.insns;
        r->cut[line] = true;
    }
    assert_int_equal(fclose(stream), 0);
    count_plainly(loop, last.thread, text);
    free(text);
    for (size_t line = frame->lines.items[start] + 1; line <= end; line++)
        loop->holds[line] |= r->lines.items[line].thread == last.thread;
}

static void find_iteration(reference *r, const plain_frame *frame, uint64_t head)
{
    for (size_t i = frame->lines.count - 1; i--;) {
        hl_branch b = r->lines.items[frame->lines.items[i]].branch;
        if (goes_back(b) && b.next == head)
            cut_out(r, frame, i);
        if (goes_back(b) && b.next <= head)
            return;
    }
}

static void take_plainly(reference *r, size_t line)
{
    hl_branch b = r->lines.items[line].branch;
    __typeof__(&r->stacks[0]) stack = &r->stacks[r->lines.items[line].thread];
    if (!hl_array_extend(stack, 1))
        abort();
    plain_frame *frame = &stack->items[stack->count - 1];
    assert_true(hl_array_push(&frame->lines, line));
    if (goes_back(b)) {
        find_iteration(r, frame, b.next);
    } else if (b.kind == HL_CALL || b.kind == HL_ICALL || b.kind == HL_TRAP) {
        assert_true(hl_array_push(stack, (plain_frame){.entered_by = b}));
    } else if (b.kind == HL_RET || b.kind == HL_TRAP_RET) {
        frame->lines.count = 0;
        bool in_trap = frame->entered_by.kind == HL_TRAP;
        if (stack->count == 1 || (in_trap && b.kind == HL_RET))
            return;
        uint64_t past = b.next - frame->entered_by.pc;
        free(stack->items[--stack->count].lines.items);
        if (in_trap != (b.kind == HL_TRAP_RET) || past > 15 || (!in_trap && past == 0))
            frame[-1].lines.count = 0;
    }
}

static void empty_stacks(reference *r)
{
    for (size_t thread = 1; thread <= THREADS; thread++) {
        for (size_t i = 0; i < r->stacks[thread].count; i++)
            free(r->stacks[thread].items[i].lines.items);
        free(r->stacks[thread].items);
    }
    memset(r->stacks, 0, sizeof r->stacks);
}

static int commonest_first(const void *left, const void *right)
{
    return (int)((const plain_iteration *)right)->count -
           (int)((const plain_iteration *)left)->count;
}

static void assert_same_loop(const reference *r, const hl_loop *loop, plain_loop *expected)
{
    uint64_t inclusive = 0;
    for (size_t line = 0; line < LINES; line++)
        inclusive += expected->holds[line] ? r->lines.items[line].branch.insns : 0;
    assert_int_equal(loop->inclusive, inclusive);
    assert_int_equal(loop->instructions, expected->instructions);
    assert_int_equal(loop->iterations, expected->iterations);
    assert_int_equal(loop->successors, expected->successors);
    assert_int_equal(loop->repeats, expected->repeats);
    assert_int_equal(loop->distinct, expected->distinct.count);
    plain_iteration *distinct = expected->distinct.items;
    qsort(distinct, expected->distinct.count, sizeof *distinct, commonest_first);
    double entropy = 0;
    for (size_t i = 0; i < expected->distinct.count; i++) {
        double share = (double)distinct[i].count / (double)expected->iterations;
        entropy += share * log2(1 / share);
        if (i < 2)
            assert_int_equal(loop->top[i]->count, distinct[i].count);
        free(distinct[i].text);
    }
    assert_true(fabs(loop->entropy - entropy) < 1e-9);
    free(distinct);
}

static void random_programs_have_the_loops_that_the_definition_gives(void **state)
{
    size_t compared = 0;
    for (unsigned seed = 0; seed < test_rounds(24, 600); seed++) {
        reference r = {.lines = random_lines(seed, LINES, 1 + seed % THREADS)};
        r.lines.items[LINES / 2].after_gap = seed % 2;
        for (size_t line = 0; line < LINES; line++) {
            if (r.lines.items[line].after_gap)
                empty_stacks(&r);
            take_plainly(&r, line);
        }
        found all = loops_of(trace_of_lines(&r.lines));
        assert_int_equal(all.count, r.loops.count);
        for (size_t i = 0; i < r.loops.count; i++, compared++)
            assert_same_loop(&r, loop_at(all, r.loops.items[i].head), &r.loops.items[i]);
        hl_loops_free(all.loops);
        empty_stacks(&r);
        free(r.loops.items);
        free(r.lines.items);
    }
    assert_true(compared > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_out_of_line_is_part_of_the_iteration_and_no_loop),
        cmocka_unit_test(an_outer_iteration_is_the_same_however_long_its_inner_loop_runs),
        cmocka_unit_test(every_trip_count_lies_in_its_bucket),
        cmocka_unit_test(only_the_newest_million_frames_resume_their_iterations),
        cmocka_unit_test(random_programs_have_the_loops_that_the_definition_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
