/* Runs main while the block watches, prints the block's table, and hands traps to their handlers.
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

static bool has_block; /* QEMU's `virt` machine has none, and runs the firmware all the same */
static uint64_t first_cycle, first_instruction;

static _Noreturn void power_off(uint32_t how)
{
    SYSTEM_POWER = how;
    for (;;)
        continue;
}

static void print_line(void *context, const char *line)
{
    (void)context;
    printf("%s", line);
}

void system_run(void)
{
    static char name[] = "firmware", *arguments[] = {name, NULL};
    for (void (*const *construct)(void) = constructors; construct != constructors_end; construct++)
        (*construct)();
    has_block = hl_block_open(&system_block, SYSTEM_BLOCK_ADDRESS);
    if (has_block)
        hl_block_start(&system_block);
    first_instruction = system_instructions();
    first_cycle = system_cycles();
    exit(main(1, arguments));
}

void exit(int status)
{
    unsigned long long cycles = system_cycles() - first_cycle;
    unsigned long long instructions = system_instructions() - first_instruction;
    system_set_interrupts(0);
    if (has_block)
        hl_block_stop(&system_block);
    printf("main returned %d after %llu cycles and %llu instructions.\n", status, cycles,
           instructions);
    if (has_block)
        hl_block_dump(&system_block, print_line, NULL);
    power_off(POWER_OFF);
}

void abort(void)
{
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

/* Never returns. It is kept apart so that the way to a handler is short. */
static __attribute__((noinline)) system_context *stop_at(const system_context *running,
                                                         uint32_t cause, uint32_t value)
{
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
    return stop_at(running, cause, value);
}
