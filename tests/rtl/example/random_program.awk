# Prints a program of `steps` random steps, chosen by `seed`, that uses every instruction and trap
# of rv32_core in both modes. x31 points to its data, and x29 is a link or a count.

function below(n) {
    seed = seed * 48271 % 2147483647
    return int(seed / 7) % n
}

function one_of(words,    list) {
    return list[1 + below(split(words, list))]
}

function reg() { return "x" below(29) }

function value() {
    if (below(2))
        return one_of("0 1 -1 2 31 32 0x7fffffff 0x80000000 0x80000001 0xffff 0x10000")
    return sprintf("0x%04x%04x", below(65536), below(65536))
}

function access(base,    op, size) {
    op = one_of("lb lbu lh lhu lw sb sh sw")
    size = op ~ /b/ ? 1 : op ~ /h/ ? 2 : 4
    return op " " reg() ", " size * below(32 / size) "(" base ")"
}

function plain(    kind) {
    kind = below(12)
    if (kind < 3)
        return one_of("add sub sll slt sltu xor srl sra or and") " " reg() ", " reg() ", " reg()
    if (kind < 5)
        return one_of("mul mulh mulhsu mulhu div divu rem remu") " " reg() ", " reg() ", " reg()
    if (kind < 6)
        return one_of("addi slti sltiu xori ori andi") " " reg() ", " reg() ", " below(4096) - 2048
    if (kind < 7)
        return one_of("slli srli srai") " " reg() ", " reg() ", " below(32)
    if (kind < 8)
        return one_of("lui auipc") " " reg() ", " below(1048576)
    return kind < 10 ? access("x31") : "li " reg() ", " value()
}

# Words with a real opcode, most of them illegal.
function odd_word(    kind) {
    kind = below(7)
    if (kind == 0)
        return ".insn r 0x33, " below(8) ", " one_of("2 4 32 33 64") ", " reg() ", " reg() ", " reg()
    if (kind == 1)
        return ".insn r 0x13, " one_of("1 5") ", " one_of("1 16 32 64") ", " reg() ", " reg() ", x3"
    if (kind == 2)
        return ".insn i 0x03, " one_of("3 6 7") ", " reg() ", 0(x31)"
    if (kind == 3)
        return ".insn s 0x23, " 3 + below(5) ", " reg() ", 0(x31)"
    if (kind == 4)
        return ".insn i 0x67, " 1 + below(7) ", " reg() ", 0(x31)"
    return ".word " one_of("0xffffffff 0x0000000b 0x00002063 0x00003063 0x00004073 0x10200073")
}

function csr_access(    op) {
    op = one_of("csrrw csrrs csrrc")
    # x31 is never 0. QEMU 7.2 takes a source that holds 0 for x0, against the specification.
    if (below(4) == 0)
        return op " " reg() ", " one_of("mhartid 0x7c0") ", " one_of("x0 x31")
    return below(2) ? op " " reg() ", mscratch, " reg() : op "i " reg() ", mscratch, " below(32)
}

function step(    kind) {
    kind = below(40)
    if (kind < 5)
        return one_of("beq bne blt bge bltu bgeu") " " reg() ", " reg() ", 1f; " plain() "; 1:"
    if (kind == 5)
        return "li x29, 3; 1: " plain() "; addi x29, x29, -1; bnez x29, 1b"
    if (kind == 6)
        return "jal " reg() ", 1f; " plain() "; 1:"
    if (kind == 7) # a target's bit 0 is dropped, and its bit 1 traps
        return "la x29, 1f - 8; jalr " reg() ", " 8 + below(3) "(x29); " plain() "; 1:"
    if (kind == 8)
        return "li x29, NOWHERE; " (below(3) ? access("x29") : "jalr x29, 0(x29)")
    if (kind == 9 || kind == 10)
        return odd_word()
    if (kind == 11 || kind == 12)
        return csr_access()
    if (kind == 13) {
        user = !user
        return "ecall"
    }
    if (kind == 14)
        return one_of("ebreak fence fence.i" (user ? " mret" : ""))
    if (kind == 15) # the timer's interrupt is always raised, so this takes it
        return "li x29, TIMER; csrs mie, x29"
    return plain()
}

function on(cause, label) {
    return "csrr x30, mcause; addi x30, x30, -" cause "; beqz x30, " label "; "
}

BEGIN {
    print ".equ NOWHERE, 0x0e000000; .equ TIMER, 0x80; .equ EXTERNAL, 0x800; .equ MODE, 0x1800"
    print ".data; .balign 4; .word 0; data: .zero 32"
    print ".text; .globl main, exit"
    print "main: la x31, data; la x1, handler; csrw mtvec, x1; li x1, 0x02004000; sw x0, (x1)"
    print "li x1, EXTERNAL; csrw mie, x1; csrsi mstatus, 8"
    for (i = 1; i < 31; i++)
        print "li x" i ", " value()
    for (i = 0; i < steps; i++)
        print step()
    print "exit: li x1, 0x100000; li x2, 0x5555; sw x2, (x1); 1: j 1b"

    # It reads what a trap leaves, and goes on after the instruction. An ecall changes the mode.
    print "handler: sw x30, -4(x31); csrr x30, mstatus; csrr x30, mepc; csrr x30, mtval"
    print on(8, "to_machine") on(11, "to_user") on(1, "to_link") "csrr x30, mcause; bgez x30, skip"
    print "andi x30, x30, 4; beqz x30, resume; li x30, TIMER; csrc mie, x30; j resume"
    print "to_link: csrw mepc, x29; j resume"
    print "to_machine: li x30, MODE; csrs mstatus, x30; j skip"
    print "to_user: li x30, MODE; csrc mstatus, x30"
    print "skip: csrr x30, mepc; addi x30, x30, 4; csrw mepc, x30"
    print "resume: lw x30, -4(x31); mret"
}
