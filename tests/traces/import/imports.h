/* Imports bytes and gives back what the trace holds, as text that a test can spell out. */
#ifndef HL_TESTS_TRACES_IMPORT_IMPORTS_H
#define HL_TESTS_TRACES_IMPORT_IMPORTS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/traces.h"
#include "tests/support/unit.h"
#include "traces/format/text.h"
#include "traces/import/import.h"

typedef struct input {
    const char *text; /* or bytes, if `size` is given */
    size_t size;
    const char *format, *elf;
    uint32_t trap_return;
} input;

static inline hl_status try_import(input given, hl_import_result *result, hl_error *err)
{
    const char *elfs[] = {given.elf, NULL};
    hl_import_request request = {scratch_path("input"), scratch_path("out.hlt"), given.format, elfs,
                                 .trap_return = given.trap_return};
    write_file(request.input, given.text, given.size ? given.size : strlen(given.text));
    return hl_import(&request, result, err);
}

/* The text form's lines, then such as "bt9, 12 instructions, incomplete". The caller frees it. */
static inline char *imported(input given)
{
    hl_error err;
    hl_import_result result;
    hl_reader *reader;
    assert_ok(try_import(given, &result, &err));
    assert_ok(hl_reader_open(&reader, scratch_path("out.hlt"), NULL, &err));
    const hl_meta *meta = hl_reader_meta(reader);
    trace_lines lines = lines_of_trace(scratch_path("out.hlt"), NULL);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; i < lines.count; i++) {
        char line[HL_MAX_TEXT_LINE];
        fputs(lines.items[i].after_gap ? "# gap\n" : "", out);
        fwrite(line, 1, hl_text_line(line, lines.items[i].thread, &lines.items[i].branch), out);
    }
    unsigned long long insns = hl_reader_length(reader).insns;
    for (size_t i = 0; i < meta->threads.count; i++)
        insns += meta->threads.items[i].insns;
    assert_int_equal(result.length.insns, insns);
    fprintf(out, "%s, %llu instructions%s", meta->origin.source, insns,
            meta->complete ? "" : ", incomplete");
    fclose(out);
    free(lines.items);
    hl_reader_close(reader);
    return text;
}

/* The arguments after the first fill an `input`. */
#define assert_imports_as(expected, ...)                                                           \
    do {                                                                                           \
        char *got = imported((input){__VA_ARGS__});                                                \
        assert_string_equal(got, expected);                                                        \
        free(got);                                                                                 \
    } while (0)

#define assert_import_fails(part, ...)                                                             \
    do {                                                                                           \
        hl_error err;                                                                              \
        assert_fails(try_import((input){__VA_ARGS__}, &(hl_import_result){0}, &err), part);        \
    } while (0)

#endif
