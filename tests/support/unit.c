/* See unit.h. */
#include "tests/support/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"

void check_ok(hl_status status, const hl_error *err, const char *file, int line)
{
    if (status == HL_OK)
        return;
    print_error("failed: %s\n", status == HL_END ? "(it ended)" : err->message);
    _fail(file, line);
}

void check_fails(hl_status status, const hl_error *err, const char *part, const char *file,
                 int line)
{
    bool failed = status == HL_FAILED || status == HL_MISUSE;
    if (failed && strstr(err->message, part))
        return;
    print_error("expected a failure with '%s', got: %s\n", part, failed ? err->message : "none");
    _fail(file, line);
}

static char *folder;
static HL_ARRAY(char *) paths;

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        const char *base = getenv("TMPDIR");
        folder = hl_text_format("%s/hotloop-test-XXXXXX", base ? base : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
    }
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i] + strlen(folder) + 1, name) == 0)
            return paths.items[i];
    char *path = hl_text_format("%s/%s", folder, name);
    assert_true(hl_array_push(&paths, path));
    return path;
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

uint8_t *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    rewind(file);
    uint8_t *data = calloc(*size + 1, 1);
    assert_int_equal(fread(data, 1, *size, file), *size);
    fclose(file);
    return data;
}

/* SplitMix64. */
uint64_t random_below(uint64_t *seed, uint64_t bound)
{
    uint64_t z = *seed += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    z ^= z >> 31;
    return bound ? z % bound : z;
}

unsigned test_rounds(unsigned quick, unsigned full)
{
    return getenv("HOTLOOP_TEST_FULL") ? full : quick;
}

void full_only(void)
{
    if (!test_rounds(0, 1))
        skip();
}
