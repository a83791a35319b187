# A bare machine that takes every kind of trap. Link it at 0x80000000; it runs on QEMU's `spike`
# board and on Spike. Its loop makes 100 iterations, each with an ecall, a load that faults in
# the middle of a block, and a software interrupt: 300 traps. Then it calls main.
    .equ MSIP, 0x2000000

    .globl _start
_start:
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la sp, stack_top
    la t0, handler
    csrw mtvec, t0
    csrsi mie, 8
    li s0, 100
    li s1, MSIP
    li s2, 1
trapping_loop:
    ecall
    addi s3, s3, 1
    lw t1, 0(zero)          # nothing is mapped there
    addi s3, s3, 1
    sw s2, 0(s1)
    csrsi mstatus, 8        # the interrupt comes here
    csrci mstatus, 8
    addi s0, s0, -1
    bnez s0, trapping_loop
    call main
    la t0, tohost
    sw s2, 0(t0)            # tells the simulator to exit with status 0
    sw zero, 4(t0)
halt:
    j halt

    .balign 4
handler:
    csrr t2, mcause
    bltz t2, interrupt
    csrr t2, mepc           # step over the instruction
    addi t2, t2, 4
    csrw mepc, t2
    mret
interrupt:
    sw zero, 0(s1)
    mret

    .data
    .balign 64
    .globl tohost, fromhost
tohost:
    .dword 0
    .size tohost, 8
    .balign 64
fromhost:
    .dword 0
    .size fromhost, 8

    .bss
    .balign 16
    .space 1024
stack_top:
