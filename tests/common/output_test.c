/* An output replaces what was there only when it is whole. */
#include "common/output.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/unit.h"

static void assert_holds(const char *path, const char *text)
{
    size_t size;
    uint8_t *contents = read_file(path, &size);
    assert_string_equal((char *)contents, text);
    free(contents);
}

static hl_output begin_with_new_text(const char *path)
{
    hl_error err;
    hl_output output;
    assert_ok(hl_output_open(&output, path, &err));
    fputs("new", output.stream);
    fflush(output.stream);
    return output;
}

static void the_old_file_stays_until_the_commit(void **state)
{
    hl_error err;
    const char *path = scratch_path("file");
    write_file(path, "old", 3);
    hl_output output = begin_with_new_text(path);
    hl_output_discard(&output);
    output = begin_with_new_text(path);
    assert_holds(path, "old");
    assert_ok(hl_output_commit(&output, &err));
    assert_holds(path, "new");
}

static void a_link_and_a_mode_survive(void **state)
{
    hl_error err;
    write_file(scratch_path("target"), "old", 3);
    assert_int_equal(chmod(scratch_path("target"), 0600), 0);
    assert_int_equal(symlink("target", scratch_path("link")), 0);
    hl_output output = begin_with_new_text(scratch_path("link"));
    assert_ok(hl_output_commit(&output, &err));
    assert_holds(scratch_path("target"), "new");
    struct stat status;
    assert_int_equal(stat(scratch_path("target"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_write_error_is_reported_by_the_commit(void **state)
{
    hl_error err;
    hl_output output = begin_with_new_text("/dev/full");
    assert_fails(hl_output_commit(&output, &err), "cannot write /dev/full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stays_until_the_commit),
        cmocka_unit_test(a_link_and_a_mode_survive),
        cmocka_unit_test(a_write_error_is_reported_by_the_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
