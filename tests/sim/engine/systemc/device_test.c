/* The C model behind the block's registers, judged by the Verilated block on the SystemC kernel. */
#include "sim/engine/systemc/device.h"

#include <stdlib.h>
#include <string.h>

#include "sim/engine/systemc/platform.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

/* systemc.bats uses the first and the one with lanes too, so that each is built once. */
static const char *const configurations[] = {
    "entries=24,ways=3,counter_bits=6,queue_depth=3,update_cycles=2,address_bits=40",
    "entries=256",
    "entries=1,ways=1,policy=lfu,weight=instructions,counter_bits=9",
    "entries=16,ways=2,hash=skewed,key_bits=14,filter_entries=8,filter_bits=2,ageing=40",
    "entries=8,ways=0,policy=space-saving,weight=instructions,signature_bits=64,counter_bits=64",
    ("entries=24,ways=3,counter_bits=6,queue_depth=3,update_cycles=2,address_bits=40,"
     "retire_width=3,buffer_depth=5"),
    "entries=8,ways=2,counter_bits=6,drain_period=4,fifo_depth=5",
};

enum {
    LONG_ENOUGH = 2000, /* cycles for any of those to come to rest */
    MAX_BURST = 600,
};

typedef struct twins {
    struct hotloop_device *model;
    hl_platform *rtl;
    uint64_t seed, model_cycle, rtl_cycle;
    bool has_lanes; /* so branches may share a cycle */
    trace_lines lines;
    size_t next_line;
    unsigned interrupts, drops, halvings, refusals; /* to show that the test got that far */
} twins;

static hl_platform_reply ask(twins *t, hl_platform_request_kind kind, uint32_t offset,
                             uint32_t value)
{
    hl_error err;
    hl_platform_reply answer = hl_platform_ask(t->rtl, (hl_platform_request){kind, offset, value});
    assert_ok(hl_platform_check(t->rtl, &err));
    return answer;
}

/* The platform is always ready at the stream port, so the model needs such a reader too. */
static void take_streamed(twins *t)
{
    uint32_t words[HOTLOOP_MAX_RECORD_WORDS];
    while (hotloop_device_stream(t->model, words)) {
    }
}

static void rest(twins *t)
{
    take_streamed(t);
    bool irq = ask(t, HL_REQUEST_WAIT, 0, LONG_ENOUGH).irq;
    t->model_cycle += LONG_ENOUGH;
    assert_int_equal(hotloop_device_irq(t->model), irq);
    t->interrupts += irq;
}

static uint32_t read_both(twins *t, uint32_t offset)
{
    uint32_t value = 0;
    hl_platform_reply answer = ask(t, HL_REQUEST_READ, offset, 0);
    bool allowed = hotloop_device_read(t->model, offset, &value);
    if (allowed == answer.refused || (allowed && value != answer.value))
        fail_msg("at 0x%x the model reads 0x%x (allowed %d), and the RTL 0x%x (refused %d)", offset,
                 value, allowed, answer.value, answer.refused);
    return value;
}

static void write_both(twins *t, uint32_t offset, uint32_t value)
{
    bool refused = ask(t, HL_REQUEST_WRITE, offset, value).refused;
    assert_int_equal(hotloop_device_write(t->model, offset, value), !refused);
    t->refusals += refused;
    rest(t);
}

/* A free entry's key means nothing. */
static void compare_registers(twins *t)
{
    bool is_free = !read_both(t, HL_BLOCK_ENTRY_COUNT) && !read_both(t, HL_BLOCK_ENTRY_COUNT_HI);
    for (uint32_t offset = 0; offset <= 0x104; offset += 4)
        if (!is_free || offset < HL_BLOCK_ENTRY_INFO || offset >= HL_BLOCK_ENTRY_COUNT)
            read_both(t, offset);
    t->drops += read_both(t, HL_BLOCK_DROPS) != 0;
    t->halvings += !is_free && (read_both(t, HL_BLOCK_ENTRY_INFO) & HL_BLOCK_ENTRY_INFO_SCALE);
}

/* The RTL takes some cycles to freeze when it gets hot, so then branches must come slowly. */
static void retire_some(twins *t)
{
    bool slowly = read_both(t, HL_BLOCK_CONTROL) & HL_BLOCK_CONTROL_FREEZE_ON_HOT;
    size_t count = 1 + random_below(&t->seed, MAX_BURST);
    hl_harness_branch burst[MAX_BURST];
    for (size_t i = 0; i < count; i++) {
        const hl_branch *b = &t->lines.items[t->next_line++ % t->lines.count].branch;
        uint64_t gap = slowly ? LONG_ENOUGH : (i == 0 || !t->has_lanes) + random_below(&t->seed, 2);
        bool flush = !random_below(&t->seed, 200);
        burst[i] =
            (hl_harness_branch){t->rtl_cycle += gap, b->pc, b->next, b->insns, b->kind, flush};
        struct hotloop_branch branch = {b->pc, (enum hotloop_kind)b->kind, b->next, b->insns,
                                        flush};
        assert_true(hotloop_device_retire(t->model, &branch, t->model_cycle += gap));
        take_streamed(t);
    }
    hl_platform_send_branches(t->rtl, burst, count);
    rest(t);
}

static void set_bound(twins *t, uint32_t offset)
{
    uint64_t pc = t->lines.items[random_below(&t->seed, t->lines.count)].branch.pc;
    write_both(t, offset, (uint32_t)pc);
    write_both(t, offset + 4, (uint32_t)(pc >> 32) + !random_below(&t->seed, 8));
}

static void act_at_random(twins *t)
{
    uint32_t noise = (uint32_t)random_below(&t->seed, 0);
    switch (random_below(&t->seed, 16)) {
    case 0:
        write_both(t, HL_BLOCK_CONTROL, noise);
        break;
    case 1:
    case 2:
        write_both(t, HL_BLOCK_CONTROL,
                   (noise & ~HL_BLOCK_CONTROL_FREEZE) | HL_BLOCK_CONTROL_ENABLE);
        break;
    case 3:
        write_both(t, HL_BLOCK_THRESHOLD, noise & ~0x38U);
        write_both(t, HL_BLOCK_CLEAR, noise % 5 ? HL_BLOCK_CLEAR_HOT : HL_BLOCK_CLEAR_ALL);
        break;
    case 4:
        set_bound(t, noise % 2 ? HL_BLOCK_RANGE_FIRST : HL_BLOCK_RANGE_LAST);
        break;
    case 5:
        write_both(t, (uint32_t)random_below(&t->seed, 66) * 4, noise);
        break;
    case 6:
    case 7:
    case 8:
        write_both(t, HL_BLOCK_SELECT, noise);
        compare_registers(t);
        break;
    default:
        retire_some(t);
        read_both(t, HL_BLOCK_STATUS);
    }
}

static uint32_t read_model(void *device, uint32_t offset)
{
    uint32_t value;
    assert_true(hotloop_device_read(device, offset, &value));
    return value;
}

static void write_model(void *device, uint32_t offset, uint32_t value)
{
    assert_true(hotloop_device_write(device, offset, value));
}

static void put_line(void *stream, const char *line)
{
    fputs(line, stream);
}

static char *dump_of(hl_block_bus bus)
{
    char *text;
    size_t size;
    hl_block block;
    FILE *stream = open_memstream(&text, &size);
    assert_true(hl_block_open_bus(&block, &bus));
    hl_block_dump(&block, put_line, stream);
    fclose(stream);
    return text;
}

static void compare_dumps(twins *t)
{
    char *model = dump_of((hl_block_bus){read_model, write_model, t->model});
    char *rtl = dump_of(hl_platform_bus(t->rtl));
    assert_string_equal(model, rtl);
    free(model);
    free(rtl);
}

static void compare_twins(twins *t, const char *keys, unsigned actions)
{
    hl_error err;
    hl_config config = config_with(keys);
    t->has_lanes = config.retire_width > 1;
    t->lines = random_lines(t->seed, 50000, 1);
    t->model = hotloop_device_create(NULL, keys, 64, NULL, 0);
    assert_non_null(t->model);
    assert_ok(hl_platform_create(&t->rtl, &config, NULL, &err));
    rest(t);
    compare_registers(t);
    for (unsigned i = 1; i <= actions; i++) {
        act_at_random(t);
        if (i % 100 == 0)
            compare_dumps(t);
    }
    hl_platform_free(t->rtl);
    hotloop_device_free(t->model);
    free(t->lines.items);
}

static void model_and_rtl_answer_alike_whatever_is_asked(void **state)
{
    for (unsigned i = 0; i < test_rounds(1, HL_LENGTH(configurations)); i++) {
        twins t = {.seed = 1 + i};
        compare_twins(&t, configurations[i], test_rounds(600, 3000));
        assert_true(t.interrupts && t.refusals);
        assert_true(i || (t.drops && t.halvings));
    }
}

static void addresses_are_as_wide_as_the_processors(void **state)
{
    struct hotloop_device *device = hotloop_device_create("tiny", NULL, 12, NULL, 0);
    write_model(device, HL_BLOCK_RANGE_FIRST, 0xf100);
    write_model(device, HL_BLOCK_CONTROL, HL_BLOCK_CONTROL_ENABLE | HL_BLOCK_CONTROL_RANGE);
    for (int i = 0; i < 3; i++) { /* in 12 bits, the first is a back edge within the range */
        hotloop_device_retire(device, &(struct hotloop_branch){0x1108, HOTLOOP_JUMP, 0x2100, 1}, 0);
        hotloop_device_retire(device, &(struct hotloop_branch){0x10f0, HOTLOOP_JUMP, 0x1000, 1}, 0);
    }
    assert_int_equal(read_model(device, HL_BLOCK_BRANCHES), 3);
    assert_int_equal(read_model(device, HL_BLOCK_PATHS), 2);
    assert_false(hotloop_device_retire(device, &(struct hotloop_branch){.kind = 9}, 0));
    hotloop_device_free(device);
}

static void what_no_block_can_be_is_refused_with_a_reason(void **state)
{
    static const struct {
        const char *preset, *keys;
        unsigned pc_bits;
        const char *part;
    } cases[] = {
        {"tinny", NULL, 32, "tiny"},
        {NULL, "entires=4", 32, "did you mean 'entries'"},
        {NULL, "entries=100", 32, "power of two"},
        {NULL, "policy=lru", 32, "only in the model"},
        {NULL, NULL, 65, "1 to 64 bits"},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        char why[200];
        assert_null(hotloop_device_create(cases[i].preset, cases[i].keys, cases[i].pc_bits, why,
                                          sizeof why));
        assert_non_null(strstr(why, cases[i].part));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(model_and_rtl_answer_alike_whatever_is_asked),
        cmocka_unit_test(addresses_are_as_wide_as_the_processors),
        cmocka_unit_test(what_no_block_can_be_is_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
