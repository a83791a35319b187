/* The formats that name each branch's kind: BT9, CBP 2025, ChampSim and pcseq. */
#include "tests/traces/import/imports.h"

#define BT9_GRAPH                                                                                  \
    "BT9_SPA_TRACE_FORMAT\n"                                                                       \
    "total_instruction_count: 30 # a comment\n"                                                    \
    "branch_instruction_count: 9\n"                                                                \
    "BT9_NODES\n"                                                                                  \
    "#NODE id virtual_address physical_address opcode size\n"                                      \
    "NODE 0 0 - 0 0\n"                                                                             \
    "NODE 1 0x110 - 0x1 4 class: JMP+DIR+CND behavior: DYN+DIR # mnemonic: \"bne\"\n"              \
    "NODE 2 0x118 0x9118 0x2 2 class: CALL+IND+UCD\n"                                              \
    "NODE 3 0x500 - 0x3 4 class: RET+IND+CND\n"                                                    \
    "NODE 4 0x11a - 0x4 4 class: CALL+DIR+UCD\n"                                                   \
    "NODE 5 0x11e - 0x5 4 class: JMP+IND+UCD\n"                                                    \
    "BT9_EDGES\n"                                                                                  \
    "EDGE 0 0 1 N 0 - 2 \ttraverse_cnt: 1\n"                                                       \
    "EDGE 1 1 1 T 0x100 - 4\n"                                                                     \
    "EDGE 2 1 2 N 0x100 - 1\n"                                                                     \
    "EDGE 3 2 3 T 0x500 0x9500 0\n"                                                                \
    "EDGE 4 3 3 N 0 - 0\n"                                                                         \
    "EDGE 5 3 4 T 0x11a - 0\n"                                                                     \
    "EDGE 6 4 5 T 0x11e - 0\n"                                                                     \
    "EDGE 7 5 1 T 0x108 - 2\n"                                                                     \
    "BT9_EDGE_SEQUENCE\n"

static void a_bt9_edge_counts_the_instructions_after_its_branch(void **state)
{
    assert_imports_as("1 0x110 taken 0x100 3\n"
                      "1 0x110 taken 0x100 5\n"
                      "1 0x110 not-taken 0x114 5\n"
                      "1 0x118 icall 0x500 2\n"
                      "1 0x500 not-taken 0x504 1\n"
                      "1 0x500 ret 0x11a 1\n"
                      "1 0x11a jump 0x11e 1\n"
                      "1 0x11e ijump 0x108 1\n"
                      "bt9, 30 instructions",
                      BT9_GRAPH "0\n1\n1\n2\n3\n4\n5\n6\n7\nEOF # the end\n");
}

static void a_short_or_wrong_bt9_file_never_looks_whole(void **state)
{
    assert_imports_as("1 0x110 taken 0x100 3\nbt9, 7 instructions, incomplete",
                      BT9_GRAPH "0\n1\nEOF\n");
    assert_import_fails("line 23: cut short", BT9_GRAPH "0\n1\n");
    assert_import_fails("line 23: there is no edge 8", BT9_GRAPH "0\n8\nEOF\n");
    assert_import_fails("line 24: more follows", BT9_GRAPH "0\nEOF\n1\n");
    assert_import_fails("line 4: there is no node 0",
                        "BT9_SPA_TRACE_FORMAT\nBT9_NODES\nBT9_EDGES\nEDGE 0 0 0 N 0 - 0\n");
    assert_import_fails("line 3: the id is 99999999999 where 0",
                        "BT9_SPA_TRACE_FORMAT\nBT9_NODES\nNODE 99999999999 0 - 0 0\n");
    assert_import_fails("line 3: expected a class",
                        "BT9_SPA_TRACE_FORMAT\nBT9_NODES\nNODE 0 4 - 0 4 class: JMP+DIR\n");
}

#define WORD(high, low) low, high, 0, 0, 0, 0, 0, 0
#define VALUE 9, 9, 9, 9, 9, 9, 9, 9

/* clang-format off */
static const char cbp2025[] = {
    WORD(1, 0x00), 1, VALUE, 16, 1,      1, 3,   2, 3, 40, VALUE, VALUE, VALUE, /* load, 48 bytes */
    WORD(1, 0x04), 2, VALUE, 8, 0, 0,    2, 3, 4,   0,                          /* store, 24 */
    WORD(1, 0x08), 0,                    0,   2, 64, 65, VALUE, VALUE,          /* flags, zero, 29 */
    WORD(1, 0x0c), 3, 0,                 1, 64,   0,
    WORD(1, 0x10), 3, 1, WORD(1, 0x20),  0, 0,
    WORD(1, 0x20), 9, 1, WORD(5, 0x00),  0,   1, 30, VALUE,
    WORD(5, 0x00), 11, 1, WORD(1, 0x24), 1, 30,   0,
    WORD(1, 0x24), 3, 1, WORD(1, 0x28),  0, 0,
    WORD(1, 0x28), 10, 1, WORD(6, 0x00), 0, 0,
    WORD(6, 0x00), 4, 1, WORD(6, 0x10),  0, 0,
    WORD(6, 0x10), 5, 1, WORD(7, 0x00),  0, 0,
    WORD(7, 0x00), 7,                    0, 0,
};
/* clang-format on */

static void cbp2025_records_of_every_shape_stay_in_step(void **state)
{
    assert_imports_as("1 0x10c not-taken 0x110 4\n"
                      "1 0x110 taken 0x120 1\n"
                      "1 0x120 call 0x500 1\n"
                      "1 0x500 ret 0x124 1\n"
                      "1 0x124 not-taken 0x128 1\n"
                      "1 0x128 icall 0x600 1\n"
                      "1 0x600 jump 0x610 1\n"
                      "1 0x610 ijump 0x700 1\n"
                      "cbp2025, 12 instructions",
                      cbp2025, sizeof cbp2025);
}

static void a_cut_or_wrong_cbp2025_record_is_refused_with_its_byte(void **state)
{
    for (size_t size = 49; size < 48 + 24; size++)
        assert_import_fails("byte 48: cut short", cbp2025, size);
    char wrong[sizeof cbp2025];
    memcpy(wrong, cbp2025, sizeof wrong);
    wrong[48 + 24 + 8] = 12;
    assert_import_fails("byte 72: not a CBP 2025 record", wrong, sizeof wrong, "cbp2025");
}

enum {
    SP = 6,
    FLAGS = 25,
    IP = 26
};

static const struct {
    uint16_t pc;
    uint8_t taken, writes[2], reads[4];
} champsim[] = {
    {0x100, 0, {3, FLAGS}, {3, 4}},
    {0x103, 0, {IP}, {IP, FLAGS}},
    {0x105, 1, {IP}, {IP, 7}},
    {0x110, 1, {SP, IP}, {SP, IP}},
    {0x500, 0, {SP}, {SP, 5}}, /* a push */
    {0x501, 1, {IP, SP}, {SP}},
    {0x115, 0, {IP}, {0}}, /* a jump is taken whatever its flag says */
    {0x120, 1, {IP}, {3}},
    {0x130, 1, {IP, SP}, {IP, SP, 3}},
    {0x600, 1, {IP, SP}, {IP, SP}}, /* a call to the next instruction */
    {0x605, 1, {IP}, {FLAGS}},      /* "other" */
    {0x700, 0, {IP}, {IP, FLAGS}},
};

#define CHAMPSIM_BRANCHES                                                                          \
    "1 0x103 not-taken 0x105 2\n"                                                                  \
    "1 0x105 taken 0x110 1\n"                                                                      \
    "1 0x110 call 0x500 1\n"                                                                       \
    "1 0x501 ret 0x115 2\n"                                                                        \
    "1 0x115 jump 0x120 1\n"                                                                       \
    "1 0x120 ijump 0x130 1\n"                                                                      \
    "1 0x130 icall 0x600 1\n"                                                                      \
    "1 0x600 jump 0x605 1\n"                                                                       \
    "1 0x605 ijump 0x700 1\n"                                                                      \
    "1 0x700 not-taken 0x0 1\n"

static void lay_out_champsim(char *bytes, size_t record_size, size_t outputs)
{
    memset(bytes, 0, HL_LENGTH(champsim) * record_size);
    for (size_t i = 0; i < HL_LENGTH(champsim); i++, bytes += record_size) {
        memcpy(bytes, &champsim[i].pc, 2);
        memcpy(bytes + 9, &champsim[i].taken, 1);
        memcpy(bytes + 10 + outputs - 2, champsim[i].writes, 2);
        memcpy(bytes + 10 + outputs, champsim[i].reads, 4);
    }
}

static void champsim_kinds_follow_from_the_registers(void **state)
{
    char bytes[12 * 96];
    lay_out_champsim(bytes, 96, 4);
    assert_imports_as(CHAMPSIM_BRANCHES "cloudsuite, 12 instructions", bytes, 12 * 96);
    lay_out_champsim(bytes, 64, 2);
    assert_imports_as(CHAMPSIM_BRANCHES "champsim, 12 instructions", bytes, 12 * 64);
    assert_imports_as("1 0x103 not-taken 0x105 2\nchampsim, 3 instructions", bytes, 3 * 64);
    assert_import_fails("byte 192: cut short", bytes, 3 * 64 + 63);
    assert_import_fails("byte 0: not a ChampSim record", BT9_GRAPH, .format = "champsim");
}

static void pcseq_targets_come_from_the_next_line(void **state)
{
    assert_imports_as("1 0x102 not-taken 0x106 2\n"
                      "1 0x106 taken 0x1a0 1\n"
                      "1 0x1a0 call 0x500 1\n"
                      "1 0x500 ret 0x1a2 1\n"
                      "1 0x1a2 jump 0x100 1\n"
                      "# gap\n"
                      "1 0x800 not-taken 0x802 2\n"
                      "pcseq, 8 instructions",
                      "0x100,L2\n0x102,BN4\n0x106,B2\n0x1A0,C2\n0x500,R2\n0x1A2,J4\n"
                      "0x100,L2\n0x800,BN2\n");
    assert_import_fails("line 2: expected an address", "0x100,L2\n0x102,BN");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bt9_edge_counts_the_instructions_after_its_branch),
        cmocka_unit_test(a_short_or_wrong_bt9_file_never_looks_whole),
        cmocka_unit_test(cbp2025_records_of_every_shape_stay_in_step),
        cmocka_unit_test(a_cut_or_wrong_cbp2025_record_is_refused_with_its_byte),
        cmocka_unit_test(champsim_kinds_follow_from_the_registers),
        cmocka_unit_test(pcseq_targets_come_from_the_next_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
