/* What the firmware and the board that it runs on need of each other. */
#ifndef FIRMWARE_H
#define FIRMWARE_H

#include "hl_block.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The firmware's. False if it finds no block. */
bool firmware_main(const hl_block_bus *bus);

/* The board's. */
void board_run_workload(void *context, unsigned iterations);
bool board_irq(void *context);

#ifdef __cplusplus
}
#endif

#endif
