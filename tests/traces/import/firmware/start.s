# Calls main under qemu-user, and exits with its result.
    .globl _start
_start:
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    li a7, 172              # getpid: a system call that returns is no branch
    ecall
    call main
    li a7, 93               # exit
    ecall
