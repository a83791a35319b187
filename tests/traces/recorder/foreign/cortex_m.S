@ For QEMU's mps2-an385. Calls main on the process stack under a fast SysTick, whose handler pends
@ PendSV, so that the core chains from one to the other. Before that come a call and a fault.
    .syntax unified
    .thumb
    .equ SYSTICK, 0xe000e010
    .equ ICSR, 0xe000ed04

    .word 0x20002000, _start, 0, skip, 0, 0, 0, 0, 0, 0, 0, return, 0, 0, return, tick

    .globl _start
    .thumb_func
_start:
    svc 0
    adds r0, #1
    udf 0
    ldr r0, =0x20004004             @ not aligned, so that frames are padded
    msr psp, r0
    movs r0, #2
    msr control, r0
    isb
    ldr r4, =SYSTICK
    movs r0, #10
    str r0, [r4, #4]
    movs r0, #7
    str r0, [r4]
    bl main
    cpsid i
    movs r0, #0x18                  @ exit, by semihosting
    ldr r1, =0x20026
    bkpt 0xab

    .thumb_func
skip:
    ldr r0, [sp, #24]
    adds r0, #2
    str r0, [sp, #24]
    .thumb_func
return:
    bx lr

    .thumb_func
tick:
    push {r4, lr}
    ldr r0, =ICSR
    mov r1, #1 << 28
    str r1, [r0]
    pop {r4, pc}
