/* The logs of Ibex's and CVA6's tracers, laid out as their sources write them. */
#include "tests/traces/import/imports.h"

/*
 *     0x102 c.addi    0x104 c.bnez 0x102    0x106 c.jal 0x10e    0x108 ecall    0x10c c.j 0x102
 *     0x10e c.jr ra   0x110 c.nop: the handler                   0x112 mret
 */
#define ONE_ROUND                                                                                  \
    "1 0x104 taken 0x102 1\n"                                                                      \
    "1 0x104 not-taken 0x106 2\n"                                                                  \
    "1 0x106 call 0x10e 1\n"                                                                       \
    "1 0x10e ret 0x108 1\n"                                                                        \
    "1 0x108 trap 0x110 0\n"                                                                       \
    "1 0x112 trap-ret 0x10c 2\n"                                                                   \
    "1 0x10c jump 0x102 1\n"

#define HEADER "Time\tCycle\tPC\tInsn\tDecoded instruction\tRegister and memory contents\n"
#define IBEX_AS(pc, bits, text) "            130\t        61\t00000" #pc "\t" #bits "\t" text "\n"
#define IBEX(pc, bits) IBEX_AS(pc, bits, "some\tx9,0\t  x9=0x00000000")
#define STEP(pc, bits, mark)                                                                       \
    IBEX_AS(pc, bits, mark "lw\tx1,12(x2)\t expand_insn: (0xbe42 cm.popret)")
#define DASM(pc, bits) "                 265 0x" #pc " M (0x" #bits ") DASM(" #bits ")\n"
#define SPELT(pc, bits) "265 0x" #pc " (0x" #bits ") li      s0, 1\r\n"
#define TIMED(pc, bits) " 2755000ns      266 M 00000" #pc " 0 " #bits " li      sp, 1   sp  :0001\n"
#define RVFI(pc, bits)                                                                             \
    "core   0: 0x0000000000000" #pc " (0x" #bits ") DASM(" #bits ")\n"                             \
    "3 0x0000000000000" #pc " (0x" #bits ") x 8 0x0000000000000001\n"

/* clang-format off */
#define ROUND(line, ecall)                                                                         \
    line(104, 0000fd7d) line(102, 0000157d) line(104, 0000fd7d) line(106, 00002021)                \
    line(10e, 00008082) ecall line(110, 00000001) line(112, 30200073) line(10c, 0000bfdd)          \
    line(102, 0000157d)

static void ibex_gives_the_same_branches_with_and_without_its_marks(void **state)
{
    assert_imports_as(ONE_ROUND "ibex, 9 instructions", HEADER ROUND(IBEX, IBEX(108, 00000073)));
    assert_imports_as(ONE_ROUND "ibex, 9 instructions", ROUND(IBEX, IBEX_AS(108, 00000073, "-->ecall")));
    assert_imports_as("1 0x104 taken 0x102 1\nibex, 2 instructions, incomplete",
                      "Time Cycle PC Instr\r\n167.000 ns 50 00000104 fd7d c.bnez\r\n\r\n"
                      "169ns 51 00000102 157d c.addi\r\n171ns 52 00000104 fd7d");
}

static void ibex_marks_a_load_that_faults_and_an_interrupt_after_a_return(void **state)
{
    assert_imports_as("1 0x104 trap 0x110 1\nibex, 2 instructions",
                      IBEX(102, 157d) IBEX_AS(104, 00052503, "-->lw") IBEX(110, 0001));
    assert_imports_as("1 0x10e ret 0x108 1\n1 0x108 trap 0x110 0\n1 0x112 trap-ret 0x108 2\n"
                      "ibex, 4 instructions",
                      IBEX(10e, 8082) IBEX_AS(110, 0001, "==>c.nop") IBEX(112, 30200073) IBEX(108, 0001));
}

static void the_steps_of_a_zcmp_instruction_are_one(void **state)
{
    assert_imports_as("1 0x200 ret 0x108 1\nibex, 2 instructions",
                      STEP(200, 00c12083, "") STEP(200, 01010113, "") STEP(200, 00008067, "")
                      IBEX(108, 0001));
    assert_imports_as("1 0x200 trap 0x110 0\nibex, 1 instructions",
                      STEP(200, 00c12083, "") STEP(200, 00812403, "-->") IBEX(110, 0001));
}

/* None says that the core is RV32, so c.jal is known only by where it leads. */
static void each_log_of_cva6_gives_the_same_branches(void **state)
{
    assert_imports_as(ONE_ROUND "cva6, 9 instructions", ROUND(SPELT, SPELT(108, 00000073)));
    assert_imports_as(ONE_ROUND "cva6, 9 instructions",
                      ROUND(DASM, "Exception Cause:    11, DASM(00000000) PC=0000000000000108\n"));
    assert_imports_as(ONE_ROUND "cva6, 9 instructions",
                      ROUND(TIMED, "Exception @   2805000, PC: 00000108, Cause: Breakpoint, \n"
                                   "\t\t\t\ttval: 0000000000000000\n"));
    assert_imports_as(ONE_ROUND "spike, 9 instructions", ROUND(RVFI, RVFI(108, 00000073)));
}

/* Unannounced, the handler would be taken for where the return led. */
static void cva6_announces_a_trap_at_a_branchs_target(void **state)
{
#define TRAPPED "1 0x10e ret 0x108 1\n1 0x108 trap 0x110 0\n"
    assert_imports_as(TRAPPED "cva6, 2 instructions", DASM(10e, 00008082)
                      "Exception Cause: Illegal Instructions, DASM(00000000) PC=0108\n" DASM(110, 00000001));
    assert_imports_as(TRAPPED "spike, 2 instructions", RVFI(10e, 00008082)
                      "BREAKPOINT exception @ 0x0000000000000108 (0x9002)\n" RVFI(110, 00000001));
    assert_imports_as(TRAPPED "spike, 2 instructions", RVFI(10e, 00008082)
                      "exception : 0x0000000000000108\n" RVFI(110, 00000001));
    assert_imports_as(TRAPPED "1 0x110 trap-ret 0x108 1\nspike, 3 instructions", RVFI(10e, 00008082)
                      "core   INTERRUPT 0: 0x0000000000000110 (0x30200073) DASM(30200073)\n"
                      "3 0x0000000000000110 (0x30200073)\n" RVFI(108, 00000001));
}

static void cva6_shows_most_traps_only_by_what_is_missing(void **state)
{
    assert_imports_as("1 0x108 trap 0x110 1\n1 0x112 trap-ret 0x10c 2\ncva6, 4 instructions",
                      DASM(106, 00000001) DASM(110, 00000001) DASM(112, 30200073) DASM(10c, 00000001));
}

static void a_log_that_cannot_be_read_is_refused_for_its_reason(void **state)
{
    assert_import_fails("line 3: expected a time", HEADER IBEX(102, 157d) "130 61 0000010\n");
    assert_import_fails("in their long form", HEADER IBEX_AS(0a8, 40a60633, "c.sub"));
    assert_import_fails("line 2: expected a cycle", DASM(102, 0000157d) "266 0x104 M (0x00\n");
    assert_import_fails("line 2: expected the exception's PC", DASM(102, 0000157d) "Exception Cause: 2\n");
    assert_import_fails("no bits for the instruction at 0x102", DASM(102, 00000000));
    assert_import_fails("commit log of Rocket", "C0: 19 [1] pc=[0000000000010040] W[r10=0][1]\n");
    assert_import_fails("a waveform", "$version x $end\n$timescale 1ps $end\n");
    assert_import_fails("perf's data", "PERFILE2h");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ibex_gives_the_same_branches_with_and_without_its_marks),
        cmocka_unit_test(ibex_marks_a_load_that_faults_and_an_interrupt_after_a_return),
        cmocka_unit_test(the_steps_of_a_zcmp_instruction_are_one),
        cmocka_unit_test(each_log_of_cva6_gives_the_same_branches),
        cmocka_unit_test(cva6_announces_a_trap_at_a_branchs_target),
        cmocka_unit_test(cva6_shows_most_traps_only_by_what_is_missing),
        cmocka_unit_test(a_log_that_cannot_be_read_is_refused_for_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
