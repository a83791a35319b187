/* The finder and the writer's batches, against taking the same words one at a time. */
#include "traces/recorder/run_finder.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"
#include "traces/format/writer.h"

typedef HL_ARRAY(uint32_t) words;

/* Edge n lies at 0x1000 + 16 n. Of each eight, one is plain, one latches and one returns. */
static hl_code code_of(uint32_t edges)
{
    static const uint32_t kinds[] = {HL_TAKEN, HL_NOT_TAKEN, HL_JUMP,      HL_EDGE_PLAIN,
                                     HL_TAKEN, HL_RET,       HL_NOT_TAKEN, HL_IJUMP};
    hl_code code = {0};
    for (uint32_t n = 0; n < edges; n++) {
        uint64_t pc = 0x1000 + 16 * n;
        hl_edge edge = {pc, n % 8 == 4 ? pc - 99 : pc + 7, 1 + n % 5, kinds[n % 8]};
        assert_true(hl_array_push(&code.edges, edge));
    }
    return code;
}

static void say(words *message, trace_lines *expected, const hl_code *code, uint32_t n,
                uint64_t target, uint32_t *pending)
{
    const hl_edge *edge = &code->edges.items[n];
    bool dynamic = edge->kind == HL_RET || edge->kind == HL_IJUMP;
    assert_true(hl_array_push(message, n << 1 | dynamic));
    if (dynamic)
        assert_true(hl_array_push(message, (uint32_t)target) &&
                    hl_array_push(message, target >> 32));
    *pending += edge->insns;
    if (edge->kind == HL_EDGE_PLAIN)
        return;
    add_line(expected, 1, edge->pc, edge->kind, dynamic ? target : edge->next, *pending);
    *pending = 0;
}

static void check_random_words(uint32_t edges, size_t count, bool outgrows_the_trie)
{
    hl_code code = code_of(edges);
    words message = {0};
    trace_lines expected = {0};
    uint64_t seed = edges;
    uint32_t pending = 0;
    /* The words of a target can look like edges, and like the head of a message. */
    const uint64_t targets[] = {0x1020, 1ULL << 40 | 0x1020, 8ULL << 32 | 8, UINT64_MAX};
    for (size_t i = 0; i <= count; i++)
        say(&message, &expected, &code, i < count ? random_below(&seed, edges) : 4,
            targets[random_below(&seed, HL_LENGTH(targets))], &pending);

    hl_run_finder *finder;
    hl_writer *writer;
    hl_batch batch;
    hl_error err;
    assert_ok(hl_run_finder_create(&finder, &err));
    assert_ok(hl_writer_create(&writer, scratch_path("t.hlt"), &(hl_origin){0}, &err));
    for (const uint32_t *at = message.items, *end = at + message.count; at < end;) {
        assert_ok(hl_run_finder_take(finder, &code, &at, end, &batch, &err));
        assert_true(batch.length > 0);
        batch.thread = 1;
        assert_ok(hl_writer_add_batch(writer, &batch, &err));
    }
    assert_int_equal(batch.dictionary > 1, outgrows_the_trie);
    assert_ok(hl_writer_finish(writer, (hl_ending){0}, &err));

    trace_lines found = lines_of_trace(scratch_path("t.hlt"), NULL);
    assert_int_equal(found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        assert_true(hl_branch_equal(&found.items[i].branch, &expected.items[i].branch));
    hl_writer_free(writer);
    hl_run_finder_free(finder);
    hl_code_free(&code);
    free(found.items);
    free(expected.items);
    free(message.items);
}

static void runs_that_recur_are_the_words_one_by_one(void **state)
{
    check_random_words(8, 200000, false);
}

static void so_are_more_runs_than_the_trie_holds(void **state)
{
    check_random_words(40000, 700000, true);
}

/* How many words it takes of a whole run, and then these. */
static size_t taken_before(const uint32_t *rest, size_t count)
{
    hl_code code = code_of(8);
    code.edges.items[2].kind = HL_EDGE_AVX512;
    uint32_t message[128] = {0 << 1, 4 << 1};
    memcpy(message + 2, rest, count * sizeof *rest);
    const uint32_t *at = message;
    hl_run_finder *finder;
    hl_batch batch;
    hl_error err;
    assert_ok(hl_run_finder_create(&finder, &err));
    assert_ok(hl_run_finder_take(finder, &code, &at, message + 2 + count, &batch, &err));
    hl_run_finder_free(finder);
    hl_code_free(&code);
    return (size_t)(at - message);
}

static void it_stops_before_a_run_that_it_cannot_take_whole(void **state)
{
    assert_int_equal(taken_before((uint32_t[]){0, 4 << 1}, 2), 4);
    assert_int_equal(taken_before((uint32_t[]){0, 1 << 1}, 2), 2);
    assert_int_equal(taken_before((uint32_t[]){0, HL_MESSAGE_BIT, 4 << 1}, 3), 2);
    assert_int_equal(taken_before((uint32_t[]){0, 8 << 1, 4 << 1}, 3), 2);
    assert_int_equal(taken_before((uint32_t[]){0, 2 << 1, 4 << 1}, 3), 2);
    assert_int_equal(taken_before((uint32_t[]){0, 5 << 1 | 1, 0}, 3), 2);
    uint32_t plain[100];
    for (size_t i = 0; i < 100; i++)
        plain[i] = (i < 99 ? 3 : 4) << 1;
    assert_int_equal(taken_before(plain, 100), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_that_recur_are_the_words_one_by_one),
        cmocka_unit_test(so_are_more_runs_than_the_trie_holds),
        cmocka_unit_test(it_stops_before_a_run_that_it_cannot_take_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
