/* The driver and the registers, over the bus. */
#include <stdlib.h>
#include <string.h>

#include "tests/rtl/block/bench.h"
#include "tests/support/configs.h"

enum {
    BEQ_BACK = 0xdc75 /* c.beqz s0, .-4 */
};

/* `turns` back edges, which make one path fewer unless one was open. Each is 3 instructions. */
static void add_loop(trace_lines *lines, uint64_t head, unsigned turns)
{
    while (turns--)
        add_line(lines, 1, head + 8, HL_TAKEN, head, 3);
}

static void loop(bench *b, uint64_t head, unsigned turns)
{
    trace_lines lines = {0};
    add_loop(&lines, head, turns);
    bench_stream(b, &lines, 50);
    bench_drain(b);
    bench_stream(b, NULL, 0);
    free(lines.items);
}

/* The same through an adapter, as fast as it can go. */
static void spin(bench *b, uint64_t head, unsigned turns)
{
    hl_riscv_isa isa = {64, false};
    while (turns--) {
        bench_retire(b, &(bench_step){hl_riscv_decode(isa, head, 0x13), head + 4});
        bench_retire(b, &(bench_step){hl_riscv_decode(isa, head + 4, BEQ_BACK), head});
    }
}

static uint64_t estimate_of(bench *b, uint64_t head)
{
    hl_table_dump dump = bench_dump(b);
    hl_detection table = hl_table_dump_detection(&dump);
    uint64_t estimate = 0;
    for (size_t i = 0; i < table.entry_count; i++)
        if (table.entries[i].key.head == head)
            estimate += hl_detection_estimate(&table, i);
    hl_table_dump_free(&dump);
    return estimate;
}

static void every_parameter_reads_as_it_was_set(void **state)
{
    static const char *const settings[BENCH_BLOCKS] = {
        [RVFI_AXI] = "seed=1",
        [PLAIN_AXI] = "entries=24,ways=3,policy=space-saving,weight=instructions,address_bits=64,"
                      "signature_bits=48,counter_bits=40,stack_depth=18,return_bits=14,"
                      "seed=0x60000001,queue_depth=64,retire_width=3",
        [PLAIN_WISHBONE] = "entries=16,ways=2,address_bits=20,signature_bits=12,counter_bits=6,"
                           "stack_depth=19,return_bits=15,filter_bits=2,seed=0x90000001,"
                           "queue_depth=64,hash=skewed,key_bits=22,filter_entries=8,ageing=300",
    };
    for (bench_block which = 0; which < BENCH_BLOCKS; which++) {
        if (!settings[which])
            continue;
        bench b;
        bench_open(&b, which, 1);
        hl_table_dump dump = bench_dump(&b);
        hl_config expected = config_with(settings[which]);
        assert_memory_equal(&dump.config, &expected, sizeof expected);
        assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_VERSION), 2);
        hl_table_dump_free(&dump);
        bench_close(&b);
    }
}

static void the_table_is_the_models_before_and_after_a_clear(void **state)
{
    for (unsigned seed = 0; seed < test_rounds(2, 40); seed++) {
        bench b;
        bench_open(&b, seed % 2 ? PLAIN_AXI : PLAIN_WISHBONE, seed);
        hl_block_start(&b.driver);
        for (uint32_t threads = 1; threads <= 3; threads += 2) {
            trace_lines lines = random_lines(seed + threads, 10000, threads);
            for (size_t i = 0; seed % 2 && i < lines.count; i++) {
                lines.items[i].branch.pc += 0xfedc00000000;
                lines.items[i].branch.next += 0xfedc00000000;
                lines.items[i].branch.insns <<= 22;
            }
            bench_stream(&b, &lines, 30);
            bench_drain(&b);
            assert_table_of(&b, &lines);
            hl_block_clear(&b.driver);
            bench_stream(&b, NULL, 0);
            free(lines.items);
        }
        bench_close(&b);
    }
}

static void through_each_adapter_the_table_is_the_models(void **state)
{
    const bench_block adapters[] = {RVFI_AXI, ETRACE_WISHBONE, RVFI64_WISHBONE};
    for (size_t i = 0; i < HL_LENGTH(adapters); i++) {
        bench b;
        bench_open(&b, adapters[i], 1);
        hl_block_start(&b.driver);
        for (unsigned round = 0; round < 600; round++)
            spin(&b, 0x1000 + 8 * random_below(&b.seed, 1 + round % 300), 1 + round % 40);
        bench_run(&b, 8);
        assert_table_of(&b, &b.seen);
        bench_close(&b);
    }
}

static void nothing_counts_while_stopped_or_frozen_and_no_path_spans_the_gap(void **state)
{
    bench b;
    bench_open(&b, PLAIN_AXI, 1);
    loop(&b, 0x100, 5);
    hl_block_start(&b.driver);
    loop(&b, 0x100, 11);
    hl_block_freeze(&b.driver);
    loop(&b, 0x100, 5);
    assert_int_equal(estimate_of(&b, 0x100), 3 * 10); /* and the dump leaves it frozen */
    loop(&b, 0x100, 5);
    hl_block_thaw(&b.driver);
    loop(&b, 0x100, 21);
    hl_block_stop(&b.driver);
    hl_block_thaw(&b.driver);
    loop(&b, 0x100, 5);
    assert_int_equal(estimate_of(&b, 0x100), 3 * 30);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_BRANCHES), 32);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_PATHS), 30);
    bench_close(&b);
}

static void every_path_is_in_the_table_or_among_the_drops(void **state)
{
    bench b;
    bench_open(&b, ETRACE_BLOCKS_AXI, 1);
    hl_block_start(&b.driver);
    spin(&b, 0x100, 62); /* the last branch stays in the adapter */
    bench_run(&b, 8);
    uint32_t drops = hl_block_read(&b.driver, HL_BLOCK_DROPS);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_PATHS), 60);
    assert_in_range(drops, 15, 40); /* a path comes every cycle or two, and one goes every three */
    assert_int_equal(estimate_of(&b, 0x100), 60 - drops);
    hl_block_clear(&b.driver);
    assert_int_equal(hl_block_read(&b.driver, HL_BLOCK_DROPS), 0);
    bench_close(&b);
}

static void the_range_includes_both_its_ends_and_survives_calls(void **state)
{
    const uint64_t base = 0x7fffffff00; /* so that it lies across a multiple of 2^32 */
    bench b;
    bench_open(&b, PLAIN_AXI, 1);
    hl_block_set_range(&b.driver, base + 8, base + 0x208);
    hl_block_start(&b.driver);
    trace_lines lines = {0};
    for (unsigned turn = 0; turn < 8; turn++) {
        add_line(&lines, 1, base + 0x104, HL_CALL, base + 0x900, 2);
        add_loop(&lines, base + 0x900, 3);
        add_line(&lines, 1, base + 0x90c, HL_RET, base + 0x108, 1);
        add_line(&lines, 1, base + 0x108, HL_TAKEN, base + 0x100, 1);
    }
    bench_stream(&b, &lines, 0);
    bench_drain(&b);
    assert_int_equal(estimate_of(&b, base + 0x100), 3 * 7);
    assert_int_equal(estimate_of(&b, base + 0x900), 0);

    const int64_t heads[] = {-1, 0, 0x200, 0x201, 0x100000000};
    for (size_t i = 0; i < HL_LENGTH(heads); i++) {
        loop(&b, base + heads[i], 4);
        assert_int_equal(estimate_of(&b, base + heads[i]), i == 1 || i == 2 ? 3 * 3 : 0);
    }
    hl_block_unset_range(&b.driver);
    loop(&b, 0x100, 4);
    assert_int_equal(estimate_of(&b, 0x100), 3 * 3);
    bench_close(&b);
    free(lines.items);
}

static void a_bound_beyond_the_address_space_does_not_wrap(void **state)
{
    bench b;
    bench_open(&b, RVFI_AXI, 1);
    hl_block_set_range(&b.driver, 0x80000000, 0x100000000);
    hl_block_start(&b.driver);
    spin(&b, 0x80000100, 10);
    assert_int_equal(estimate_of(&b, 0x100), 9);
    bench_close(&b);
}

static void the_interrupt_comes_when_an_estimate_crosses_the_threshold(void **state)
{
    bench b;
    bench_open(&b, RVFI_AXI, 1);
    hl_block_set_threshold(&b.driver, 5, HL_BLOCK_CONTROL_INTERRUPT);
    hl_block_start(&b.driver);
    spin(&b, 0x100, 32);
    bench_run(&b, 20);
    assert_false(b.pins.irq || hl_block_is_hot(&b.driver));
    spin(&b, 0x100, 1);
    bench_run(&b, 20);
    assert_true(b.pins.irq && hl_block_is_hot(&b.driver));
    hl_block_acknowledge(&b.driver);
    assert_false(b.pins.irq);
    spin(&b, 0x100, 100);
    assert_false(b.pins.irq || hl_block_is_hot(&b.driver));

    hl_block_set_threshold(&b.driver, 5, 0);
    spin(&b, 0x200, 100);
    assert_true(!b.pins.irq && hl_block_is_hot(&b.driver));
    hl_block_clear(&b.driver);
    assert_false(hl_block_is_hot(&b.driver));
    bench_close(&b);
}

static void it_can_freeze_itself_at_the_threshold_until_that_is_acknowledged(void **state)
{
    bench b;
    bench_open(&b, RVFI_AXI, 1);
    hl_block_set_threshold(&b.driver, 6, HL_BLOCK_CONTROL_FREEZE_ON_HOT);
    hl_block_start(&b.driver);
    spin(&b, 0x100, 500);
    uint64_t frozen = estimate_of(&b, 0x100);
    assert_in_range(frozen, 64, 64 + 8); /* those that were on their way still count */
    hl_block_acknowledge(&b.driver);
    spin(&b, 0x100, 101);
    assert_int_equal(estimate_of(&b, 0x100), frozen + 100);
    bench_close(&b);
}

/* One entry changes hands again and again, and each head has a signature of its own. */
static void an_entry_never_tears_while_it_is_being_replaced(void **state)
{
    trace_lines lines = {0};
    for (uint64_t turn = 0; turn < 6000; turn++) {
        uint64_t id = turn % 251, head = id << 40 | id << 12;
        add_line(&lines, 1, UINT64_MAX, HL_JUMP, head, 1);
        for (int bit = 7; bit >= 0; bit--)
            add_line(&lines, 1, head, id >> bit & 1 ? HL_TAKEN : HL_NOT_TAKEN, head + 4, 1);
    }
    bench b;
    bench_open(&b, PLAIN_AXI, 1);
    hl_block_start(&b.driver);
    bench_stream(&b, &lines, 0);
    unsigned changes = 0;
    for (hl_block_entry entry, before = {0}; b.streamed < lines.count; before = entry) {
        assert_true(hl_block_read_entry(&b.driver, 0, 0, &entry));
        uint64_t id = entry.head >> 40;
        assert_true(!entry.count ||
                    (entry.head == (id << 40 | id << 12) && entry.signature == (0x100 | id)));
        changes += entry.head != before.head;
    }
    assert_in_range(changes, 100, lines.count);
    bench_close(&b);
    free(lines.items);
}

/* A count from before a halving with the scale from after it would read as twice too much. */
static void a_count_and_its_scale_belong_together(void **state)
{
    for (unsigned lead = 120; lead < 135; lead++) {
        bench b;
        bench_open(&b, ETRACE_WISHBONE, lead);
        hl_block_start(&b.driver);
        spin(&b, 0, lead);
        bench_write(&b, HL_BLOCK_SELECT, 3 << 8); /* head 0 and outcome T fall in set 3 */
        spin(&b, 0, 300);
        uint32_t count = bench_read(&b, HL_BLOCK_ENTRY_COUNT);
        assert_in_range(count << (bench_read(&b, HL_BLOCK_ENTRY_INFO) & 31), lead - 8, lead);
        bench_close(&b);
    }
}

static void the_driver_knows_what_is_not_there(void **state)
{
    uint32_t memory[64] = {0};
    hl_block block;
    hl_block_entry entry;
    assert_false(hl_block_open(&block, (uintptr_t)memory));
    memory[0] = 0x484c4f50;
    memory[0x80 / 4] = 12;
    memory[0x84 / 4] = 3;
    assert_true(hl_block_open(&block, (uintptr_t)memory));
    assert_false(hl_block_read_entry(&block, 4, 0, &entry));
    assert_false(hl_block_read_entry(&block, 0, 3, &entry));
    assert_true(hl_block_read_entry(&block, 3, 2, &entry));
    assert_int_equal(memory[0x40 / 4], 0x302);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_reads_as_it_was_set),
        cmocka_unit_test(the_table_is_the_models_before_and_after_a_clear),
        cmocka_unit_test(through_each_adapter_the_table_is_the_models),
        cmocka_unit_test(nothing_counts_while_stopped_or_frozen_and_no_path_spans_the_gap),
        cmocka_unit_test(every_path_is_in_the_table_or_among_the_drops),
        cmocka_unit_test(the_range_includes_both_its_ends_and_survives_calls),
        cmocka_unit_test(a_bound_beyond_the_address_space_does_not_wrap),
        cmocka_unit_test(the_interrupt_comes_when_an_estimate_crosses_the_threshold),
        cmocka_unit_test(it_can_freeze_itself_at_the_threshold_until_that_is_acknowledged),
        cmocka_unit_test(an_entry_never_tears_while_it_is_being_replaced),
        cmocka_unit_test(a_count_and_its_scale_belong_together),
        cmocka_unit_test(the_driver_knows_what_is_not_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
