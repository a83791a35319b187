/* The cache's scratch folders. */
#include "sim/engine/rtl_cache.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/unit.h"

/* Opens a scratch folder in a process that then ends without closing it. */
static void abandon_scratch(const char *cache, char scratch[PATH_MAX])
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        hl_error err;
        _exit(hl_cache_make_scratch(cache, scratch, &err) != HL_OK ||
              write(ends[1], scratch, PATH_MAX) != PATH_MAX);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(read(ends[0], scratch, PATH_MAX), PATH_MAX);
    close(ends[0]);
}

static void a_scratch_folder_goes_only_once_its_owner_has(void **state)
{
    hl_error err;
    const char *cache = scratch_path("cache");
    const char *foreign = scratch_path("cache/scratch-another node-2147483647-abcdef");
    char live[PATH_MAX], dead[PATH_MAX] = "", draft[PATH_MAX], next[PATH_MAX];
    assert_int_equal(mkdir(cache, 0777), 0);
    assert_int_equal(mkdir(foreign, 0777), 0);
    assert_ok(hl_cache_make_scratch(cache, live, &err));
    abandon_scratch(cache, dead);
    assert_ok(hl_path_join(draft, dead, "draft", &err));
    write_file(draft, "x", 1);

    assert_ok(hl_cache_make_scratch(cache, next, &err));
    assert_int_equal(access(dead, F_OK), -1);
    assert_int_equal(access(live, F_OK), 0);
    assert_int_equal(access(foreign, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scratch_folder_goes_only_once_its_owner_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
