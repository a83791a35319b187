# For QEMU's `spike` board, as RV64 at 0x80000000. Calls main under a fast timer, whose interrupts
# land after every kind of instruction. The first ecall shows a reader where the handler is.
    .equ MTIMECMP, 0x2004000
    .equ MTIME, 0x200bff8

    .globl _start
_start:
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la sp, stack_top
    la t0, handler
    csrw mtvec, t0
    ecall
    li t0, 0x80
    csrs mie, t0
    csrsi mstatus, 8
    call main
    csrci mstatus, 8
    la t0, tohost
    li t1, 1
    sd t1, 0(t0)
halt:
    j halt

    .balign 4
handler:                    # the compiled code leaves t5 and t6 alone
    li t5, MTIME
    ld t6, 0(t5)
    addi t6, t6, 1
    li t5, MTIMECMP
    sd t6, 0(t5)
    csrr t5, mcause
    bltz t5, 1f
    csrr t5, mepc
    addi t5, t5, 4
    csrw mepc, t5
1:  mret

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
