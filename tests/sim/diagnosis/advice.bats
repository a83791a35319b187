#!/usr/bin/env bats
# What the rules say, and must not say, of loops and calls that could mislead them.

load ../../support/helpers
load findings

setup_file() {
    gcc -O0 -g -static "$BATS_TEST_DIRNAME/programs/traps.c" -o "$BATS_FILE_TMPDIR/traps"
}

# judge FUNCTION: leaves its facts in t.db.
judge() {
    hotloop record -o t.hlt --start-at main -- "$BATS_FILE_TMPDIR/traps" "$1"
    diagnose --no-detector t.hlt --db t.db
}

# assert_advises RULE TEXT: it fires once, and its advice holds the text.
assert_advises() {
    assert_equal "$(jq --arg rule "$1" '[.findings[] | select(.rule == $rule)] | length' found.json)" 1
    assert_fires "$1" ".advice | contains(\"$2\")"
}

@test "a pattern, a coin toss and long stretches each get their own advice" {
    judge pattern
    assert_advises two-paths "follow a pattern"
    assert_fires two-paths '.values | .predicted_from_1 < 0.51 and .predicted_from_2 > 0.999'
    judge coin
    assert_advises two-paths "poor guide"
    assert_fires two-paths '(.values.foreseen - 0.5 | fabs) < 0.02'
    judge stretches
    assert_advises two-paths "long stretches"
}

@test "five coin tosses make 32 paths, on which speculation does not pay" {
    judge five_coins
    assert_advises many-paths "will not pay"
    assert_fires many-paths '.values.ways == 32'
    assert_silent two-paths
}

@test "an optimised inner loop keeps its rare arm" {
    judge nest
    assert_advises two-paths "common case"
    assert_fires two-paths '.values | .entries == 1600 and .mean_trips == 100 and .first == 0.9'
    assert_silent short-trips many-paths
    assert_equal "$(sqlite3 t.db "SELECT a.depth, b.depth, b.trips FROM loops a JOIN loops b
        ON a.parent = b.head WHERE a.function = 'nest'")" "2|1|1600"
}

@test "a loop that is vectorised or unrolled already is not told to be" {
    judge vectorised
    assert_advises two-paths "whether the compiler has unrolled or vectorised it already"
    assert_fires two-paths '.values.mean_trips <= 1024 / 8'
    judge unrolled
    assert_advises two-paths "unrolling would gain little"
}

@test "three long trips are not short" {
    judge short_and_heavy
    assert_silent short-trips
}

@test "an outer loop is not regular for having one route around its inner loop" {
    judge outer
    assert_equal "$(sqlite3 t.db "SELECT top_one, share > 0.05 FROM loops
        WHERE function = 'outer' AND depth = 1")" "1.0|1"
    assert_silent two-paths
}

@test "a loop's paths include those of its callees" {
    judge two_in_callee
    assert_advises two-paths "a function that it calls"
    assert_fires two-paths '.title == "Two paths cover 100.0% of a hot loop" and
        (.evidence | contains("predict") | not)'
    judge four_in_callee
    assert_equal "$(sqlite3 t.db "SELECT top_one, top_one_with_calls, own_share > 0.5 FROM loops
        WHERE function = 'four_in_callee'")" "1.0|0.25|1"
    assert_silent two-paths many-paths
}

@test "a dispatch loop is as varied as what it calls" {
    judge dispatch
    assert_advises many-paths "functions that it calls"
    assert_fires many-paths '.evidence == "Its 40,000 iterations, with what they call, go 16 " +
        "different ways, and the commonest eight make up 50.0%."'
    assert_silent two-paths recursion
}

# fib(n) makes 2 F(n + 1) - 1 calls, and F(23) is 28,657.
@test "time in recursion is found, with its function and share, and survives a merge" {
    judge recursive
    share=$(hotloop calltree t.hlt --flat --json | jq '.functions[] | select(.label == "fib").share')
    expected=".function == \"fib\" and .share > 0.9 and (.share - $share | fabs) < 1e-6 and
        (.values | [.calls, .recursive_calls, .max_depth]) == [57313, 57312, 22]"
    assert_fires recursion "$expected"
    diagnose --no-detector t.hlt --db t.db
    hotloop merge t.db --db merged.db
    diagnose merged.db
    assert_advises recursion "remember their results"
    assert_fires recursion "$expected"
}

@test "a recursive function whose time is in its loop is judged by that loop" {
    judge reentered
    assert_equal "$(sqlite3 t.db "SELECT calls, max_depth FROM recursions WHERE function = 'reenter'")" "5|5"
    assert_silent recursion
    assert_fires two-paths '.function == "reenter"'
}

@test "facts without the columns that 0.1.0 lacked get a note, and are replaced by new ones" {
    judge pattern
    sqlite3 t.db "SELECT 'ALTER TABLE loops DROP ' || name || ';' FROM pragma_table_info('loops')
        WHERE cid > (SELECT cid FROM pragma_table_info('loops') WHERE name = 'repeat')" >drop.sql
    sqlite3 t.db '.read drop.sql' 'DROP TABLE recursions'
    diagnose t.db
    assert_advises two-paths "Diagnose the trace again"
    assert_notes "their figures may be wrong"
    judge pattern
    diagnose t.db
    assert_advises two-paths "follow a pattern"
    assert_equal "$(jq '.notes | length' found.json)" 0
}
