/*
 * `make tasks`: what an operating system would do with the block. Two tasks take turns at the same
 * addresses, in user mode, and the block ignores the kernel that switches between them.
 */
#include <stdbool.h>
#include <stdio.h>

#include "system.h"

enum {
    TURNS = 3000,
    PATH_OF_A = 0xf, /* signatures: a 1, and then taken, taken, taken */
    PATH_OF_B = 0x9, /* not taken, not taken, taken */
};

/* Two loops of a0 turns, alike but for their first two branches. They are data, to be in RAM. */
#define TASK(name, branch)                                                                         \
    __asm__(".pushsection .data; .balign 4; " #name ":"                                            \
            "1: addi a0, a0, -1;" branch " zero, 2f; nop; 2: nop;" branch " zero, 3f; nop;"        \
            "3: bnez a0, 1b; ecall; .popsection");                                                 \
    extern const uint32_t name[]

TASK(code_of_a, "beqz");
TASK(code_of_b, "bnez");

static enum policy {
    NO_FLUSH,
    FLUSH,
    ONLY_A
} policy;

static system_context tasks[2];
static bool has_ended[2];
static unsigned switches;

static system_context *switch_from(const system_context *running)
{
    unsigned next = running == &tasks[0];
    if (has_ended[next])
        next = !next;
    if (policy != NO_FLUSH)
        hl_block_flush(&system_block);
    if (policy == ONLY_A && next == 0)
        hl_block_thaw(&system_block);
    else if (policy == ONLY_A)
        hl_block_freeze(&system_block);

    SYSTEM_BANK = (uint32_t)(uintptr_t)(next ? code_of_b : code_of_a);
    SYSTEM_ALARM = has_ended[next] ? SYSTEM_TIME + INT32_MAX : SYSTEM_TIME + 2000 + switches++ % 23;
    return has_ended[next] ? &system_main_context : &tasks[next];
}

system_context *on_timer_interrupt(system_context *running)
{
    return switch_from(running);
}

/* From main, this starts the tasks. From a task, it ends that task. */
system_context *on_ecall(system_context *running)
{
    for (unsigned i = 0; i < 2; i++) {
        if (running == &system_main_context) {
            tasks[i] = (system_context){SYSTEM_BANKED_ADDRESS, .sp = running->sp, .gp = running->gp,
                                        .a0 = TURNS, .status = SYSTEM_USER_MODE};
            has_ended[i] = false;
        }
        has_ended[i] |= running == &tasks[i];
    }
    return switch_from(running);
}

static void run_tasks(enum policy chosen, const char *title)
{
    policy = chosen;
    switches = 0;
    hl_block_clear(&system_block);
    __asm__ volatile("ecall" ::: "memory");

    unsigned of_a = 0, of_b = 0, others = 0;
    hl_block_entry entry;
    for (uint32_t set = 0; hl_block_read_entry(&system_block, set, 0, &entry); set++) {
        for (uint32_t way = 0; hl_block_read_entry(&system_block, set, way, &entry); way++) {
            unsigned *sum = entry.signature == PATH_OF_A   ? &of_a
                            : entry.signature == PATH_OF_B ? &of_b
                                                           : &others;
            *sum += (unsigned)entry.count << entry.scale;
        }
    }
    printf("%-16s %8u %8u %8u %8u\n", title, switches, of_a, of_b, others);
}

int main(void)
{
    hl_block_set_modes(&system_block, HL_BLOCK_USER_MODE);
    SYSTEM_ALARM = SYSTEM_TIME + INT32_MAX;
    system_set_interrupts(SYSTEM_TIMER_INTERRUPT);
    printf("Each task loops %d times. The table's counts:\n", TURNS);
    printf("%-16s %8s %8s %8s %8s\n", "at a switch", "switches", "A's path", "B's path", "others");
    run_tasks(NO_FLUSH, "nothing");
    run_tasks(FLUSH, "flush");
    run_tasks(ONLY_A, "freeze unless A");
    return 0;
}
