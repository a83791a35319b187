/* The decoder, against encodings from llvm-mc. */
#include "traces/isa/aarch64.h"

#include "common/array.h"
#include "tests/support/unit.h"

enum {
    PC = 0x10000000,
    NONE = -1
};

static void direct_transfers_reach_both_ends_of_their_range(void **state)
{
    static const struct {
        uint32_t bits;
        hl_kind kind;
        int offset;
    } cases[] = {
        {0x15ffffff, HL_JUMP, 0x7fffffc},  /* b */
        {0x16000000, HL_JUMP, -0x8000000}, /* b */
        {0x94000002, HL_CALL, 8},          /* bl */
        {0x547fffe1, HL_TAKEN, 0xffffc},   /* b.ne */
        {0x54800000, HL_TAKEN, -0x100000}, /* b.eq */
        {0x5400005b, HL_TAKEN, 8},         /* bc.lt */
        {0x5400004e, HL_JUMP, 8},          /* b.al */
        {0x54ffffcf, HL_JUMP, -8},         /* b.nv */
        {0x34800000, HL_TAKEN, -0x100000}, /* cbz w0 */
        {0xb57ffffe, HL_TAKEN, 0xffffc},   /* cbnz x30 */
        {0x36040000, HL_TAKEN, -0x8000},   /* tbz w0, 0 */
        {0xb7fbffe1, HL_TAKEN, 0x7ffc},    /* tbnz x1, 63 */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_insn insn = hl_aarch64_decode(PC, cases[i].bits);
        assert_true(hl_insn_has_target(&insn));
        assert_int_equal(insn.kind, cases[i].kind);
        assert_int_equal(insn.after, PC + 4);
        assert_int_equal(insn.target, PC + cases[i].offset);
    }
}

static void authenticating_forms_count_as_the_plain_ones(void **state)
{
    static const int64_t cases[][2] = {
        {0xd61f03c0, HL_IJUMP},    /* br x30 */
        {0xd71f0822, HL_IJUMP},    /* braa x1, x2 */
        {0xd71f0c3f, HL_IJUMP},    /* brab x1, sp */
        {0xd61f083f, HL_IJUMP},    /* braaz x1 */
        {0xd63f0100, HL_ICALL},    /* blr x8 */
        {0xd73f0822, HL_ICALL},    /* blraa x1, x2 */
        {0xd63f0c3f, HL_ICALL},    /* blrabz x1 */
        {0xd65f03c0, HL_RET},      /* ret */
        {0xd65f0200, HL_RET},      /* ret x16 */
        {0xd65f0bff, HL_RET},      /* retaa */
        {0xd65f0fff, HL_RET},      /* retab */
        {0xd69f03e0, HL_TRAP_RET}, /* eret */
        {0xd69f0bff, HL_TRAP_RET}, /* eretaa */
        {0xd4000001, HL_TRAP},     /* svc 0 */
        {0xd4000022, HL_TRAP},     /* hvc 1 */
        {0xd4207d00, HL_TRAP},     /* brk 1000 */
        {0xd503233f, NONE},        /* paciasp */
        {0xd50323bf, NONE},        /* autiasp */
        {0xd503245f, NONE},        /* bti c */
        {0xd503207f, NONE},        /* wfi */
        {0xd53bd040, NONE},        /* mrs x0, tpidr_el0 */
        {0x8802fc20, NONE},        /* stlxr w2, w0, [x1] */
        {0x9a820020, NONE},        /* csel */
        {0x10000040, NONE},        /* adr */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_insn insn = hl_aarch64_decode(PC, cases[i][0]);
        assert_int_equal(insn.transfers ? (int)insn.kind : NONE, cases[i][1]);
        assert_false(hl_insn_has_target(&insn));
    }
}

static void releases_and_barriers_are_told_from_other_accesses(void **state)
{
    static const uint32_t cases[][2] = {
        {0x889ffc20, true},  /* stlr w0, [x1] */
        {0x089ffc20, true},  /* stlrb w0, [x1] */
        {0xc802fc20, true},  /* stlxr w2, x0, [x1] */
        {0xc8a0fc22, true},  /* casl x0, x2, [x1] */
        {0x88e0fc22, true},  /* casal w0, w2, [x1] */
        {0x4860fc82, true},  /* caspal x0, x1, x2, x3, [x4] */
        {0xf8608022, true},  /* swpl x0, x2, [x1] */
        {0xb8e00022, true},  /* ldaddal w0, w2, [x1] */
        {0x99004020, true},  /* stlur w0, [x1, 4] */
        {0xd5033bbf, true},  /* dmb ish */
        {0xc8dffc20, false}, /* ldar x0, [x1] */
        {0xc87f8820, false}, /* ldaxp x0, x2, [x1] */
        {0xc8027c20, false}, /* stxr w2, x0, [x1] */
        {0xb8a00022, false}, /* ldadda w0, w2, [x1] */
        {0xf8626820, false}, /* ldr x0, [x1, x2] */
        {0xf9000020, false}, /* str x0, [x1] */
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++)
        assert_int_equal(hl_aarch64_releases(cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_transfers_reach_both_ends_of_their_range),
        cmocka_unit_test(authenticating_forms_count_as_the_plain_ones),
        cmocka_unit_test(releases_and_barriers_are_told_from_other_accesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
