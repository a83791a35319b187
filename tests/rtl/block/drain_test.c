/* A block that drains, read through the driver and through the stream port. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/rtl/block/bench.h"

enum {
    FIFO_DEPTH = 6, /* of DRAINED_AXI */
    FULL_COUNT = 63,
};

static const bench_block both[] = {DRAINED_AXI, DRAINED_WISHBONE};

static void print_line(void *file, const char *line)
{
    fputs(line, file);
}

static void play(bench *b, const trace_lines *lines, unsigned idle_percent)
{
    bench_stream(b, lines, idle_percent);
    bench_drain(b);
    bench_stream(b, NULL, 0);
}

/* One path, so often that its counter overflows this many times, and then holds 1. */
static void overflow(bench *b, unsigned times)
{
    trace_lines lines = {0};
    for (unsigned turn = 0; turn < 2 + times * FULL_COUNT; turn++)
        add_line(&lines, 1, 0x108, HL_TAKEN, 0x100, 3);
    play(b, &lines, 0);
    free(lines.items);
}

/* The dump, with what has been stored in memory as DMA would. */
static hl_table_dump dump_with_stored(bench *b)
{
    hl_table_dump dump = bench_dump(b);
    const char *path = scratch_path("records");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(b->stored.items, 4, b->stored.count, file), b->stored.count);
    assert_int_equal(fclose(file), 0);
    hl_error err;
    assert_ok(hl_table_dump_add_records(&dump, path, &err));
    return dump;
}

static void assert_whole(hl_table_dump *dump, const trace_lines *lines)
{
    assert_true(dump->records > 50 && !dump->lost && !dump->waiting);
    assert_int_equal(dump->records, dump->taken);
    assert_dump_of(dump, lines);
    hl_table_dump_free(dump);
}

static void the_stream_port_gives_the_models_records_however_it_stalls(void **state)
{
    for (unsigned seed = 0; seed < test_rounds(2, 20); seed++) {
        bench b;
        bench_open(&b, both[seed % 2], seed);
        hl_block_set_fifo(&b.driver, HL_BLOCK_CONTROL_STREAM);
        hl_block_start(&b.driver);
        b.ready_percent = 60;
        trace_lines lines = random_lines(seed, 10000, 2);
        play(&b, &lines, seed < 2 ? 10 : 50);
        bench_run(&b, 100);
        hl_table_dump dump = dump_with_stored(&b);
        assert_whole(&dump, &lines);
        bench_close(&b);
        free(lines.items);
    }
}

static void the_driver_pops_the_models_records_while_the_block_runs(void **state)
{
    for (size_t i = 0; i < HL_LENGTH(both); i++) {
        bench b;
        bench_open(&b, both[i], i);
        hl_block_start(&b.driver);
        b.ready_percent = 50; /* which must not matter without STREAM */
        trace_lines lines = random_lines(i, 4000, 1);
        bench_stream(&b, &lines, 92);
        for (unsigned last = 0; last < 40; last += b.streamed == lines.count) {
            uint32_t words[HL_BLOCK_MAX_RECORD_WORDS];
            unsigned count = hl_block_pop(&b.driver, words);
            for (unsigned word = 0; word < count; word++)
                assert_true(hl_array_push(&b.stored, words[word]));
        }
        hl_table_dump dump = dump_with_stored(&b);
        assert_whole(&dump, &lines);
        bench_close(&b);
        free(lines.items);
    }
}

/* The block is frozen while the driver prints, which flushes it as a gap in a trace does. */
static void a_printed_log_adds_up_to_the_models_sum(void **state)
{
    bench b;
    bench_open(&b, DRAINED_WISHBONE, 1);
    hl_block_start(&b.driver);
    const char *path = scratch_path("log");
    FILE *log = fopen(path, "w");
    assert_non_null(log);
    trace_lines lines = random_lines(5, 3000, 1);
    for (size_t done = 0; done < lines.count; done += 30) {
        lines.items[done].after_gap = true;
        play(&b, &(trace_lines){.items = lines.items + done, .count = 30}, 0);
        if (done + 30 < lines.count)
            hl_block_drain(&b.driver, print_line, log);
        fputs("the program's own output\n", log);
    }
    hl_block_dump(&b.driver, print_line, log);
    assert_int_equal(fclose(log), 0);
    hl_table_dump dump;
    hl_error err;
    assert_ok(hl_table_dump_read(&dump, path, 0, &err));
    assert_whole(&dump, &lines);
    bench_close(&b);
    free(lines.items);
}

static void a_full_fifo_counts_what_it_loses_until_it_is_cleared(void **state)
{
    bench b;
    bench_open(&b, DRAINED_AXI, 1);
    hl_block_start(&b.driver);
    overflow(&b, FIFO_DEPTH + 4);
    hl_table_dump dump = bench_dump(&b);
    hl_detection sum = hl_table_dump_detection(&dump);
    assert_int_equal(dump.lost, 4);
    assert_int_equal(dump.taken, FIFO_DEPTH);
    assert_int_equal(sum.entry_count, 1);
    assert_int_equal(hl_detection_estimate(&sum, 0), FIFO_DEPTH * FULL_COUNT + 1);
    hl_table_dump_free(&dump);

    overflow(&b, 2);
    hl_block_clear(&b.driver);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_STATUS), HL_BLOCK_STATUS_IDLE);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_TAKEN), 0);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_LOST), 0);
    bench_close(&b);
}

static void the_interrupt_lasts_while_the_fifo_is_half_full(void **state)
{
    bench b;
    uint32_t words[HL_BLOCK_MAX_RECORD_WORDS];
    bench_open(&b, DRAINED_AXI, 1);
    hl_block_start(&b.driver);
    overflow(&b, FIFO_DEPTH / 2);
    bench_run(&b, 8);
    assert_false(b.pins.irq);
    hl_block_set_fifo(&b.driver, HL_BLOCK_CONTROL_FIFO_INTERRUPT);
    bench_run(&b, 4);
    assert_true(b.pins.irq);
    assert_int_equal(hl_block_pop(&b.driver, words), 2);
    bench_run(&b, 4);
    assert_false(b.pins.irq);
    /* From bit 0: a 1, 6 bits of count, 24 of head, and the signature 11 for the outcome T. */
    assert_int_equal(words[0], 1 | FULL_COUNT << 1 | 0x100 << 7 | 1U << 31);
    assert_int_equal(words[1], 1);
    bench_close(&b);
}

static void records_that_wait_for_dma_are_not_the_drivers(void **state)
{
    bench b;
    uint32_t words[HL_BLOCK_MAX_RECORD_WORDS];
    bench_open(&b, DRAINED_AXI, 1);
    hl_block_set_fifo(&b.driver, HL_BLOCK_CONTROL_STREAM);
    hl_block_start(&b.driver);
    overflow(&b, 2);
    assert_int_equal(hl_block_pop(&b.driver, words), 0);
    bench_write(&b, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_RECORD);
    hl_table_dump dump = bench_dump(&b);
    assert_true(dump.waiting && !dump.taken);
    b.ready_percent = 100;
    bench_run(&b, 8);
    assert_int_equal(b.stored.count, 2 * 2);
    hl_table_dump_free(&dump);
    bench_close(&b);
}

static void a_block_that_does_not_drain_has_no_records(void **state)
{
    bench b;
    uint32_t words[HL_BLOCK_MAX_RECORD_WORDS];
    bench_open(&b, PLAIN_WISHBONE, 1);
    hl_block_set_fifo(&b.driver, HL_BLOCK_CONTROL_STREAM | HL_BLOCK_CONTROL_FIFO_INTERRUPT);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_CONTROL), 0);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_RECORD), 0);
    assert_int_equal(hl_block_pop(&b.driver, words), 0);
    bench_close(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stream_port_gives_the_models_records_however_it_stalls),
        cmocka_unit_test(the_driver_pops_the_models_records_while_the_block_runs),
        cmocka_unit_test(a_printed_log_adds_up_to_the_models_sum),
        cmocka_unit_test(a_full_fifo_counts_what_it_loses_until_it_is_cleared),
        cmocka_unit_test(the_interrupt_lasts_while_the_fifo_is_half_full),
        cmocka_unit_test(records_that_wait_for_dma_are_not_the_drivers),
        cmocka_unit_test(a_block_that_does_not_drain_has_no_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
