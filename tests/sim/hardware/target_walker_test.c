/* The driver's hl_block_walk, on code that is small enough to follow by hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rtl/driver/hl_block.h"
#include "sim/engine/systemc/device.h"
#include "tests/support/unit.h"

static const uint16_t program[] = {
    0x157d,         /* 0x100 c.addi a0, -1 */
    0xc199,         /* 0x102 c.beqz a1, 0x108 */
    0x2029,         /* 0x104 c.jal 0x10e */
    0xa011,         /* 0x106 c.j 0x10a */
    0x0001,         /* 0x108 c.nop */
    0xf97d,         /* 0x10a c.bnez a0, 0x100 */
    0x0001,         /* 0x10c c.nop */
    0x8067, 0x0000, /* 0x10e ret */
    0x000b, 0x0400, /* 0x112 retirq */
};

static uint32_t read_model(void *device, uint32_t offset)
{
    uint32_t value;
    assert_true(hotloop_device_read(device, offset, &value));
    return value;
}

/* The blocks as text, in `size` bytes of the program, repeated every 256. The text is static. */
static const char *walk(const char *keys, hl_block_entry entry, uint32_t size, unsigned room)
{
    uint8_t *bytes = malloc(size); /* of just that size, so that ASan sees a read beyond it */
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = i % 256 < sizeof program ? ((const uint8_t *)program)[i % 256] : 0;
    hl_block block;
    struct hotloop_device *device = hotloop_device_create(NULL, keys, 32, NULL, 0);
    assert_true(device && hl_block_open_bus(&block, &(hl_block_bus){read_model, NULL, device}));
    uint64_t blocks[8] = {0};
    unsigned count =
        hl_block_walk(&block, &entry, &(hl_block_code){bytes, 0x80000100, size}, blocks, room);
    static char text[128];
    int used = snprintf(text, sizeof text, "%u:", count);
    for (unsigned i = 0; count && blocks[i]; i++)
        used += snprintf(text + used, sizeof text - used, " %x", (unsigned)blocks[i] - 0x80000000);
    hotloop_device_free(device);
    free(bytes);
    return text;
}

#define WHOLE sizeof program, 4

static void a_path_gives_its_blocks_and_a_call_ends_none(void **state)
{
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 7}, WHOLE), "2: 100 108");
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 5}, WHOLE), "3: 100 104 10a");
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 5}, sizeof program, 1), "3: 100");
}

static void it_follows_the_blocks_own_rule(void **state)
{
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 6}, WHOLE), "0:");
    assert_string_equal(walk("scope=all", (hl_block_entry){0x100, 6}, WHOLE), "3: 100 108 10c");
    assert_string_equal(walk("scope=all", (hl_block_entry){0x112, 1}, WHOLE), "1: 112");
    assert_string_equal(walk(NULL, (hl_block_entry){0x108, 3}, WHOLE), "1: 108");
    assert_string_equal(walk("closed_only=1", (hl_block_entry){0x108, 3}, WHOLE), "0:");
    /* Cut to two outcomes, the path ends just before a second that is not taken. */
    assert_string_equal(walk("cut_paths=1,signature_bits=3", (hl_block_entry){0x100, 3}, WHOLE),
                        "2: 100 108");
}

static void an_entry_that_fits_nowhere_or_twice_gives_none(void **state)
{
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 7, .folded = true}, WHOLE), "0:");
    assert_string_equal(walk(NULL, (hl_block_entry){0x100, 15}, WHOLE), "0:");
    assert_string_equal(walk(NULL, (hl_block_entry){0x900, 7}, WHOLE), "0:");
    assert_string_equal(walk("scope=all", (hl_block_entry){0x100, 6}, 0x11, 4), "0:");
    assert_string_equal(walk("address_bits=8", (hl_block_entry){0, 7}, 260, 4), "2: 100 108");
    assert_string_equal(walk("address_bits=8", (hl_block_entry){0, 7}, 512, 4), "0:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_gives_its_blocks_and_a_call_ends_none),
        cmocka_unit_test(it_follows_the_blocks_own_rule),
        cmocka_unit_test(an_entry_that_fits_nowhere_or_twice_gives_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
