/* INI files, as hotloop writes them and as people do. */
#include "models/config/file.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/configs.h"

static hl_status read_bytes(hl_config *config, const char *bytes, size_t size, hl_error *err)
{
    *config = config_with("seed=1");
    FILE *stream = fmemopen((void *)bytes, size, "r");
    assert_non_null(stream);
    hl_status status = hl_config_read(config, stream, "a.ini", err);
    fclose(stream);
    return status;
}

static void assert_means(const char *text, const char *assignments)
{
    hl_config config, expected = config_with(assignments);
    hl_error err;
    assert_ok(read_bytes(&config, text, strlen(text), &err));
    assert_memory_equal(&config, &expected, sizeof config);
}

static void assert_refused(const char *text, const char *message)
{
    hl_config config;
    hl_error err;
    assert_int_equal(read_bytes(&config, text, strlen(text), &err), HL_MISUSE);
    assert_string_equal(err.message, message);
}

static const char unusual[] =
    "entries=96,ways=3,policy=space-saving,weight=instructions,closed_only=1,address_bits=33,"
    "signature_bits=9,counter_bits=11,stack_depth=5,return_bits=7,seed=4294967295,ipc=12.345,"
    "queue_depth=6,update_cycles=2";

static void a_saved_file_spells_out_every_key(void **state)
{
    hl_config config = config_with(unusual);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    hl_config_write(&config, stream);
    assert_int_equal(fclose(stream), 0);
    assert_means(text, unusual);
    free(text);
}

static void a_file_saved_by_the_first_release_still_opens(void **state)
{
    hl_config config = config_with("seed=1"), expected = config_with(unusual);
    hl_error err;
    assert_ok(hl_config_load(&config, "tests/models/config/saved-0.1.ini", &err));
    assert_memory_equal(&config, &expected, sizeof config);
}

static void editors_habits_change_nothing(void **state)
{
    static const char *const texts[] = {
        "entries=64\nways=2",
        "[detector]\r\nentries = 64\r\n\r\nways = 2\r\n",
        "[detector]\rentries = 64\rways = 2\r",
        "\xef\xbb\xbf[Detector]\nENTRIES: 64\nWays\t=\t2  \n",
        "\xef\xbb\xbf# mine\n[detector] ; here\n  entries = 64# small\n\tways = 2;few\n",
        "entries\xc2\xa0= 64\xc2\xa0\nways = 2 ; \xc2\xb5\n",
        "entries = \"64\"\nways = '2'\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_means(texts[i], "entries=64,ways=2");
}

static void a_comment_may_be_long_but_a_value_may_not(void **state)
{
    char text[1100];
    snprintf(text, sizeof text, "; %01000d ways=8\nentries=64\n", 0);
    assert_means(text, "entries=64");
    snprintf(text, sizeof text, "\nentries=%01000d\n", 64);
    assert_refused(text, "a.ini:2: the line is longer than 199 bytes");
}

static void errors_give_the_first_bad_line(void **state)
{
    assert_refused("ways=2\r\n\r\nentrys=64\r\nbad\r\n",
                   "a.ini:3: unknown key 'entrys'; did you mean 'entries'?");
    assert_refused("# a\nways 2\nentrys=64\n", "a.ini:2: expected 'key = value' or '[section]'");
    assert_refused("ways=2\nseed=3\nWays=4\n", "a.ini:3: ways is already set on line 1");
    assert_refused("[cache]\nways=2\n", "a.ini:1: keys belong under [detector], not [cache]");
    assert_refused("ways=two\n", "a.ini:1: ways must be a whole number from 0 to 4096, not 'two'");
}

static void utf16_is_refused_rather_than_misread(void **state)
{
    static const char text[] = "\xff\xfew\0a\0y\0s\0=\0002\0";
    hl_config config;
    hl_error err;
    assert_int_equal(read_bytes(&config, text, sizeof text - 1, &err), HL_MISUSE);
    assert_non_null(strstr(err.message, "UTF-8"));
}

static void a_file_past_the_limit_is_refused(void **state)
{
    size_t size = 2 << 20;
    char *text = test_malloc(size);
    memset(text, '\n', size);
    hl_config config;
    hl_error err;
    assert_int_equal(read_bytes(&config, text, size, &err), HL_MISUSE);
    assert_non_null(strstr(err.message, "longer than 1048576 bytes"));
    test_free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_file_spells_out_every_key),
        cmocka_unit_test(a_file_saved_by_the_first_release_still_opens),
        cmocka_unit_test(editors_habits_change_nothing),
        cmocka_unit_test(a_comment_may_be_long_but_a_value_may_not),
        cmocka_unit_test(errors_give_the_first_bad_line),
        cmocka_unit_test(utf16_is_refused_rather_than_misread),
        cmocka_unit_test(a_file_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
