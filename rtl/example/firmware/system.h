/*
 * What the example system offers its firmware, beyond the C library in libc/. A program needs none
 * of it: the block watches from the start of main to its end.
 */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdint.h>

#include "hl_block.h"

/* system/system.sv describes these. */
#define SYSTEM_POWER (*(volatile uint32_t *)0x00100000)
#define SYSTEM_ALARM (*(volatile uint32_t *)0x02004000)
#define SYSTEM_TIME (*(volatile uint32_t *)0x0200bff8)
#define SYSTEM_CONSOLE (*(volatile uint8_t *)0x10000000)
#define SYSTEM_BANK (*(volatile uint32_t *)0x30000000)
#define SYSTEM_BLOCK_ADDRESS 0x20000000
#define SYSTEM_BANKED_ADDRESS 0x40000000

/* Open and started when main begins. */
extern hl_block system_block;

/* Whether putchar has printed part of a line. */
extern bool system_in_line;

/* The program's instructions. */
extern const char system_code[], system_code_end[];

static inline uint32_t system_code_size(void)
{
    return (uint32_t)((uintptr_t)system_code_end - (uintptr_t)system_code);
}

/* Since reset. For machine mode only. */
uint64_t system_cycles(void);
uint64_t system_instructions(void);

enum {
    SYSTEM_TIMER_INTERRUPT = 1 << 7,
    SYSTEM_BLOCK_INTERRUPT = 1 << 11,
};

/*
 * Enables these interrupts, and disables the other. For machine mode, outside a handler. If the
 * block drains, its interrupt stays enabled and prints the records. A program that defines
 * on_block_interrupt takes that over, and must call hl_block_drain itself.
 */
void system_set_interrupts(uint32_t interrupts);

enum {
    SYSTEM_USER_MODE = 0,
    SYSTEM_MACHINE_MODE = 0x1880, /* with interrupts enabled, as they always are in user mode */
};

/* All the state of some code that is not running. */
typedef struct system_context {
    uint32_t pc;
    uint32_t ra, sp, gp, tp, t0, t1, t2, s0, s1, a0, a1, a2, a3, a4, a5, a6, a7;
    uint32_t s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, t3, t4, t5, t6;
    uint32_t status; /* mstatus; for a new context, one of the two modes above */
} system_context;

/* Where main's state is kept during a trap. */
extern system_context system_main_context;

/*
 * The handlers, which a program may define. Each gets the context that was running, and returns the
 * one to run next: the same, or another task's. A new context needs its pc, sp, gp and status.
 * After an ecall, pc is already past it. A trap without a handler ends the run with a message.
 */
system_context *on_timer_interrupt(system_context *running);
system_context *on_block_interrupt(system_context *running);
system_context *on_ecall(system_context *running);

#endif
