@ Ways in which Arm and Thumb code writes pc. Each conditional one runs both ways.
    .syntax unified
    .arm
    .globl odd_branches
    .type odd_branches, %function
odd_branches:
    push {r4, lr}
    mov r4, #4
1:  tst r4, #1
    blne arm_returns
    adr r3, arm_returns
    tst r4, #2
    blxne r3
    cmp r4, #2
    addls pc, pc, r4, lsl #2        @ a table of jumps
    b 2f
    b 2f
    b 2f
    nop
2:  cmp r4, #2
    adr r3, 3f
    movhi pc, r3
    nop
3:  bl 4f                           @ only to learn pc
4:  beq 5f                          @ to its own fall-through
5:  bl arm_frame
    bl arm_pops
    blx thumb_shapes
    subs r4, r4, #1
    bpl 1b
    pop {r4, pc}

arm_returns:
    cmp r4, #1
    bxeq lr
    cmp r4, #2
    moveq pc, lr
    str lr, [sp, #-8]!
    ldr pc, [sp], #8

arm_pops:
    push {r4, lr}
    cmp r4, #3
    popeq {r4, pc}
    adr r3, 1f
    str r3, [sp, #-4]
    sub r3, sp, #4
    ldr pc, [r3]
1:  pop {r4, pc}

arm_frame:
    mov ip, sp
    stmdb sp!, {fp, ip, lr, pc}
    sub fp, ip, #4
    ldmdb fp, {fp, sp, pc}

    .thumb
    .thumb_func
thumb_shapes:
    push {r4, lr}
    and r0, r4, #3
    tbb [pc, r0]
1:  .byte (2f - 1b) / 2, (3f - 1b) / 2, (4f - 1b) / 2, (5f - 1b) / 2
2:  nop
3:  cbz r0, 5f
4:  cbnz r0, 5f
    nop
5:  and r0, r4, #1
    tbh [pc, r0, lsl #1]
1:  .hword (2f - 1b) / 2, (3f - 1b) / 2
2:  nop
3:  cmp r4, #1
    itte hi
    addhi r0, r0, #1
    addhi r0, r0, #1
    blls thumb_returns
    cmp r4, #2
    it eq
    beq.w 1f
    blx arm_returns
1:  cmp r4, #3
    bhi.w 2f
    bl across_pages
2:  cmp r4, #0
    it eq
    popeq {r4, pc}
    adr.w r3, 3f
    mov pc, r3
3:  pop.w {r4, pc}

    .thumb_func
thumb_returns:
    cmp r4, #0
    it eq
    bxeq lr
    str lr, [sp, #-8]!
    ldr pc, [sp], #8

@ QEMU ends a block at a page's end, so the next one begins within this IT block.
    .p2align 12
    .space 4096 - 6
    .thumb_func
across_pages:
    cmp r4, #2
    itt eq
    moveq r0, r1
    bxeq lr
    bx lr

    .section .note.GNU-stack, "", %progbits
