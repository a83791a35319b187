/*
 * `make optimiser`: what a dynamic optimiser would do with the block. An interrupt brings each path
 * as it becomes hot, and the driver turns that into the addresses of its basic blocks.
 */
#include <stdio.h>

#include "system.h"

enum {
    HOT_LOG2 = 10,
    MOST_PATHS = 8,
    MOST_BLOCKS = 16,
};

static hl_block_entry hot[MOST_PATHS + 1]; /* any more paths go to the last, and are ignored */
static hl_block_entry *volatile hot_end = hot;

/* The interrupt comes again while the FIFO holds more. */
system_context *on_block_interrupt(system_context *running)
{
    if (hl_block_take_hot(&system_block, hot_end) && hot_end != &hot[MOST_PATHS])
        hot_end++;
    return running;
}

static __attribute__((noinline)) void work(void)
{
    for (unsigned start = 1; start <= 200; start++)
        for (volatile unsigned n = start; n != 1;)
            n = n % 2 ? 3 * n + 1 : n / 2;
}

static void print_blocks(const hl_block_entry *entry)
{
    hl_block_code code = {system_code, (uintptr_t)system_code, system_code_size(), false};
    uint64_t blocks[MOST_BLOCKS];
    uint64_t before = system_instructions();
    unsigned count = hl_block_walk(&system_block, entry, &code, blocks, MOST_BLOCKS);
    unsigned spent = (unsigned)(system_instructions() - before);
    printf("  blocks");
    for (unsigned i = 0; i < count && i < MOST_BLOCKS; i++)
        printf(" 0x%x", (unsigned)blocks[i]);
    printf("%s, found in %u instructions\n", count ? "" : " unknown", spent);
}

/* The block is frozen meanwhile, or printf would become hot. */
static void print_news(const char *when)
{
    static const hl_block_entry *printed = hot;
    hl_block_freeze(&system_block);
    printf("Paths that became hot %s: %u\n", when, (unsigned)(hot_end - printed));
    while (printed < hot_end)
        print_blocks(printed++);
    hl_block_thaw(&system_block);
}

/* Includes any interrupt that was waiting. */
static __attribute__((noinline)) unsigned instructions_to_enable_interrupt(void)
{
    uint64_t before = system_instructions();
    system_set_interrupts(SYSTEM_BLOCK_INTERRUPT);
    return (unsigned)(system_instructions() - before);
}

int main(void)
{
    hl_block_set_threshold(&system_block, HOT_LOG2, HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT);
    unsigned without = instructions_to_enable_interrupt();
    work();
    print_news("in the first run");
    work();
    print_news("in the second");

    system_set_interrupts(0);
    hl_block_forget(&system_block, &hot[0]);
    work();
    unsigned with = instructions_to_enable_interrupt();
    print_news("after the first was forgotten");
    printf("The interrupt took %u instructions, from the trap to its return.\n", with - without);
    return 0;
}
