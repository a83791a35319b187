/* Damaged files, and files from a later version. */
#include "traces/format/contents.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"

typedef struct outcome {
    uint64_t branches;
    bool failed, incomplete;
    hl_error err;
} outcome;

static outcome read_all(const char *path, hl_window window)
{
    outcome result = {0};
    hl_reader *reader;
    hl_status status = hl_reader_open(&reader, path, &window, &result.err);
    for (hl_batch batch;
         status == HL_OK && (status = hl_reader_next(reader, &batch, &result.err)) == HL_OK;)
        for (size_t i = 0; i < batch.length; i++)
            result.branches += batch.runs[batch.order[i]].count;
    result.failed = status != HL_END;
    result.incomplete = reader && hl_reader_flaw(reader);
    hl_reader_close(reader);
    return result;
}

static outcome read_bytes(const uint8_t *bytes, size_t size, hl_window window)
{
    write_file(scratch_path("damaged.hlt"), bytes, size);
    return read_all(scratch_path("damaged.hlt"), window);
}

static uint8_t *random_trace(size_t branches, size_t *size)
{
    trace_lines lines = random_lines(1, branches, 2);
    uint8_t *bytes = read_file(trace_of_lines(&lines), size);
    free(lines.items);
    return bytes;
}

static void every_truncation_is_an_error_or_incomplete(void **state)
{
    size_t size;
    uint8_t *bytes = random_trace(300, &size);
    for (size_t kept = 1; kept < size; kept++) {
        outcome result = read_bytes(bytes, kept, (hl_window){0});
        assert_true(result.failed ? strstr(result.err.message, ": byte ") != NULL
                                  : result.incomplete);
    }
    free(bytes);
}

static void every_flipped_bit_is_an_error_that_says_where(void **state)
{
    size_t size;
    uint8_t *bytes = random_trace(300, &size);
    for (size_t bit = 0; bit < 8 * size; bit += test_rounds(7, 1)) {
        bytes[bit / 8] ^= 1 << bit % 8;
        outcome result = read_bytes(bytes, size, (hl_window){0});
        assert_true(result.failed);
        assert_non_null(strstr(result.err.message, "damaged.hlt: byte "));
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    free(bytes);
}

static void what_lies_before_damage_can_be_read(void **state)
{
    size_t size;
    uint8_t *bytes = random_trace(300000, &size);
    outcome cut_short = read_bytes(bytes, size - 1000, (hl_window){0});
    assert_true(!cut_short.failed && cut_short.incomplete);
    assert_in_range(cut_short.branches, 100000, 299999);

    bytes[size - 1000] ^= 1;
    outcome flipped = read_bytes(bytes, size, (hl_window){0});
    const char *advice = strstr(flipped.err.message, "--count ");
    assert_true(flipped.failed && advice);
    outcome before = read_bytes(bytes, size, (hl_window){.count = strtoull(advice + 8, NULL, 10)});
    assert_false(before.failed);
    assert_int_equal(before.branches, cut_short.branches);
    free(bytes);
}

static void seeking_reads_no_chunk_before_the_window(void **state)
{
    size_t size;
    uint8_t *bytes = random_trace(300000, &size);
    bytes[1000] ^= 1;
    assert_true(read_bytes(bytes, size, (hl_window){0}).failed);
    outcome result = read_bytes(bytes, size, (hl_window){.skip = 290000, .by_branch = true});
    assert_false(result.failed);
    assert_int_equal(result.branches, 10000);
    free(bytes);
}

static void two_traces_end_to_end_are_refused(void **state)
{
    size_t size;
    uint8_t *bytes = random_trace(300, &size);
    uint8_t *twice = malloc(2 * size);
    memcpy(mempcpy(twice, bytes, size), bytes, size);
    assert_non_null(strstr(read_bytes(twice, 2 * size, (hl_window){0}).err.message, "stray bytes"));
    free(twice);
    free(bytes);
}

/* The worked example of docs/trace-format.md: 1 0x120 taken 0x100 3, twice; then not-taken. */
static const uint8_t example[] = {2, 0xa0, 2, 0x30, 0, 0x31, 0x3f, 4, 2, 1,
                                  0, 1,    2, 1,    2, 3,    0,    0, 1};

static void put_chunk(hl_chunk_sink *sink, const char *type, hl_position length, const void *data,
                      size_t size)
{
    hl_error err;
    hl_bytes bytes = {0};
    hl_bytes_put(&bytes, data, size);
    assert_ok(hl_chunk_write(sink, type, length, &bytes, 1, &err));
    hl_bytes_free(&bytes);
}

/*
 * A file with sound checksums around any contents, and with fields and records yet to be invented.
 */
static const char *forge(const char *extra_type, const uint8_t *segment, size_t size)
{
    static const uint8_t origin[] = {1, 6, 0, 1, 't', 0, 0, 99, 77, 3, 1, 2, 3};
    static const uint8_t ending[] = {4, 4, 1, 200, 1, 0};
    hl_chunk_sink sink = {.stream = fopen(scratch_path("forged.hlt"), "w")};
    put_chunk(&sink, "META", (hl_position){0}, origin, sizeof origin);
    put_chunk(&sink, extra_type, (hl_position){0}, "anything", 8);
    put_chunk(&sink, "BRAN", (hl_position){3, 9}, segment, size);
    put_chunk(&sink, "META", (hl_position){0}, ending, sizeof ending);
    fclose(sink.stream);
    hl_chunk_sink_free(&sink);
    return scratch_path("forged.hlt");
}

static void the_documented_example_reads_and_unknown_extras_are_skipped(void **state)
{
    const char *path = forge("sync", example, sizeof example);
    assert_false(read_all(path, (hl_window){0}).incomplete);
    trace_lines lines = lines_of_trace(path, NULL);
    assert_int_equal(lines.count, 3);
    assert_true(hl_branch_equal(&lines.items[1].branch, &(hl_branch){0x120, 0x100, 3, HL_TAKEN}));
    assert_true(
        hl_branch_equal(&lines.items[2].branch, &(hl_branch){0x120, 0x122, 3, HL_NOT_TAKEN}));
    free(lines.items);
}

static void an_unknown_chunk_that_matters_is_refused(void **state)
{
    outcome result = read_all(forge("NEWS", example, sizeof example), (hl_window){0});
    assert_non_null(strstr(result.err.message, "a later hotloop"));
}

static void nonsense_behind_a_sound_checksum_never_miscounts(void **state)
{
    uint64_t seed = 9;
    size_t refused = 0;
    for (unsigned round = 0; round < test_rounds(1000, 20000); round++) {
        uint8_t bytes[sizeof example];
        memcpy(bytes, example, sizeof bytes);
        for (unsigned i = 0; i <= round % 3; i++)
            bytes[random_below(&seed, sizeof bytes)] = random_below(&seed, round % 2 ? 256 : 5);
        outcome result =
            read_all(forge("sync", bytes, sizeof bytes - round % 11 / 10), (hl_window){0});
        assert_true(result.failed || result.branches == 3);
        refused += result.failed;
    }
    assert_true(refused > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_an_error_or_incomplete),
        cmocka_unit_test(every_flipped_bit_is_an_error_that_says_where),
        cmocka_unit_test(what_lies_before_damage_can_be_read),
        cmocka_unit_test(seeking_reads_no_chunk_before_the_window),
        cmocka_unit_test(two_traces_end_to_end_are_refused),
        cmocka_unit_test(the_documented_example_reads_and_unknown_extras_are_skipped),
        cmocka_unit_test(an_unknown_chunk_that_matters_is_refused),
        cmocka_unit_test(nonsense_behind_a_sound_checksum_never_miscounts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
