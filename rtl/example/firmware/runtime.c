/*
 * Runs main while the block watches, prints the block's records and its table, and hands traps to
 * their handlers.
 */
#include <stdio.h>
#include <stdlib.h>

#include "system.h"

#pragma weak on_timer_interrupt
#pragma weak on_block_interrupt
#pragma weak on_ecall

enum {
    POWER_OFF = 0x5555,
    POWER_OFF_FAILED = 0x13333,
    RAM_TOP_BIT = 31, /* RAM starts at 2^31 */
};

/* Values of mcause. */
#define TIMER_INTERRUPT 0x80000007
#define BLOCK_INTERRUPT 0x8000000b
#define USER_ECALL 8
#define MACHINE_ECALL 11

int main(int argc, char **argv);

/* start.S calls these. */
void system_run(void);
system_context *system_trap(system_context *running, uint32_t cause, uint32_t value);

/* link.ld defines these. */
extern void (*const constructors[])(void), (*const constructors_end[])(void);

hl_block system_block;
system_context system_main_context;
bool system_in_line;
uint32_t system_own_interrupts; /* the runtime's, which system_set_interrupts leaves enabled */

static bool has_block; /* QEMU's `virt` machine has none, and runs the firmware all the same */
static uint64_t first_cycle, first_instruction;
static uint64_t drain_cycles, drain_instructions; /* spent on printing records */

static _Noreturn void power_off(uint32_t how)
{
    SYSTEM_POWER = how;
    for (;;)
        continue;
}

static void print_line(void *context, const char *line)
{
    (void)context;
    while (*line)
        SYSTEM_CONSOLE = (uint8_t)*line++;
}

/* The runtime's messages start lines of their own, since scripts look for them. */
static void end_line(void)
{
    if (system_in_line)
        putchar('\n');
}

/* A program with a handler of its own for the block's interrupt must drain by itself. */
static void start_block(void)
{
    if (hl_block_read(&system_block, HL_BLOCK_DRAIN_PERIOD) && !on_block_interrupt) {
        hl_block_set_fifo(&system_block, HL_BLOCK_CONTROL_FIFO_INTERRUPT);
        system_own_interrupts = SYSTEM_BLOCK_INTERRUPT;
        system_set_interrupts(0);
    }
    hl_block_start(&system_block);
}

void system_run(void)
{
    static char name[] = "firmware", *arguments[] = {name, NULL};
    for (void (*const *construct)(void) = constructors; construct != constructors_end; construct++)
        (*construct)();
    has_block = hl_block_open(&system_block, SYSTEM_BLOCK_ADDRESS);
    if (has_block)
        start_block();
    first_instruction = system_instructions();
    first_cycle = system_cycles();
    exit(main(1, arguments));
}

void exit(int status)
{
    system_own_interrupts = 0;
    system_set_interrupts(0);
    unsigned long long cycles = system_cycles() - first_cycle - drain_cycles;
    unsigned long long instructions =
        system_instructions() - first_instruction - drain_instructions;
    if (has_block)
        hl_block_stop(&system_block);
    end_line();
    printf("main returned %d after %llu cycles and %llu instructions.\n", status, cycles,
           instructions);
    if (drain_cycles)
        printf("Printing drained records took another %llu cycles.\n",
               (unsigned long long)drain_cycles);
    if (has_block)
        hl_block_dump(&system_block, print_line, NULL);
    power_off(POWER_OFF);
}

void abort(void)
{
    end_line();
    printf("The firmware aborted.\n");
    power_off(POWER_OFF_FAILED);
}

static const char *describe(const system_context *running, uint32_t cause)
{
    static const char *const exceptions[] = {
        "a misaligned jump", "a jump to nowhere",   "an illegal instruction", "a breakpoint",
        "a misaligned load", "a load from nowhere", "a misaligned store",     "a store to nowhere",
    };
    if (!(running->sp >> RAM_TOP_BIT) && running == &system_main_context)
        return "a stack overflow (raise STACK_KB)";
    return cause < sizeof exceptions / sizeof *exceptions ? exceptions[cause]
                                                          : "a trap with no handler";
}

static void drain(void)
{
    drain_instructions -= system_instructions();
    drain_cycles -= system_cycles();
    hl_block_drain(&system_block, print_line, NULL);
    drain_cycles += system_cycles();
    drain_instructions += system_instructions();
}

/* A trap that is not the program's. This is kept apart so that the way to a handler is short. */
static __attribute__((noinline)) system_context *drain_or_stop(system_context *running,
                                                               uint32_t cause, uint32_t value)
{
    if (cause == BLOCK_INTERRUPT &&
        hl_block_read(&system_block, HL_BLOCK_STATUS) & HL_BLOCK_STATUS_RECORD) {
        drain();
        return running;
    }
    end_line();
    printf("The firmware stopped at 0x%08x on %s: mcause 0x%x, mtval 0x%x.\n",
           (unsigned)running->pc, describe(running, cause), (unsigned)cause, (unsigned)value);
    power_off(POWER_OFF_FAILED);
}

system_context *system_trap(system_context *running, uint32_t cause, uint32_t value)
{
    if (cause == BLOCK_INTERRUPT && on_block_interrupt)
        return on_block_interrupt(running);
    if (cause == TIMER_INTERRUPT && on_timer_interrupt)
        return on_timer_interrupt(running);
    if ((cause == USER_ECALL || cause == MACHINE_ECALL) && on_ecall) {
        running->pc += 4;
        return on_ecall(running);
    }
    return drain_or_stop(running, cause, value);
}
