#!/usr/bin/env bats
# Loops around exceptions, longjmp and coroutines, in the exact profile, the model and the RTL.
# A loop of N trips that is tested at its bottom has N - 1 back edges, and N - 2 paths between them.
# Slow suite: about 10 s.

load ../../support/helpers
load programs

# record_case SOURCE [ARGS...]: without moving any block, so that the loop has its one back edge.
record_case() {
    g++ -g -O2 -fno-reorder-blocks -fno-reorder-blocks-and-partition -Wl,-z,now "$PROGRAMS/$1" -o program
    hotloop record -o t.hlt -- ./program "${@:2}"
}

# paths_in FUNCTION KEY: the sum of KEY over the closed paths of that function, in out.json.
paths_in() {
    jq "[.paths[] | select(.closed and (.function // \"\" | startswith(\"$1\"))).$2] | add" out.json
}

# assert_found FUNCTION PATHS. The table has room for all paths; the stack is the default one.
assert_found() {
    hotloop profile t.hlt --top 0 --json >out.json
    assert_equal "$(paths_in "$1" count)" "$2"
    hotloop detect t.hlt --engine both --set entries=4096,ways=8 --top 0 --json >out.json
    jq -e .agree out.json
    assert_equal "$(paths_in "$1" model) $(paths_in "$1" rtl)" "$2 $2"
}

@test "a loop whose callee catches has the paths that it has without exceptions" {
    record_case caught.cpp
    assert_found outer 198
    record_case caught.cpp throw
    assert_found outer 198
}

@test "both loops of two coroutines are found" {
    record_case coroutines.c
    assert_found producer 998
    assert_found consumer 998
}

# Nothing returns into the 20 trips that were interrupted.
@test "a loop that itself catches loses only the paths that were interrupted" {
    record_case own_catch.cpp
    assert_found outer 178
}

@test "so does a loop into which a longjmp lands" {
    record_case own_setjmp.c
    assert_found outer 178
}
