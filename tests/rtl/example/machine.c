/* What QEMU cannot vouch for: the cost of instructions, the bank, tasks and misaligned stores. */
#include <stdio.h>

#include "system.h"

/* Prints the cycles and instructions of some code, less those of reading the counters. */
#define MEASURE(name, code)                                                                        \
    do {                                                                                           \
        unsigned c0, c1, i0, i1;                                                                   \
        __asm__ volatile("csrr %2, minstret; csrr %0, mcycle;" code                                \
                         "; csrr %1, mcycle; csrr %3, minstret"                                    \
                         : "=&r"(c0), "=&r"(c1), "=&r"(i0), "=&r"(i1));                            \
        printf("%s %u/%u\n", name, c1 - c0 - 2, i1 - i0 - 3);                                      \
    } while (0)

/* Two tasks for the same address: "li a0, N; ecall". */
static const uint32_t tasks[2][2] = {{0x00500513, 0x00000073}, {0x00600513, 0x00000073}};
static system_context task;

system_context *on_ecall(system_context *running)
{
    if (running == &task) {
        printf("task %u at 0x%x in mode %u\n", (unsigned)task.a0, (unsigned)task.pc,
               (unsigned)task.status >> 11);
        return &system_main_context;
    }
    task.pc = SYSTEM_BANKED_ADDRESS;
    task.sp = running->sp;
    task.gp = running->gp;
    task.status = SYSTEM_USER_MODE;
    return &task;
}

system_context *on_block_interrupt(system_context *running)
{
    hl_block_set_threshold(&system_block, 63, 0);
    puts("hot");
    return running;
}

int main(void)
{
    MEASURE("add", "nop");
    MEASURE("not-taken", "bnez x0, 1f; 1:");
    MEASURE("taken", "beqz x0, 1f; nop; 1:");
    MEASURE("load", "lw x0, (sp)");
    MEASURE("multiply", "mul x0, x0, x0");
    for (int i = 0; i < 2; i++) {
        SYSTEM_BANK = (uintptr_t)tasks[i];
        __asm__ volatile("ecall" ::: "memory");
    }
    hl_block_set_threshold(&system_block, 9, HL_BLOCK_CONTROL_INTERRUPT);
    system_set_interrupts(SYSTEM_BLOCK_INTERRUPT);
    for (volatile int i = 0; i < 600; i++)
        continue;
    __asm__ volatile("sh x0, 1(x0)");
    return 0;
}
