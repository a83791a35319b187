#!/usr/bin/env bats
# The commands for threads, on a program that makes very many blocks or threads but has few at once.

load ../../support/helpers
load programs

churn() {
    gcc -g -O1 -pthread "$PROGRAMS/churn.c" -o churn
    hotloop threads -q -o "$1" -- ./churn "${@:2}"
}

@test "memory follows the blocks in use, and not the number of allocations" {
    churn few.hle 200000 0
    churn many.hle 1000000 0
    for command in heap diagnose; do
        (($(peak_kb $command many.hle) < $(peak_kb $command few.hle) + 8192))
    done
    assert_equal "$(hotloop heap many.hle --json | jq -c '.heap | [.allocations, .peak_bytes]')" \
        "[1000000,32]"
}

@test "the screen has 32 threads, the heaviest among them, unless all are asked for" {
    churn run.hle 5 99
    for command in waits heap; do
        hotloop $command run.hle >screen
        assert_equal "$(sed '/^and 68 more; --table threads lists all$/q' screen | grep -c 'thread [0-9]')" 32
        grep -q '^and 68 more' screen
        sed '/^and 68 more/q' screen | grep -q -w 'thread 1'
        assert_equal "$(hotloop $command run.hle --table threads | grep -c 'thread [0-9]')" 100
    done
}
