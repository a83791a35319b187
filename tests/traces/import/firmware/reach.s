# For qemu-user. Takes each kind of direct transfer over every power of two in its range, forwards
# and backwards, and then loops over a block that is too long for QEMU and spans pages.
    .option norelax

# Three transfers with `instruction` of `size` bytes: 1 << power bytes forwards, and back.
.macro there_and_back power, size, instruction:vararg
1:  \instruction 3f
2:  \instruction 4f
    .skip (1 << \power) - 2 * \size
3:  \instruction 2b
4:
.endm

.macro up_to power, size, instruction:vararg
    there_and_back \power, \size, \instruction
    .if \power > 3
    up_to (\power-1), \size, \instruction
    .endif
.endm

    .globl _start
_start:
    li a0, 0
    up_to 7, 2, c.beqz a0,      # 15 taken
    up_to 10, 2, c.j            # 24 jumps
    .option push
    .option norvc
    up_to 11, 4, beq a0, a0,    # 27 taken
    up_to 19, 4, jal zero,      # 51 jumps
    .option pop

    li s0, 5
long_loop:                      # 5 turns: 1 taken, 4 not taken, 4 jumps
    .rept 1000
    c.nop
    div a1, a1, s0
    rem a2, a1, s0
    .endr
    addi s0, s0, -1
    beqz s0, done
    j long_loop
done:
    li a7, 93
    ecall
