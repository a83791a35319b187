/*
 * What is particular to AArch64, in a program without a C library. It exits with 0 if its registers
 * are right after the faults. Each part repeats three times.
 */
#include <asm/unistd.h>

    .arch armv8-a+lse
    .macro system_call number
    mov x8, #\number
    svc #0
    .endm

    .macro catch signal
    mov x0, #\signal
    adr x1, action
    mov x2, #0
    mov x3, #8
    system_call __NR_rt_sigaction
    .endm

    .macro protect access
    adrp x0, guarded
    mov x1, #65536
    mov x2, #\access
    system_call __NR_mprotect
    .endm

    .globl _start
_start:
    catch 10
    catch 11
    mov x19, #3
1:  bl odd_branches
    bl exclusives
    bl signals
    subs x19, x19, #1
    b.ne 1b
    mov x0, #0
leave:
    system_call __NR_exit

odd_branches:
    hint #25 /* paciasp, in a form that every processor runs */
    mov x20, x30
    cbz x19, leave
    cbnz x19, 1f /* to its own fall-through */
1:  tbz x19, #0, 1f
    tbnz x19, #1, 1f
    yield
1:  b.al 1f
    udf #0
1:  b 1f
1:  bl 1f /* learns its own address */
1:  adr x0, 1f
    br x0
1:  adr x0, returns_through_x16
    blr x0
    mov x0, #0 /* a condition that Valgrind can work out */
    cbz x0, 1f
    udf #0
1:  .rept 200 /* several of Valgrind's blocks */
    add x0, x0, #1
    .endr
    mov x30, x20
    hint #29 /* autiasp */
    ret

returns_through_x16:
    mov x16, x30
    ret x16

/* With one thread, no store-exclusive has a reason to fail. */
exclusives:
    adrp x1, counter
    add x1, x1, :lo12:counter
add_one:
    ldaxr x0, [x1]
    add x0, x0, #1
    stlxr w2, x0, [x1]
    cbnz w2, add_one
swap:
    ldaxr x3, [x1]
    cmp x3, x0
    b.ne leave
    stlxr w2, x19, [x1]
    cbnz w2, swap
pair:
    ldxp x3, x4, [x1]
    stxp w2, x4, x3, [x1]
    cbnz w2, pair
    casal x0, x19, [x1]
    ldaddal x19, x0, [x1]
    ret

signals:
    system_call __NR_getpid
    mov x1, #10
    system_call __NR_kill
    protect 0
    adrp x1, guarded
    add x0, x19, x19
    str x0, [x1] /* faults in mid-block */
    sub x0, x0, x19, lsl #1
    cbnz x0, leave
    ret

handler:
    protect 3
    ret

restorer:
    system_call __NR_rt_sigreturn

    .data
    .balign 16
counter:
    .quad 0, 0
action:
    .quad handler, 0x4000000 /* SA_RESTORER */, restorer, 0

    .bss
    .balign 65536
guarded:
    .space 65536
