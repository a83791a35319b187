/* Both buses under every order of events, always while branches stream in. */
#include <stdlib.h>

#include "tests/rtl/block/bench.h"

enum {
    ID = 0x484c4f50
};

static const bench_block both[] = {PLAIN_AXI, PLAIN_WISHBONE};

typedef struct busy_bench {
    bench b;
    trace_lines lines;
} busy_bench;

static bench *open_busy(busy_bench *busy, bench_block which, size_t branches)
{
    busy->lines = random_lines(which, branches, 1);
    bench_open(&busy->b, which, 7);
    hl_block_start(&busy->b.driver);
    bench_stream(&busy->b, &busy->lines, 30);
    return &busy->b;
}

/* The stream outlasted the test, and nothing on the bus disturbed the table. */
static void close_busy(busy_bench *busy)
{
    assert_true(busy->b.streamed < busy->lines.count);
    bench_drain(&busy->b);
    assert_table_of(&busy->b, &busy->lines);
    bench_close(&busy->b);
    free(busy->lines.items);
}

static transfer writing(uint32_t offset, uint32_t data)
{
    return (transfer){.writes = true, .offset = offset, .data = data};
}

static void a_write_lands_whether_address_or_data_comes_first(void **state)
{
    for (size_t i = 0; i < HL_LENGTH(both); i++) {
        busy_bench busy;
        bench *b = open_busy(&busy, both[i], 8000);
        for (unsigned delays = 0; delays < 5 * 5 * 12; delays++) {
            transfer write = writing(HL_BLOCK_THRESHOLD, delays % 64);
            write.address_delay = delays % 5;
            write.data_delay = delays / 5 % 5;
            write.response_delay = delays / 25;
            assert_false(bench_transfer(b, write).refused);
            assert_int_equal(bench_read(b, HL_BLOCK_THRESHOLD), delays % 64);
        }
        close_busy(&busy);
    }
}

static void a_read_and_a_write_at_once_both_end_well(void **state)
{
    busy_bench busy;
    bench *b = open_busy(&busy, PLAIN_AXI, 12000);
    for (unsigned round = 0; round < 500; round++) {
        bool bad_write = round % 3 == 0, bad_read = round % 5 == 0;
        transfer write = writing(bad_write ? HL_BLOCK_ID : HL_BLOCK_THRESHOLD, round % 64);
        transfer read = {.offset = bad_read ? 0xfc : HL_BLOCK_ID};
        unsigned *delays[] = {&write.address_delay, &write.data_delay, &write.response_delay,
                              &read.address_delay, &read.response_delay};
        for (size_t i = 0; i < HL_LENGTH(delays); i++)
            *delays[i] = random_below(&b->seed, round % 2 ? 2 : 12);
        while (!write.done || !read.done)
            bench_advance(b, &write, &read);
        assert_int_equal(write.refused, bad_write);
        assert_int_equal(read.refused, bad_read);
        assert_int_equal(read.data, bad_read ? 0 : ID);
        if (!bad_write)
            assert_int_equal(bench_read(b, HL_BLOCK_THRESHOLD), round % 64);
    }
    close_busy(&busy);
}

/* The released map, a letter for each word, spelt out here so that it cannot change unnoticed. */
static const char map[] = "rrbrwbrrwwwwrrrrwrrrrrrrrrrwrrrr"
                          "rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr.";

static void what_the_map_does_not_allow_is_refused_and_changes_nothing(void **state)
{
    for (size_t i = 0; i < HL_LENGTH(both); i++) {
        busy_bench busy;
        bench *b = open_busy(&busy, both[i], 4000);
        for (uint32_t word = 0; word < 64; word++) {
            bool readable = map[word] == 'r' || map[word] == 'b';
            bool writable = map[word] == 'w' || map[word] == 'b';
            transfer read = bench_transfer(b, (transfer){.offset = 4 * word});
            assert_int_equal(read.refused, !readable);
            assert_true(readable || read.data == 0);

            transfer write = writing(4 * word, UINT32_MAX);
            for (write.skipped_bytes = writable; write.skipped_bytes < 16; write.skipped_bytes += 7)
                assert_true(bench_transfer(b, write).refused);
        }
        assert_int_equal(bench_read(b, HL_BLOCK_CONTROL), HL_BLOCK_CONTROL_ENABLE);
        assert_int_equal(bench_read(b, HL_BLOCK_THRESHOLD), 63);
        close_busy(&busy);
    }
}

static void a_way_that_the_table_lacks_is_refused(void **state)
{
    busy_bench busy;
    bench *b = open_busy(&busy, PLAIN_AXI, 500);
    assert_false(bench_transfer(b, writing(HL_BLOCK_SELECT, 2)).refused);
    assert_true(bench_transfer(b, writing(HL_BLOCK_SELECT, 3)).refused);
    assert_true(bench_transfer(b, writing(HL_BLOCK_FORGET, 3)).refused);
    close_busy(&busy);
}

static void reading_the_table_without_a_pause_does_not_change_it(void **state)
{
    for (size_t i = 0; i < HL_LENGTH(both); i++) {
        busy_bench busy;
        bench *b = open_busy(&busy, both[i], 20000);
        while (b->streamed < 19000) {
            uint32_t entry = random_below(&b->seed, 8) << 8 | random_below(&b->seed, 2);
            assert_false(bench_transfer(b, writing(HL_BLOCK_SELECT, entry)).refused);
        }
        close_busy(&busy);
    }
}

static void advance_for(bench *b, transfer t, unsigned cycles)
{
    for (; cycles && !t.done; cycles--)
        bench_advance(b, t.writes ? &t : NULL, t.writes ? NULL : &t);
}

static void a_reset_in_any_cycle_of_a_transfer_leaves_a_fresh_block(void **state)
{
    const transfer kinds[] = {writing(HL_BLOCK_THRESHOLD, 5),
                              writing(HL_BLOCK_SELECT, 1),
                              writing(HL_BLOCK_CLEAR, 1),
                              {.offset = HL_BLOCK_PATHS}};
    for (size_t i = 0; i < HL_LENGTH(both); i++) {
        busy_bench busy;
        bench *b = open_busy(&busy, both[i], 20000);
        for (unsigned round = 0; round < 10 * HL_LENGTH(kinds); round++) {
            transfer cut = kinds[round / 10];
            cut.response_delay = 20;
            hl_block_start(&b->driver);
            bench_run(b, 50);
            advance_for(b, cut, round % 10);
            bench_reset(b);
            /* The master fails on a response that it did not ask for. */
            for (unsigned cycle = 0; cycle < round % 3 * 5; cycle++)
                bench_advance(b, NULL, NULL);
            assert_int_equal(bench_read(b, HL_BLOCK_ID), ID);
            assert_int_equal(bench_read(b, HL_BLOCK_CONTROL), 0);
            assert_int_equal(bench_read(b, HL_BLOCK_THRESHOLD), 63);
            assert_int_equal(bench_read(b, HL_BLOCK_BRANCHES) | bench_read(b, HL_BLOCK_PATHS), 0);
        }
        bench_stream(b, NULL, 0);
        hl_block_start(&b->driver);
        bench_stream(b, &busy.lines, 30);
        close_busy(&busy);
    }
}

static void an_abandoned_wishbone_transfer_never_answers_the_next(void **state)
{
    const transfer kinds[] = {
        writing(HL_BLOCK_SELECT, 1), {.offset = 0xfc}, {.offset = HL_BLOCK_DROPS}};
    busy_bench busy;
    bench *b = open_busy(&busy, PLAIN_WISHBONE, 3000);
    for (unsigned round = 0; round < 32 * HL_LENGTH(kinds); round++) {
        advance_for(b, kinds[round / 32], round % 8);
        transfer next = {.offset = HL_BLOCK_ID, .address_delay = 1 + round / 8 % 4};
        next = bench_transfer(b, next);
        assert_false(next.refused);
        assert_int_equal(next.data, ID);
    }
    close_busy(&busy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_lands_whether_address_or_data_comes_first),
        cmocka_unit_test(a_read_and_a_write_at_once_both_end_well),
        cmocka_unit_test(what_the_map_does_not_allow_is_refused_and_changes_nothing),
        cmocka_unit_test(a_way_that_the_table_lacks_is_refused),
        cmocka_unit_test(reading_the_table_without_a_pause_does_not_change_it),
        cmocka_unit_test(a_reset_in_any_cycle_of_a_transfer_leaves_a_fresh_block),
        cmocka_unit_test(an_abandoned_wishbone_transfer_never_answers_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
