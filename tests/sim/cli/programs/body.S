/*
 * 10 trips around an inner loop of 5, and a call in every second trip. The loop's instructions are
 * marked "loop", and spelt as LLVM spells them. "rare" ones run only with the call.
 */
    .text
    .globl start
#if defined __thumb__
    .thumb_func
#endif
start:
#if defined __riscv
    li s0, 10
    li a0, 3
outer:
    mul a1, a0, s0 /* loop */
    li a2, 5 /* loop */
inner:
    addi a2, a2, -1
    bnez a2, inner
    andi a3, s0, 1 /* loop */
    beqz a3, even /* loop */
    xori a0, a0, 77 /* loop rare */
    jal callee /* loop rare */
even:
    addi s0, s0, -1 /* loop */
    bnez s0, outer /* loop */
    li a0, 0
    li a7, 93
    ecall
#elif defined __aarch64__
    mov w19, #10
    b outer
outer:
    mul w1, w0, w19 /* loop */
    mov w2, #5 /* loop */
inner:
    subs w2, w2, #1
    b.ne inner
    and w3, w19, #0x1 /* loop */
    cbz w3, even /* loop */
    eor w0, w0, w19 /* loop rare */
    bl callee /* loop rare */
even:
    subs w19, w19, #1 /* loop */
    b.ne outer /* loop */
    mov x0, #0
    mov x8, #93
    svc #0
#elif defined __arm__
    .syntax unified
    movs r4, #10
    b outer
outer:
    mul r1, r0, r4 /* loop */
    movs r2, #5 /* loop */
inner:
    subs r2, r2, #1
    bne inner
    lsls r3, r4, #31 /* loop */
    beq even /* loop */
    eor r0, r0, #77 /* loop rare */
    bl callee /* loop rare */
even:
    subs r4, r4, #1 /* loop */
    bne outer /* loop */
    movs r0, #0
    movs r7, #1
    svc #0
#else
    movl $10, %esi
    jmp outer /* a trace starts with its first branch */
outer:
    imull $3, %esi, %eax /* loop */
    movl $5, %ecx /* loop */
inner:
    decl %ecx
    jne inner
    testl $1, %esi /* loop */
    je even /* loop */
    xorl $77, %eax /* loop rare */
#if defined __x86_64__
    callq callee /* loop rare */
#else
    calll callee /* loop rare */
#endif
even:
    decl %esi /* loop */
    jne outer /* loop */
#if defined __x86_64__
    movl $60, %eax
    xorl %edi, %edi
    syscall
#else
    movl $1, %eax
    xorl %ebx, %ebx
    int $0x80
#endif
#endif

    .type callee, %function
callee:
#if defined __arm__
    bx lr
#else
    ret
#endif
    .size callee, . - callee
