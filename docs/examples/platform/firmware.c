/* Uses the block through its driver, as on a real board. It cannot tell the model from the RTL. */
#include "firmware.h"

#include <stdio.h>

static void print_line(void *context, const char *line)
{
    (void)context;
    fputs(line, stdout);
}

bool firmware_main(const hl_block_bus *bus)
{
    hl_block block;
    if (!hl_block_open_bus(&block, bus))
        return false;
    hl_block_clear(&block);
    hl_block_set_threshold(&block, 7, HL_BLOCK_CONTROL_INTERRUPT);
    hl_block_start(&block);

    unsigned iterations = 0;
    for (; !board_irq(bus->context) && iterations < 1000; iterations += 20)
        board_run_workload(bus->context, 20);
    printf("a path had run 128 times after %u iterations\n", iterations);
    hl_block_acknowledge(&block);
    printf("the interrupt is now %s\n", board_irq(bus->context) ? "high" : "low");

    board_run_workload(bus->context, 4000 - iterations);
    hl_block_dump(&block, print_line, NULL);
    return true;
}
