// For QEMU's virt board, as AArch64 or as 32-bit Arm. Takes a call, a fault in mid-block and an
// undefined instruction, and then calls main under a fast timer.
#define GIC_DISTRIBUTOR 0x08000000
#define GIC_PROCESSOR 0x08010000
#define TIMER_BIT (1 << 27)
#define PERIOD 23

    .globl _start
#ifdef __aarch64__
_start:
    ldr x0, =0x40100000
    mov sp, x0
    adr x0, vectors
    msr vbar_el1, x0
    svc 0
    mov x1, #1 << 50                // beyond the physical addresses
    ldr x0, [x1]
    udf 0
    ldr x0, =GIC_DISTRIBUTOR
    ldr x1, =GIC_PROCESSOR
    mov w2, #TIMER_BIT
    str w2, [x0, #0x100]
    mov w2, #0xff
    str w2, [x1, #4]
    mov w2, #1
    str w2, [x0]
    str w2, [x1]
    msr cntv_ctl_el0, x2
    msr daifclr, #2
    bl main
    msr daifset, #2
    mov x0, #0x18                   // exit, by semihosting
    adr x1, status
    hlt 0xf000
    .balign 8
status:
    .quad 0x20026, 0

    .balign 2048
vectors:
    .space 0x200
    mrs x18, esr_el1                // the compiled code leaves x18 alone
    lsr x18, x18, #26
    cmp x18, #0x15
    b.eq 1f
    mrs x18, elr_el1
    add x18, x18, #4
    msr elr_el1, x18
1:  eret
    .balign 128
    mov x18, #PERIOD
    msr cntv_tval_el0, x18
    eret
#else
    .syntax unified
    .arm
_start:
    cps #0x12
    ldr sp, =0x40200000
    cps #0x1f
    ldr sp, =0x40100000
    adr r0, vectors
    mcr p15, 0, r0, c12, c0, 0
    svc 0
    mov r1, #0x0b000000             // nothing is there
    ldr r0, [r1]
    udf 0
    ldr r0, =GIC_DISTRIBUTOR
    ldr r1, =GIC_PROCESSOR
    mov r2, #TIMER_BIT
    str r2, [r0, #0x100]
    mov r2, #0xff
    str r2, [r1, #4]
    mov r2, #1
    str r2, [r0]
    str r2, [r1]
    mcr p15, 0, r2, c14, c3, 1
    cpsie i
    bl main
    cpsid i
    mov r0, #0x18                   // exit, by semihosting
    ldr r1, =0x20026
    svc 0x123456

    .balign 32
vectors:
    nop
    movs pc, lr
    movs pc, lr
    nop
    subs pc, lr, #4
    nop
    sub lr, lr, #4
    push {r0, lr}
    mov r0, #PERIOD
    mcr p15, 0, r0, c14, c3, 0
    ldm sp!, {r0, pc}^
#endif
