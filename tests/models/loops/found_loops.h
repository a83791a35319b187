/* Finds the loops of a trace, for the tests of this folder. */
#ifndef HL_TESTS_MODELS_LOOPS_FOUND_LOOPS_H
#define HL_TESTS_MODELS_LOOPS_FOUND_LOOPS_H

#include "models/loops/loops.h"
#include "tests/support/traces.h"
#include "tests/support/unit.h"

typedef struct found {
    hl_loops *loops;
    const hl_loop *list;
    size_t count;
} found;

static inline found loops_of(const char *path, const hl_window *window)
{
    hl_error err;
    hl_reader *reader;
    found result;
    assert_ok(hl_reader_open(&reader, path, window, &err));
    assert_ok(hl_loops_create(&result.loops, NULL, HL_LOOP_FIGURES, &err));
    for (; hl_loops_wants_pass(result.loops); hl_reader_rewind(reader)) {
        hl_status status;
        for (hl_batch batch; (status = hl_reader_next(reader, &batch, &err)) == HL_OK;)
            assert_ok(hl_loops_add(result.loops, &batch, &err));
        assert_int_equal(status, HL_END);
        assert_ok(hl_loops_end_pass(result.loops, &err));
    }
    result.list = hl_loops_list(result.loops, &result.count);
    hl_reader_close(reader);
    return result;
}

static inline const hl_loop *loop_at(found all, uint64_t head)
{
    size_t i = 0;
    while (i < all.count && all.list[i].head != head)
        i++;
    assert_true(i < all.count);
    return &all.list[i];
}

#endif
