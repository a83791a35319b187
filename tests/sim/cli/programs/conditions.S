/*
 * A loop of 40 trips in Arm or Thumb code, whose call and return have conditions. Every second trip
 * calls, and every fourth takes the branch. In Thumb, IT blocks give the conditions.
 */
    .syntax unified
    .globl _start
    .type _start, %function
_start:
    bl work
    movs r0, #0
    movs r7, #1
    svc #0

    .type work, %function
work:
    push {r4, lr}
    movs r4, #40
head:
    tst r4, #1
    itt ne
    addne r0, r0, #1
    blne callee
    tst r4, #3
    beq 1f
    nop
1:  subs r4, r4, #1
    it eq
    popeq {r4, pc}
    b head
    .size work, . - work

    .type callee, %function
callee:
    bx lr
    .size callee, . - callee
