/* Clocks the block. Every pin that is not meant to be looked at carries noise. */
#include "tests/rtl/block/bench.h"

#include <stdio.h>
#include <stdlib.h>

#include "models/detector/detector.h"

static void make_noise(bench *b)
{
    bench_pins *pins = &b->pins;
    uint64_t noise = random_below(&b->seed, 0);
    bool is_etrace = pins->which == ETRACE_WISHBONE || pins->which == ETRACE_BLOCKS_AXI;
    pins->valid = pins->retire = pins->flush = 0;
    pins->kind = is_etrace ? 0 : noise & 15;
    pins->trap = noise >> 4 & 1;
    pins->intr = noise >> 5 & 1;
    pins->wide = noise >> 6 & 1;
    pins->insn = noise >> 32;
    pins->pc = noise * 3;
    pins->next = noise * 5;
}

static void stream_on(bench *b)
{
    if (!b->stream || b->streamed == b->stream->count ||
        random_below(&b->seed, 100) < b->idle_percent)
        return;
    const trace_line *line = &b->stream->items[b->streamed++];
    b->pins.valid = 1;
    b->pins.flush = line->after_gap || (b->streamed > 1 && line[-1].thread != line->thread);
    b->pins.kind = line->branch.kind;
    b->pins.pc = line->branch.pc;
    b->pins.next = line->branch.next;
    b->pins.insn = line->branch.insns;
}

/* A record that is offered must stay until it is taken. */
static void store_record(bench *b, const bench_pins *before)
{
    const bench_pins *pins = &b->pins;
    if (b->stalled) {
        assert_true(pins->stream_valid);
        assert_int_equal(pins->stream_low, before->stream_low);
        assert_int_equal(pins->stream_high, before->stream_high);
    }
    b->stalled = pins->rst_n && pins->stream_valid && !pins->stream_ready;
    if (!pins->rst_n || !pins->stream_valid || !pins->stream_ready)
        return;
    for (unsigned i = 0; i < b->driver.record_words; i++) {
        uint32_t word = (uint32_t)((i < 2 ? pins->stream_low : pins->stream_high) >> i % 2 * 32);
        assert_true(hl_array_push(&b->stored, word));
    }
}

void bench_run(bench *b, unsigned cycles)
{
    bench_pins *pins = &b->pins;
    for (; cycles; cycles--, b->cycles++) {
        stream_on(b);
        pins->stream_ready = b->ready_percent && random_below(&b->seed, 100) < b->ready_percent;
        bench_pins before = *pins;
        bench_pins_cycle(pins);
        store_record(b, &before);
        b->lost |= pins->seen_lost && pins->rst_n;
        if (pins->seen_valid && pins->rst_n) {
            add_line(&b->seen, 1, pins->seen_pc, pins->seen_kind, pins->seen_next,
                     pins->seen_insns);
            b->seen.items[b->seen.count - 1].after_gap = b->lost;
            b->lost = false;
        }
        make_noise(b);
    }
}

void bench_reset(bench *b)
{
    bench_pins *pins = &b->pins;
    pins->awvalid = pins->wvalid = pins->arvalid = pins->cyc = pins->stb = pins->rst_n = 0;
    bench_run(b, 3);
    assert_false(pins->bvalid || pins->rvalid || pins->ack || pins->err || pins->irq);
    pins->rst_n = 1;
}

void bench_open(bench *b, bench_block which, uint64_t seed)
{
    *b = (bench){.pins.which = which, .seed = seed};
    bench_reset(b);
    assert_true(hl_block_open_bus(&b->driver, &(hl_block_bus){bench_read, bench_write, b}));
    hl_block_stop(&b->driver);
}

void bench_close(bench *b)
{
    free(b->seen.items);
    free(b->stored.items);
}

void bench_stream(bench *b, const trace_lines *lines, unsigned idle_percent)
{
    b->stream = lines;
    b->streamed = 0;
    b->idle_percent = idle_percent;
}

void bench_drain(bench *b)
{
    while (b->streamed < b->stream->count)
        bench_run(b, 1);
    bench_run(b, 8);
}

static void print_line(void *file, const char *line)
{
    fputs(line, file);
}

hl_table_dump bench_dump(bench *b)
{
    const char *path = scratch_path("dump");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    hl_block_dump(&b->driver, print_line, file);
    assert_int_equal(fclose(file), 0);
    hl_table_dump dump;
    hl_error err;
    assert_ok(hl_table_dump_read(&dump, path, 0, &err));
    return dump;
}

void assert_dump_of(const hl_table_dump *dump, const trace_lines *lines)
{
    hl_error err;
    assert_int_equal(dump->drops, 0);
    assert_int_equal(dump->branches, lines->count);

    /* The bench's timing is not the model's, so the model must drop nothing either. */
    hl_config config = dump->config;
    config.queue_depth = 1 << 20;
    hl_detector *model;
    assert_ok(hl_detector_create(&model, &config, &err));
    const uint32_t first = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const trace_line *line = &lines->items[i];
        hl_run run = {&line->branch, 1, line->branch.insns};
        hl_batch batch = {.thread = line->thread,
                          .after_gap = line->after_gap,
                          .order = &first,
                          .length = 1,
                          .runs = &run,
                          .run_count = 1,
                          .dictionary = i + 1};
        assert_ok(hl_detector_add(model, &batch, &err));
    }
    hl_detection expected = hl_detector_read(model), found = hl_table_dump_detection(dump);
    size_t entry = 0;
    if (!hl_detection_agrees(&expected, &found, &entry))
        fail_msg("the block differs from the model in its records, or in entry %zu", entry);
    assert_int_equal(found.unit, expected.unit);
    hl_detector_free(model);
}

void assert_table_of(bench *b, const trace_lines *lines)
{
    hl_table_dump dump = bench_dump(b);
    assert_dump_of(&dump, lines);
    hl_table_dump_free(&dump);
}
