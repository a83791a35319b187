/* The decoder, against encodings from GNU as and from the Zcmp and Zcmt specifications. */
#include "traces/isa/riscv.h"

#include "common/array.h"
#include "tests/support/unit.h"

enum {
    PC = 0x200000,
    NONE = -1
};

static const hl_riscv_isa rv32 = {32};
static const hl_riscv_isa rv64 = {64};

static int kind_of(hl_riscv_isa isa, uint32_t bits)
{
    hl_insn insn = hl_riscv_decode(isa, PC, bits);
    return insn.transfers ? (int)insn.kind : NONE;
}

static void direct_transfers_reach_both_ends_of_their_range(void **state)
{
    static const struct {
        uint32_t bits;
        hl_kind kind;
        int size, offset;
    } cases[] = {
        {0x008000ef, HL_CALL, 4, 8},         /* jal ra */
        {0xff9ff2ef, HL_CALL, 4, -8},        /* jal t0 */
        {0x7ffff56f, HL_JUMP, 4, 0xffffe},   /* jal a0 */
        {0x8000006f, HL_JUMP, 4, -0x100000}, /* j */
        {0x7eb57fe3, HL_TAKEN, 4, 4094},     /* bgeu */
        {0x80b50063, HL_TAKEN, 4, -4096},    /* beq */
        {0xdead2ffd, HL_CALL, 2, 2046},      /* c.jal, and half of what follows it */
        {0xb001, HL_JUMP, 2, -2048},         /* c.j */
        {0xcd7d, HL_TAKEN, 2, 254},          /* c.beqz */
        {0xf101, HL_TAKEN, 2, -256},         /* c.bnez */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_insn insn = hl_riscv_decode(rv32, PC, cases[i].bits);
        assert_true(hl_insn_has_target(&insn));
        assert_int_equal(insn.kind, cases[i].kind);
        assert_int_equal(insn.after, PC + cases[i].size);
        assert_int_equal(insn.target, PC + cases[i].offset);
    }
}

static void link_registers_tell_calls_from_returns_and_jumps(void **state)
{
    static const int cases[][2] = {
        {0x000500e7, HL_ICALL},    /* jalr ra, a0 */
        {0x000080e7, HL_ICALL},    /* jalr ra, ra */
        {0x000302e7, HL_ICALL},    /* jalr t0, t1 */
        {0x00008067, HL_RET},      /* jr ra */
        {0x00028067, HL_RET},      /* jr t0 */
        {0x00008567, HL_RET},      /* jalr a0, ra */
        {0x00030067, HL_IJUMP},    /* jr t1 */
        {0x000280e7, HL_IJUMP},    /* jalr ra, t0 */
        {0x000082e7, HL_IJUMP},    /* jalr t0, ra */
        {0x8082, HL_RET},          /* c.jr ra */
        {0x8502, HL_IJUMP},        /* c.jr a0 */
        {0x9502, HL_ICALL},        /* c.jalr a0 */
        {0x9282, HL_IJUMP},        /* c.jalr t0 */
        {0x8506, NONE},            /* c.mv a0, ra */
        {0x90aa, NONE},            /* c.add ra, a0 */
        {0x00000073, HL_TRAP},     /* ecall */
        {0x00100073, HL_TRAP},     /* ebreak */
        {0x9002, HL_TRAP},         /* c.ebreak */
        {0x30200073, HL_TRAP_RET}, /* mret */
        {0x10200073, HL_TRAP_RET}, /* sret */
        {0x10500073, NONE},        /* wfi */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        assert_int_equal(kind_of(rv32, cases[i][0]), cases[i][1]);
        assert_int_equal(kind_of(rv64, cases[i][0]), cases[i][1]);
    }
}

static void shared_encodings_depend_on_the_isa(void **state)
{
    static const int cases[][2] = {
        {0xbe42, HL_RET},   /* cm.popret {ra}, 16 */
        {0xbc42, HL_RET},   /* cm.popretz */
        {0xba42, NONE},     /* cm.pop */
        {0xb842, NONE},     /* cm.push */
        {0xa07e, HL_IJUMP}, /* cm.jt 31 */
        {0xa082, HL_ICALL}, /* cm.jalt 32 */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        assert_int_equal(kind_of((hl_riscv_isa){32, true}, cases[i][0]), cases[i][1]);
        assert_int_equal(kind_of(rv32, cases[i][0]), NONE); /* c.fsdsp */
    }
    assert_int_equal(kind_of(rv64, 0x2ffd), NONE); /* c.addiw, not c.jal */
}

static void addresses_wrap_at_the_machines_width(void **state)
{
    assert_int_equal(hl_riscv_decode(rv32, 4, 0xff9ff2ef).target, 0xfffffffc);
    assert_int_equal(hl_riscv_decode(rv64, 4, 0xff9ff2ef).target, 0xfffffffffffffffc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_transfers_reach_both_ends_of_their_range),
        cmocka_unit_test(link_registers_tell_calls_from_returns_and_jumps),
        cmocka_unit_test(shared_encodings_depend_on_the_isa),
        cmocka_unit_test(addresses_wrap_at_the_machines_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
