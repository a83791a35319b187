# What C cannot say: the first instructions, the way into and out of a trap, and the CSRs.

        .macro function name
        .section .text.\name, "ax"
        .globl \name
        .type \name, @function
\name:
        .endm

# Loads or stores every register but t6, in the system_context at t6.
        .macro each_register op
        .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
        \op x\n, 4 * \n(t6)
        .endr
        .endm

        .equ CONTEXT_PC, 0
        .equ CONTEXT_T6, 4 * 31
        .equ CONTEXT_STATUS, 4 * 32
        .equ STATUS_ENABLE, 8

        .section .reset, "ax"
        .globl reset
reset:  tail start

function start
        .option push
        .option norelax
        la gp, __global_pointer$
        .option pop
        la sp, stack_top
        la t0, system_main_context
        csrw mscratch, t0
        la t0, trap
        csrw mtvec, t0
        la t0, bss
        la t1, bss_end
1:      sw zero, (t0)
        addi t0, t0, 4
        bltu t0, t1, 1b
        tail system_run
        .size start, . - start

# mscratch points to the context of whatever is running. A handler borrows that code's stack,
# except after a load or store that failed: the stack may be the cause, and the run ends anyway.
function trap
        .balign 4
        csrrw t6, mscratch, t6
        each_register sw
        mv a0, t6
        csrrw t6, mscratch, t6
        sw t6, CONTEXT_T6(a0)
        csrr t0, mepc
        sw t0, CONTEXT_PC(a0)
        csrr t0, mstatus
        sw t0, CONTEXT_STATUS(a0)
        csrr a1, mcause
        csrr a2, mtval
        srli t0, a1, 2          # causes 4 to 7 become 1
        addi t0, t0, -1
        bnez t0, 1f
        la sp, stack_top
1:      call system_trap
        mv t6, a0
        csrw mscratch, t6
        lw t0, CONTEXT_PC(t6)
        csrw mepc, t0
        lw t0, CONTEXT_STATUS(t6)
        csrw mstatus, t0
        each_register lw
        lw t6, CONTEXT_T6(t6)
        mret
        .size trap, . - trap

function system_set_interrupts
        lw t0, system_own_interrupts
        or a0, a0, t0
        csrw mie, a0
        csrsi mstatus, STATUS_ENABLE
        ret
        .size system_set_interrupts, . - system_set_interrupts

# Reads a 64-bit counter, again if its low half wrapped round meanwhile.
        .macro counter name, csr
function \name
1:      csrr a1, \csr\()h
        csrr a0, \csr
        csrr t0, \csr\()h
        bne t0, a1, 1b
        ret
        .size \name, . - \name
        .endm

        counter system_cycles, mcycle
        counter system_instructions, minstret
