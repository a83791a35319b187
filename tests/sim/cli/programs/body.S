/*
 * 10 trips around an inner loop of 5, and a call in every second trip. The loop's instructions are
 * marked "loop", and spelt as LLVM spells them. "rare" ones run only with the call.
 */
    .text
    .globl start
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

    .type callee, @function
callee:
    ret
    .size callee, . - callee
