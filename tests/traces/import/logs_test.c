/* Spike's and QEMU's logs and lists of addresses, of one small RV32 program. */
#include <elf.h>

#include "tests/traces/import/imports.h"

static const uint16_t code[] = {
    0x4505,         /* 0x100 c.li a0, 1 */
    0x157d,         /* 0x102 c.addi a0, -1 */
    0xfd7d,         /* 0x104 c.bnez a0, 0x102 */
    0x2021,         /* 0x106 c.jal 0x10e */
    0x0073, 0x0000, /* 0x108 ecall */
    0xbfdd,         /* 0x10c c.j 0x102 */
    0x8082,         /* 0x10e c.jr ra */
    0x0001,         /* 0x110 c.nop: the handler */
    0x0073, 0x3020, /* 0x112 mret */
};

/* An ELF file that claims `missing` more bytes of code than it has. */
static const char *program_lacking(unsigned missing)
{
    struct image {
        Elf32_Ehdr file;
        Elf32_Phdr segment;
        uint16_t code[HL_LENGTH(code)];
    } __attribute__((packed)) image = {
        .file = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                 .e_type = ET_EXEC,
                 .e_machine = EM_RISCV,
                 .e_version = EV_CURRENT,
                 .e_phoff = sizeof(Elf32_Ehdr),
                 .e_phentsize = sizeof(Elf32_Phdr),
                 .e_phnum = 1},
        .segment = {.p_type = PT_LOAD,
                    .p_flags = PF_X,
                    .p_offset = offsetof(struct image, code),
                    .p_vaddr = 0x100,
                    .p_filesz = sizeof code + missing},
    };
    memcpy(image.code, code, sizeof code);
    write_file(scratch_path("program"), &image, sizeof image);
    return scratch_path("program");
}

#define WITH_ELF .elf = program_lacking(0)

/*
 * Two turns of the loop, the call, the ecall and its handler, the jump, and one more instruction.
 */
#define ONE_ROUND                                                                                  \
    "1 0x104 taken 0x102 3\n"                                                                      \
    "1 0x104 not-taken 0x106 2\n"                                                                  \
    "1 0x106 call 0x10e 1\n"                                                                       \
    "1 0x10e ret 0x108 1\n"                                                                        \
    "1 0x108 trap 0x110 0\n"                                                                       \
    "1 0x112 trap-ret 0x10c 2\n"                                                                   \
    "1 0x10c jump 0x102 1\n"

#define SHOWN(pc, bits) "core   0: 0x00000" #pc " (0x" #bits ") some    a0, 1\n"
#define RETIRED(pc, bits) "core   0: 3 0x00000" #pc " (0x" #bits ") x10 0x00000001\n"
#define BOTH(pc, bits) SHOWN(pc, bits) RETIRED(pc, bits)
#define TRAP(name, pc) "core   0: exception " name ", epc 0x00000" #pc "\n"
#define ECALL SHOWN(108, 00000073) TRAP("trap_machine_ecall", 108) "core   0: >>>>  handler\n"
#define BLOCK(pc) "Trace 0: 0x7f00 [00000000/00000" #pc "/00109003/ff000200] main\n"
#define QEMU_TRAP(async, pc)                                                                       \
    "riscv_cpu_do_interrupt: hart:0, async:" #async ", cause:0000000b, epc:0x00000" #pc            \
    ", tval:0x0\n"

/* clang-format off */
#define SPIKE_ROUND(line, ecall)                                                                   \
    line(100, 4505) line(102, 157d) line(104, fd7d) line(102, 157d) line(104, fd7d)                \
    line(106, 2021) "its own output\n" "and more: " line(10e, 8082) ecall                          \
    line(110, 0001) line(112, 30200073) line(10c, bfdd) line(102, 157d)

static void spike_gives_the_same_branches_with_and_without_commits(void **state)
{
    assert_imports_as(ONE_ROUND "spike, 11 instructions", SPIKE_ROUND(SHOWN, ECALL));
    assert_imports_as(ONE_ROUND "spike, 11 instructions", SPIKE_ROUND(BOTH, ECALL), WITH_ELF);
    assert_imports_as(ONE_ROUND "spike, 11 instructions, incomplete",
                      SPIKE_ROUND(SHOWN, ECALL) "core   0: 0x0000");
}

static void spike_commits_alone_show_traps_by_what_is_missing(void **state)
{
    assert_imports_as("1 0x108 trap 0x110 1\n1 0x112 trap-ret 0x10c 2\nspike, 4 instructions",
                      RETIRED(106, 0001) RETIRED(110, 0001) RETIRED(112, 30200073) RETIRED(10c, 0001));
    assert_imports_as("1 0x204 ret 0x300 2\n1 0x300 trap 0x110 0\n1 0x110 trap-ret 0x300 1\n"
                      "spike, 4 instructions",
                      "core   0: 3 0x00000200 (0x30529073) c773_mtvec 0x00000110\n"
                      RETIRED(204, 8082) RETIRED(110, 30200073) RETIRED(300, 0001));
}

static void spike_counts_a_jump_to_itself_after_the_interrupt_that_ends_it(void **state)
{
    const char *expected = "1 0x200 jump 0x200 1\n1 0x200 jump 0x200 1\n1 0x200 jump 0x200 1\n"
                           "1 0x200 trap 0x110 0\nspike, 4 instructions";
    assert_imports_as(expected, SHOWN(200, a001) TRAP("interrupt #7", 200)
                      "core   0: Executed 3 times\n" SHOWN(110, 0001));
    assert_imports_as(expected, BOTH(200, a001) RETIRED(200, a001) RETIRED(200, a001)
                      TRAP("interrupt #7", 200) "core   0: Executed 3 times\n" BOTH(110, 0001));
}

static void spike_keeps_cores_apart_and_finds_zcmp_by_itself(void **state)
{
    assert_imports_as("3 0x500 ret 0x600 1\n1 0x102 ret 0x700 2\nspike, 5 instructions",
                      SHOWN(100, be42) "core   2: 0x00000500 (0x0000be42) cm.popret\n"
                      "core   2: 0x00000600 (0x00000001) c.nop\n" SHOWN(102, 8082) SHOWN(700, 0001));
    assert_imports_as("1 0x100000002 ret 0x4 2\nspike, 3 instructions", /* c.addiw, in old lines */
                      "3 0x0000000100000000 (0x2ffd)\n3 0x0000000100000002 (0x8082)\n"
                      "3 0x0000000000000004 (0x0001)\n");
}

static void a_wrong_spike_log_is_refused_with_its_line(void **state)
{
    assert_import_fails("line 2: the instruction at 0x102 is 0x1, but 0x157d in the ELF file",
                        SHOWN(100, 4505) SHOWN(102, 0001), WITH_ELF);
    assert_import_fails("line 2: expected an address", SHOWN(100, 4505) "core 0: 0x102 (0x15\n");
    assert_import_fails("line 1: hart 1024 is beyond", "core 1024: 0x100 (0x0001)\n");
    assert_import_fails("line 10: the code at 0x180 cannot lead to 0x190",
                        SHOWN(100, 1) SHOWN(110, 1) SHOWN(120, 1) SHOWN(130, 1) SHOWN(140, 1)
                        SHOWN(150, 1) SHOWN(160, 1) SHOWN(170, 1) SHOWN(180, 1) SHOWN(190, 1));
}

/* A loop at 0x100 is interrupted, and the handler at 0x10 returns by the instruction `bits`. */
#define INTERRUPTED(bits) RETIRED(100, 0001) RETIRED(010, 0001) RETIRED(012, bits) RETIRED(102, bffd)
#define FIVE_TIMES(text) text text text text text
#define INTERRUPTION "1 0x102 trap 0x10 1\n1 0x12 trap-ret 0x102 2\n1 0x102 jump 0x100 1\n"

static void retirq_returns_from_a_trap_unless_it_goes_straight_on(void **state)
{
    assert_imports_as(FIVE_TIMES(INTERRUPTION) "spike, 20 instructions", FIVE_TIMES(INTERRUPTED(0400000b)));
    assert_imports_as("spike, 2 instructions", RETIRED(100, 0400000b) RETIRED(104, 0001));
}

static void another_custom_instruction_that_jumps_is_blamed_until_it_is_named(void **state)
{
    assert_import_fails("the custom instruction 0x0000602b at 0x12 jumps", FIVE_TIMES(INTERRUPTED(0000602b)));
    assert_imports_as(FIVE_TIMES(INTERRUPTION) "spike, 20 instructions", FIVE_TIMES(INTERRUPTED(0000602b)),
                      .trap_return = 0x602b);
    hl_error err;
    hl_import_result result;
    assert_ok(try_import((input){INTERRUPTED(0000602b)}, &result, &err));
    assert_int_equal(result.custom_leaps, 1);
    assert_int_equal(result.custom_pc, 0x12);
}

/* The first block runs through the loop's head; the last counts in full. */
static void qemu_blocks_end_where_the_code_says(void **state)
{
    assert_imports_as(ONE_ROUND "qemu, 12 instructions",
                      BLOCK(100) BLOCK(102) BLOCK(106) BLOCK(10e) BLOCK(108) QEMU_TRAP(0, 108)
                      BLOCK(110) BLOCK(10c) BLOCK(102), WITH_ELF);
    assert_imports_as("1 0x104 not-taken 0x106 3\n1 0x106 call 0x10e 1\nqemu, 4 instructions, incomplete",
                      BLOCK(100) BLOCK(104) BLOCK(106) "Trace 0: 0x7f", WITH_ELF);
}

static void qemu_takes_back_what_did_not_complete(void **state)
{
    assert_imports_as("1 0x102 trap 0x110 1\n"
                      "1 0x112 trap-ret 0x102 2\n"
                      "1 0x104 taken 0x102 2\n"
                      "1 0x102 trap 0x110 0\n"
                      "qemu, 7 instructions",
                      BLOCK(100) QEMU_TRAP(0, 102) BLOCK(110)
                      BLOCK(102) "cpu_io_recompile: rewound execution of TB to 00000104\n" BLOCK(104)
                      BLOCK(102) "Stopped execution of TB chain before 0x7f00 [00000102] main\n"
                      QEMU_TRAP(1, 102) BLOCK(110), WITH_ELF);
}
/* clang-format on */

static void addresses_are_read_as_people_save_them(void **state)
{
    assert_imports_as(ONE_ROUND "addresses, 11 instructions",
                      "PC\r\n0x100\r\n102\r\n\r\n\"104\"\r\n102,\r\n00000104 # out\r\n"
                      "ffffffff00000106\n10E\n108\n110\n112\n10c\n102",
                      WITH_ELF);
    assert_imports_as("addresses, 2 instructions, incomplete", "100\n102\n10", WITH_ELF);
    assert_import_fails("line 2: '103' is odd", "100\n103\n", WITH_ELF);
    assert_import_fails("name such a program with --elf", "100\n");
    assert_import_fails("cut short", "100\n", .elf = program_lacking(1));
}

static void a_handlers_return_shows_where_the_interrupted_branch_led(void **state)
{
    assert_imports_as("1 0x104 taken 0x102 1\n"
                      "1 0x102 trap 0x110 0\n"
                      "1 0x112 trap-ret 0x102 2\n"
                      "1 0x104 not-taken 0x106 2\n"
                      "1 0x106 trap 0x110 0\n"
                      "1 0x112 trap-ret 0x106 2\n"
                      "1 0x106 call 0x10e 1\n"
                      "1 0x10e ret 0x108 1\n" /* and two interrupts, back to back */
                      "1 0x108 trap 0x110 0\n"
                      "1 0x112 trap-ret 0x108 2\n"
                      "1 0x108 trap 0x110 0\n"
                      "1 0x112 trap-ret 0x108 2\n"
                      "1 0x10c jump 0x102 2\n" /* after an ecall that went straight on */
                      "addresses, 15 instructions",
                      "104\n110\n112\n102\n104\n110\n112\n106\n10e\n110\n112\n110\n112\n108\n10c\n",
                      WITH_ELF);
}

static void a_handler_that_never_returns_leaves_the_plain_reading(void **state)
{
    assert_imports_as("1 0x104 not-taken 0x106 1\n"
                      "1 0x106 trap 0x10e 0\n"
                      "1 0x10e ret 0x10e 1\n"
                      "addresses, 3 instructions",
                      "104\n10e\n10e\n", WITH_ELF);
}

static void code_outside_the_elf_file_leaves_a_gap(void **state)
{
    assert_imports_as("1 0x10e ret 0x900 1\n# gap\n1 0x10c jump 0x102 1\naddresses, 2 instructions",
                      "1000\n10e\n900\n904\n10c\n", WITH_ELF);
    assert_import_fails("none of its addresses, such as 0x900, is in", "900\n904\n", WITH_ELF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spike_gives_the_same_branches_with_and_without_commits),
        cmocka_unit_test(spike_commits_alone_show_traps_by_what_is_missing),
        cmocka_unit_test(spike_counts_a_jump_to_itself_after_the_interrupt_that_ends_it),
        cmocka_unit_test(spike_keeps_cores_apart_and_finds_zcmp_by_itself),
        cmocka_unit_test(a_wrong_spike_log_is_refused_with_its_line),
        cmocka_unit_test(retirq_returns_from_a_trap_unless_it_goes_straight_on),
        cmocka_unit_test(another_custom_instruction_that_jumps_is_blamed_until_it_is_named),
        cmocka_unit_test(qemu_blocks_end_where_the_code_says),
        cmocka_unit_test(qemu_takes_back_what_did_not_complete),
        cmocka_unit_test(addresses_are_read_as_people_save_them),
        cmocka_unit_test(a_handlers_return_shows_where_the_interrupted_branch_led),
        cmocka_unit_test(a_handler_that_never_returns_leaves_the_plain_reading),
        cmocka_unit_test(code_outside_the_elf_file_leaves_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
