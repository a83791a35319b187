# For QEMU's virt, with four harts. Hart n makes 1,000 (n + 1) calls, and the last to finish powers off.
    .globl _start
_start:
    la t0, skip
    csrw mtvec, t0
    csrr a0, mhartid
    addi a0, a0, 1
    li a1, 1000
    mul a1, a1, a0
1:  ecall
    addi a1, a1, -1
    bnez a1, 1b
    lla t1, finished
    li t2, 1
    amoadd.w t2, t2, (t1)
    li t3, 3
    bne t2, t3, 2f
    li t1, 0x100000
    li t2, 0x5555
    sw t2, 0(t1)
2:  wfi
    j 2b

    .p2align 2
skip:
    csrr t0, mepc
    addi t0, t0, 4
    csrw mepc, t0
    mret

    .data
    .p2align 12
finished:
    .word 0
