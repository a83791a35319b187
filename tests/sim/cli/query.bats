#!/usr/bin/env bats
# hotloop query, and the view of means.

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
    hotloop sweep a.hlt b.hlt --vary entries=8,16 --vary seed=1..3 --db r.db
}

setup() {
    copy_study_inputs
    cp "$BATS_FILE_TMPDIR/r.db" .
}

@test "a query prints a table, CSV or JSON, and text stays text" {
    sql="SELECT 1234 AS a, 0.5 AS a, NULL AS n, '=1+1' AS t, max(1, 2)"
    assert_equal "$(hotloop query r.db "$sql")" $'    a    a:2  n  t     max(1, 2)\n1,234  0.500  -  =1+1          2'
    assert_equal "$(hotloop query r.db "$sql" --csv)" $'a,a:2,n,t,"max(1, 2)"\n1234,0.5,,"\'=1+1",2'
    assert_json .rows '[{"a":1234,"a:2":0.5,"n":null,"t":"=1+1","max(1, 2)":2}]' query r.db "$sql; -- end"
    assert_json . '{"columns":["trace"],"rows":[]}' query r.db 'SELECT trace FROM results WHERE 0'
    assert_json '[.rows[][]]' '["Inf","�"]' query r.db "SELECT 1e999, x'ff'"
    assert_equal "$(hotloop query r.db 'SELECT * FROM results' | grep -c '^trace  *[ab].hlt$')" 12
    assert_contains "$(hotloop query r.db 'PRAGMA table_info(means)')" overlap_sd
}

@test "a query can write nothing, anywhere" {
    before=$(cksum ./*.db*)
    for sql in 'DELETE FROM points' 'DROP VIEW means' 'CREATE TEMP TABLE t (a)' 'VACUUM' \
        "VACUUM INTO 'copy.db'" "ATTACH 'new.db' AS n" 'PRAGMA user_version = 5' \
        'PRAGMA journal_mode = WAL' 'BEGIN EXCLUSIVE' 'ANALYZE' \
        "WITH t AS (SELECT 1) UPDATE traces SET name = 'x' RETURNING name"; do
        assert_refuses 2 "a query can only read" query r.db "$sql"
    done
    assert_refuses 2 "one SQL statement at a time" query r.db 'SELECT 1; DELETE FROM points'
    assert_refuses 2 "no such column: overlpa" query r.db 'SELECT "overlpa" FROM results'
    assert_refuses 2 "the query is empty" query r.db ' '
    assert_refuses 1 "none.db: cannot open" query none.db 'SELECT 1'
    assert_equal "$(cksum ./*.db*)" "$before"
}

@test "a write that was cut off is rolled back before reading" {
    # The copies are what kill -9 would leave: a half-written file, and its journal.
    sqlite3 r.db 'PRAGMA cache_size = 1' BEGIN 'DELETE FROM points' \
        'CREATE TABLE big AS SELECT zeroblob(500000)' \
        '.shell cp r.db cut.db && cp r.db-journal cut.db-journal'
    run -1 cmp -s r.db cut.db
    assert_json '.rows[0].n' 12 query cut.db 'SELECT count(*) AS n FROM results'
}

@test "means are over traces, and their spread is over seeds" {
    # The seeds' means over the two traces are 0.2, 0.3 and 0.4.
    sqlite3 r.db "UPDATE points SET overlap = 0.1 * (SELECT seed FROM designs WHERE id = design)
                                             + iif(trace = 1, 0, 0.2)"
    assert_sql r.db 'SELECT entries, traces, seeds, round(overlap, 6), round(overlap_sd, 6) FROM means' \
        '8|2|3|0.3|0.1 16|2|3|0.3|0.1'
    sqlite3 r.db 'UPDATE points SET overlap = NULL WHERE id = 1'
    assert_sql r.db 'SELECT entries, overlap ISNULL, overlap_sd ISNULL FROM means' '8|1|1 16|0|0'
}

@test "a design that was given only some of the traces has no mean" {
    hotloop sweep a.hlt --set entries=32 --db r.db
    assert_sql r.db 'SELECT entries, missing, overlap ISNULL FROM means' '8|0|0 16|0|0 32|1|1'
}
