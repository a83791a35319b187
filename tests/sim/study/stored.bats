#!/usr/bin/env bats
# The study file as a stored format.

load ../../support/helpers
load studies

@test "a study file of 0.1 makes the same grid" {
    cp "$BATS_TEST_DIRNAME/saved-0.1.ini" .
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    hotloop sweep --study saved-0.1.ini --db r.db
    assert_sql r.db 'SELECT variant, count(*), max(entries) FROM results GROUP BY 1' \
        "LRU, fully associative|3|32 ours|$((3 * 2 * 2))|32"
    assert_sql r.db 'SELECT DISTINCT status, skip, count, top_k, warmup, interval, stack_depth FROM results' \
        'done|2|1000|4|10|40|8'
}
