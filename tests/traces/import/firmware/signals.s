# For qemu-user. A loop of 50 iterations, each of which sends a signal to a handler.
    .option norelax
    .equ SIGUSR1, 10

    .globl _start
_start:
    li a0, SIGUSR1
    la a1, action
    li a2, 0
    li a3, 8
    li a7, 134              # rt_sigaction
    ecall
    li a7, 172              # getpid
    ecall
    mv s1, a0
    li s0, 50
signalled_loop:
    mv a0, s1
    li a1, SIGUSR1
    li a7, 129              # kill
    ecall
    addi s0, s0, -1
    bnez s0, signalled_loop
    li a0, 0
    li a7, 93               # exit
    ecall

handler:
    nop
    ret

    .data
action:
    .dword handler, 0, 0, 0
