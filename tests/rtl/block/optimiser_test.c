/* The FIFO of hot entries, forgetting, the filter by mode and software's flush. */
#include <stdlib.h>

#include "models/config/line.h"
#include "sim/engine/systemc/device.h"
#include "tests/rtl/block/bench.h"

enum {
    BEQ_BACK = 0xdc75, /* c.beqz s0, .-4 */
    MODE_SHIFT = 8,    /* hl_bench.sv takes the mode from these bits of the address */
};

static void play(bench *b, trace_lines *lines)
{
    bench_stream(b, lines, 50);
    bench_drain(b);
    bench_run(b, 100);
    bench_stream(b, NULL, 0);
    free(lines->items);
}

/* That many paths of 4 instructions, and none that joins them to what went before. */
static void loop(bench *b, uint64_t head, unsigned paths)
{
    trace_lines lines = {0};
    for (unsigned i = 0; i <= paths; i++)
        add_line(&lines, 1, head + 8, HL_TAKEN, head, 4);
    lines.items[0].after_gap = true;
    play(b, &lines);
}

static uint64_t count_of(bench *b, uint64_t head)
{
    uint64_t count = 0;
    hl_block_entry entry;
    for (uint32_t set = 0; hl_block_read_entry(&b->driver, set, 0, &entry); set++)
        for (uint32_t way = 0; hl_block_read_entry(&b->driver, set, way, &entry); way++)
            count += entry.head == head ? entry.count : 0;
    return count;
}

/* PLAIN_AXI weighs instructions, so a path of `loop` is hot once it has run 16 times. */
static void open_hot(bench *b)
{
    bench_open(b, PLAIN_AXI, 1);
    hl_block_set_threshold(&b->driver, 6, HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT);
    hl_block_start(&b->driver);
}

static void a_path_is_reported_once_until_it_is_forgotten(void **state)
{
    const uint64_t head = 0xfedcba9876543210;
    bench b;
    hl_block_entry hot, other;
    open_hot(&b);
    for (int round = 0; round < 2; round++) {
        loop(&b, head, 15);
        assert_false(b.pins.irq || hl_block_take_hot(&b.driver, &hot));
        loop(&b, head, 1);
        assert_true(b.pins.irq && hl_block_take_hot(&b.driver, &hot));
        assert_false(b.pins.irq || hot.folded);
        assert_int_equal(hot.head, head);
        assert_int_equal(hot.signature, 3);
        loop(&b, head, 100);
        assert_false(hl_block_take_hot(&b.driver, &other));

        other = hot;
        other.signature++;
        assert_false(hl_block_forget(&b.driver, &other));
        assert_int_equal(count_of(&b, head), 4 * 116);
        assert_true(hl_block_forget(&b.driver, &hot));
        assert_int_equal(count_of(&b, head), 0);
    }
    bench_close(&b);
}

static void a_full_fifo_keeps_the_oldest_and_says_so(void **state)
{
    bench b;
    hl_block_entry hot;
    open_hot(&b);
    for (uint64_t i = 1; i <= 4; i++) { /* it holds 3 */
        assert_false(hl_block_take_loss(&b.driver));
        loop(&b, 0x1000 + 17 * i, 16);
    }
    assert_true(hl_block_take_loss(&b.driver));
    assert_false(hl_block_take_loss(&b.driver));
    for (uint64_t i = 1; i <= 2; i++) {
        assert_true(hl_block_take_hot(&b.driver, &hot) && b.pins.irq);
        assert_int_equal(hot.head, 0x1000 + 17 * i);
    }
    hl_block_clear(&b.driver);
    assert_false(b.pins.irq || hl_block_take_hot(&b.driver, &hot));
    bench_close(&b);
}

static void forgetting_while_paths_stream_in_loses_no_other_path(void **state)
{
    bench b;
    hl_block_entry hot;
    open_hot(&b);
    loop(&b, 0x1000, 16);
    assert_true(hl_block_take_hot(&b.driver, &hot));
    trace_lines lines = {0};
    for (int i = 0; i <= 3000; i++)
        add_line(&lines, 1, 0x2008, HL_TAKEN, 0x2000, 1);
    lines.items[0].after_gap = true;
    bench_stream(&b, &lines, 40);
    while (b.streamed < lines.count)
        bench_write(&b, HL_BLOCK_FORGET, hot.set << HL_BLOCK_SELECT_SET_SHIFT | hot.way);
    hl_block_stop(&b.driver);
    assert_int_equal(count_of(&b, 0x1000), 0);
    assert_int_equal(count_of(&b, 0x2000), 3000);
    bench_close(&b);
    free(lines.items);
}

static void behind_each_adapter_only_the_chosen_modes_count(void **state)
{
    const bench_block adapters[] = {ETRACE_WISHBONE, RVFI64_WISHBONE};
    const hl_riscv_isa isa = {64, false};
    for (unsigned round = 0; round < 16 * HL_LENGTH(adapters); round++) {
        bench b;
        bench_open(&b, adapters[round / 16], round);
        assert_true(hl_block_set_modes(&b.driver, round % 16));
        hl_block_start(&b.driver);
        for (unsigned turn = 0; turn < 4 * 40; turn++) {
            uint64_t head = turn / 40 << MODE_SHIFT | turn / 40 * 18;
            bench_retire(&b, &(bench_step){hl_riscv_decode(isa, head, 0x13), head + 4});
            bench_retire(&b, &(bench_step){hl_riscv_decode(isa, head + 4, BEQ_BACK), head});
        }
        hl_block_stop(&b.driver);
        for (unsigned mode = 0; mode < 4; mode++)
            assert_int_equal(count_of(&b, mode << MODE_SHIFT | mode * 18) > 0, round >> mode & 1);
        bench_close(&b);
    }
}

static void a_block_without_them_refuses_their_registers(void **state)
{
    const uint32_t offsets[] = {HL_BLOCK_HOT_INFO, HL_BLOCK_HOT_HEAD_HI, HL_BLOCK_HOT_SIGNATURE,
                                HL_BLOCK_HOT_PLACE};
    bench b;
    hl_block_entry entry = {0};
    bench_open(&b, RVFI_AXI, 1);
    for (size_t i = 0; i < HL_LENGTH(offsets); i++)
        assert_true(bench_transfer(&b, (transfer){.offset = offsets[i]}).refused);
    assert_true(bench_transfer(&b, (transfer){true, HL_BLOCK_FORGET}).refused);
    bench_write(&b, HL_BLOCK_CONTROL, UINT32_MAX);
    assert_int_equal(bench_read(&b, HL_BLOCK_CONTROL), 0x1f);
    assert_false(hl_block_take_hot(&b.driver, &entry) || hl_block_take_loss(&b.driver) ||
                 hl_block_forget(&b.driver, &entry) || hl_block_flush(&b.driver) ||
                 hl_block_set_modes(&b.driver, HL_BLOCK_USER_MODE));
    assert_true(hl_block_set_modes(&b.driver, HL_BLOCK_ALL_MODES));
    bench_close(&b);
}

/* ---- The RTL beside the register model. */

typedef struct twins {
    bench rtl;
    struct hotloop_device *model;
    uint64_t cycle;
    unsigned reports, losses; /* to show that the test got that far */
} twins;

static uint32_t read_both(twins *t, uint32_t offset)
{
    uint32_t value;
    assert_true(hotloop_device_read(t->model, offset, &value));
    uint32_t found = bench_read(&t->rtl, offset);
    if (found != value)
        fail_msg("at 0x%x the model reads 0x%x, and the RTL 0x%x", offset, value, found);
    return value;
}

static void write_both(twins *t, uint32_t offset, uint32_t value)
{
    transfer done = bench_transfer(&t->rtl, (transfer){true, offset, value});
    assert_int_equal(hotloop_device_write(t->model, offset, value), !done.refused);
    bench_run(&t->rtl, 20);
}

static void retire_in_both(twins *t, const trace_line *from, size_t count)
{
    trace_lines lines = {0};
    for (const trace_line *line = from; line < from + count; line++) {
        const hl_branch *b = &line->branch;
        add_line(&lines, 1, b->pc, b->kind, b->next, b->insns);
        struct hotloop_branch branch = {b->pc, (enum hotloop_kind)b->kind, b->next, b->insns,
                                        .mode = b->pc >> MODE_SHIFT & 3};
        assert_true(hotloop_device_retire(t->model, &branch, t->cycle += 1000));
    }
    play(&t->rtl, &lines);
}

static void take_from_both(twins *t)
{
    uint32_t info = read_both(t, HL_BLOCK_HOT_INFO), place = read_both(t, HL_BLOCK_HOT_PLACE);
    for (uint32_t half = 0; half <= 4; half += 4) {
        read_both(t, HL_BLOCK_HOT_HEAD + half);
        read_both(t, HL_BLOCK_HOT_SIGNATURE + half);
    }
    assert_int_equal(t->rtl.pins.irq, hotloop_device_irq(t->model));
    t->reports += info & HL_BLOCK_HOT_INFO_VALID;
    t->losses += !!(info & HL_BLOCK_HOT_INFO_LOST);
    write_both(t, HL_BLOCK_SELECT, place);
    read_both(t, HL_BLOCK_ENTRY_COUNT);
    if (random_below(&t->rtl.seed, 2))
        write_both(t, HL_BLOCK_FORGET, place);
    write_both(t, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_HOT_ENTRY | HL_BLOCK_CLEAR_HOT_LOST);
}

static void change_both(twins *t)
{
    uint32_t noise = (uint32_t)random_below(&t->rtl.seed, 0);
    uint32_t optional = HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT | HL_BLOCK_CONTROL_IGNORED_MODES;
    write_both(t, HL_BLOCK_CONTROL, HL_BLOCK_CONTROL_ENABLE | (noise & noise >> 16 & optional));
    read_both(t, HL_BLOCK_CONTROL);
    write_both(t, HL_BLOCK_THRESHOLD, noise % 7);
    write_both(t, HL_BLOCK_FORGET, (uint32_t)random_below(&t->rtl.seed, 0));
    write_both(t, HL_BLOCK_CLEAR, noise % 29 ? noise & HL_BLOCK_CLEAR_FLUSH : HL_BLOCK_CLEAR_ALL);
}

static void compare_twins(bench_block which, unsigned hot_depth, bool multitasking, uint64_t seed)
{
    twins t = {0};
    bench_open(&t.rtl, which, seed);
    hl_table_dump dump = bench_dump(&t.rtl);
    t.model = hotloop_device_create(NULL, hl_config_line_of(&dump.config).text,
                                    bench_read(&t.rtl, HL_BLOCK_PC_BITS), NULL, 0);
    assert_true(t.model && hotloop_device_set_features(t.model, hot_depth, multitasking));
    read_both(&t, HL_BLOCK_FEATURES);
    trace_lines lines = random_lines(seed, 12000, 1);
    for (size_t at = 0; at < lines.count; at += 200) {
        change_both(&t);
        retire_in_both(&t, &lines.items[at], 200);
        read_both(&t, HL_BLOCK_BRANCHES);
        read_both(&t, HL_BLOCK_PATHS);
        for (uint64_t left = random_below(&t.rtl.seed, 5); left; left--)
            take_from_both(&t);
    }
    assert_true(t.reports > 20);
    assert_true(t.losses || hot_depth > 3);
    free(lines.items);
    hl_table_dump_free(&dump);
    hotloop_device_free(t.model);
    bench_close(&t.rtl);
}

static void the_register_model_gives_the_same_hot_entries(void **state)
{
    for (unsigned seed = 1; seed <= test_rounds(1, 8); seed++) {
        compare_twins(PLAIN_AXI, 3, true, seed);
        compare_twins(PLAIN_WISHBONE, 8, false, seed);
        compare_twins(DRAINED_WISHBONE, 5, true, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_reported_once_until_it_is_forgotten),
        cmocka_unit_test(a_full_fifo_keeps_the_oldest_and_says_so),
        cmocka_unit_test(forgetting_while_paths_stream_in_loses_no_other_path),
        cmocka_unit_test(behind_each_adapter_only_the_chosen_modes_count),
        cmocka_unit_test(a_block_without_them_refuses_their_registers),
        cmocka_unit_test(the_register_model_gives_the_same_hot_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
