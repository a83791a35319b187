/* The text form reads alike however it was typed or saved, and never drops a row in silence. */
#include "tests/traces/import/imports.h"

static const char two_branches[] = "1 0x1a0 not-taken 0x1a2 3\n"
                                   "2 0x1b0 call 0x500 1200\n"
                                   "text, 1203 instructions";

static void every_spelling_gives_the_same_branches(void **state)
{
    static const char *const spellings[] = {
        "1 0x1a0 not-taken 0x1a2 3\n2 0x1b0 call 0x500 1200",
        "\xef\xbb\xbf"
        "1 0x1a0 not-taken 0x1a2 3\r\n\r\n2 0x1b0 call 0x500 1200\r\n",
        "1 0x1a0 not-taken 0x1a2 3\r2 0x1b0 call 0x500 1200\r",
        "  1\t0X1A0\tNOT_TAKEN\t0x1A2\t3 # why\n2\t0x01b0\tCall\t\t0x500\t1200#, \"not\"\n",
        "1\xc2\xa0"
        "0x1a0 not-taken 0x1a2 3\n2 0x1b0 call 0x500 1200\n",
        "Thread, PC, Kind, Next, Insns\n1, 0x1a0, not-taken, 0x1a2, "
        "3\n,,,,\n2,0x1b0,call,0x500,1200,\n",
        "\"1\";\"0x1a0\";\"not taken\";\"0x1a2\";\"3\"\n\"# a, b\";;\n2;0x1b0;call;0x500;1200\n",
        "sep=;\nMy "
        "trace;;\ninsns;kind;pc;next;thread\n3;not-taken;0x1a0;0x1a2;1\n1200;call;0x1b0;0x500;2\n",
        ",thread,pc,kind,next,insns\n0,1,0x1a0,not-taken,0x1a2,3.0\n1,2,0x1b0,call,0x500,1200.0\n",
        "note,thread,pc,kind,next,insns\n\"a \"\"b\"\", "
        "#1\",1,0x1a0,not-taken,0x1a2,3\n,2,0x1b0,call,0x500,1200\n",
    };
    for (size_t i = 0; i < HL_LENGTH(spellings); i++)
        assert_imports_as(two_branches, spellings[i]);
}

/* Long enough to refill every buffer, with a surrogate pair at each offset in turn. */
static void utf16_is_read_in_either_byte_order(void **state)
{
    static const uint16_t comment[] = u"# \U0001F525\r\n";
    static const uint16_t rows[] = u"1\t0x1a0\tnot-taken\t0x1a2\t3\r\n2\t0x1b0\tcall\t0x500\t1200";
    HL_ARRAY(uint16_t) text = {0};
    assert_true(hl_array_push(&text, 0xfeff));
    for (size_t i = 0; i < 500000; i++)
        assert_true(hl_array_push(&text, comment[i % 6]));
    assert_true(hl_array_push(&text, '\n'));
    for (const uint16_t *at = rows; *at; at++)
        assert_true(hl_array_push(&text, *at));
    const char *bytes = (const char *)text.items;
    assert_imports_as(two_branches, bytes, 2 * text.count, "text");
    for (size_t i = 0; i < text.count; i++)
        text.items[i] = __builtin_bswap16(text.items[i]);
    assert_imports_as(two_branches, bytes, 2 * text.count, "text");
    assert_import_fails("cut short", bytes, 2 * text.count - 1, "text");
    free(text.items);

    static const uint16_t detected[] = u"\ufeff1 0x10 ret 0x20 1\r\n";
    assert_imports_as("1 0x10 ret 0x20 1\ntext, 1 instructions", (const char *)detected,
                      sizeof detected - 2);
    assert_import_fails("line 1: holds a zero byte", (const char *)(detected + 1), 8, "text");
}

static void the_two_comments_survive_a_spreadsheet(void **state)
{
    const char *expected =
        "1 0x10 ret 0x20 1\n# gap\n1 0x30 ret 0x40 2\ntext, 3 instructions, incomplete";
    assert_imports_as(expected,
                      "# incomplete: why\n1 0x10 ret 0x20 1\n# gap\r\n1 0x30 ret 0x40 2\n");
    assert_imports_as(expected,
                      "\"# incomplete: a, b\",,\n1,0x10,ret,0x20,1\n# gap,,\n1,0x30,ret,0x40,2\n");
    assert_imports_as(expected,
                      "#;incomplete:;why\n1;0x10;ret;0x20;1\n#;gap;;\n1;0x30;ret;0x40;2\n");
    assert_imports_as("1 0x10 ret 0x20 1\n1 0x30 ret 0x40 2\ntext, 3 instructions",
                      "1 0x10 ret 0x20 1 # gap\n# gap in my notes\n1 0x30 ret 0x40 2\n");
}

static void a_wrong_row_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"\n1 0x10 ret 0x20\n", "line 2: 4 fields"},
        {"1,0x10,,0x20,1\n", "line 1: the cell for 'kind' is empty"},
        {"1, 0x10, ret, 0x20\n", "line 1: 4 fields"},
        {"1; 0x10; ret; ; 1\n", "the cell for 'next' is empty"},
        {"1,0x10,ret,0x20,\r\n", "the cell for 'insns' is empty"},
        {"\"\",0x10,ret,0x20,1\n", "the cell for 'thread' is empty"},
        {"pc\tthread\tkind\tnext\tinsns\n0x10\t\tret\t0x20\t1\n", "the cell for 'thread' is empty"},
        {"note,thread,pc,kind,next,insns\n,1,,ret,0x20,1\n", "line 2: the cell for 'pc' is empty"},
        {"0 0x10 ret 0x20 1\n", "line 1: '0' is not a thread"},
        {"l 0x10 ret 0x20 1\nthread pc kind next insns\n", "line 1: 'l' is not a thread"},
        {"1 0x10 ret 0x20 1\n#N/A,0x10,ret,0x20,1\n", "line 2: '#N/A' is not a thread"},
        {"1 16 ret 0x20 1\n", "'16' is not an address"},
        {"1 0x10000000000000000 ret 0x20 1\n", "is not an address"},
        {"1 0x10 tkaen 0x20 1\n", "did you mean 'taken'?"},
        {"1 0x10 ret 0x20 4294967296\n", "below 2^32"},
        {"1;0x10;ret;0x20;1.200\n", "'1.200' is not an instruction count"},
        {"thread pc next insns\n1 0x10 ret 0x20 1\n", "line 1 is neither a branch nor a header"},
        {"Dear reader\n", "line 1 is neither a branch nor a header"},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++)
        assert_import_fails(cases[i][1], cases[i][0], .format = "text");
}

static void what_is_no_trace_is_not_taken_for_one(void **state)
{
    assert_import_fails("it is empty", "");
    assert_import_fails("not a trace in any format", "Dear reader,\nthis is a letter.\n");
    static const char zeros[4096];
    assert_import_fails("not a trace in any format", zeros, sizeof zeros);
    assert_import_fails("holds no instruction in the spike format", "a\n", .format = "spike");
    assert_import_fails("did you mean 'champsim'?", "", .format = "chamsim");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_branches),
        cmocka_unit_test(utf16_is_read_in_either_byte_order),
        cmocka_unit_test(the_two_comments_survive_a_spreadsheet),
        cmocka_unit_test(a_wrong_row_is_refused_with_its_line),
        cmocka_unit_test(what_is_no_trace_is_not_taken_for_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
