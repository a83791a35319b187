#!/usr/bin/env bats
# The rules about loops and phases, on a program whose loops have known shapes.

load ../../support/helpers
load ../../support/loops
load findings

SHAPES=$BATS_TEST_DIRNAME/programs/shapes.c

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O0 -g "$SHAPES" -o shapes
    for loops in r v b rv; do
        hotloop record -o "$loops.hlt" -- ./shapes "$loops"
    done
}

diagnose_loops() {
    diagnose --no-detector "$BATS_FILE_TMPDIR/$1.hlt"
}

@test "a loop that goes two ways is covered by two paths, and has no other fault" {
    diagnose_loops r
    assert_fires two-paths ".share > 0.9 and .severity == \"hint\" and .function == \"regular\" and
        .where == \"shapes.c:$(line_of 'the regular loop' "$SHAPES")\" and
        (.values.top_one - 0.75 | fabs) < 0.001 and .title == \"Two paths cover 100.0% of a hot loop\" and
        .link == \"#view=loop&loop=\" + .values.head"
    assert_silent many-paths short-trips phase-change recursion
}

@test "the commonest eight of a loop's 32 ways cover a quarter of it" {
    diagnose_loops v
    assert_fires many-paths ".line == $(line_of 'the varied loop' "$SHAPES") and
        (.evidence | contains(\"32 different ways, and the commonest eight make up 25.0%\")) and
        (.advice | contains(\"regular order\"))"
    assert_silent two-paths
}

@test "a loop of three trips is short" {
    diagnose_loops b
    assert_fires short-trips ".line == $(line_of 'the brief loop' "$SHAPES") and .share > 0.5 and
        .values.mean_trips == 3 and .values.entries == 250000"
}

@test "one loop and then another is a change of phase, and findings come by share" {
    diagnose_loops rv
    assert_fires phase-change '.function == "varied" and .values.function_before == "regular"'
    assert_equal "$(jq '[.findings[].share] | length == 3 and . == (sort | reverse)' found.json)" true
}

@test "a change of phase is placed to a slice, and its window holds only the later loop" {
    { loop 0x1000 3000 && loop 0x2000 7000; } | import_text t.hlt
    diagnose t.hlt --no-detector
    assert_fires phase-change '(.share - 0.3 | fabs) < 0.011 and .values.phases == 2 and
        (.values.start - 30000 | fabs) < 1100'
    read -ra window < <(grep -oe '--skip [0-9]* --count [0-9]*' found.json)
    assert_json '.paths[0].head' 0x2000 profile t.hlt "${window[@]}"
}

@test "a window or a thread is judged by itself, and a note says so" {
    { loop 0x1000 3000 && loop 0x2000 3000 && loop 0x3000 4000 &&
        loop 0x4000 100 | sed 's/^1/2/'; } | import_text t.hlt
    diagnose t.hlt --skip 30k --count 60k --db kept.db
    assert_fires phase-change '(.values.point - 0.5 | fabs) < 0.011 and (.values.start - 60000 | fabs) < 700'
    assert_fires two-paths '(.share - 0.5 | fabs) < 0.001'
    assert_notes "only in the window skip=30000,count=60000"
    diagnose t.hlt --thread 2 --db kept.db --preset tiny
    assert_fires two-paths '.values.head == "0x4000" and .share > 0.95'
    assert_equal "$(sqlite3 kept.db 'SELECT setup, distinct_paths FROM profiles, audits')" "thread=2|1"
    assert_refuses 2 "kept.db: it is judged whole" diagnose t.hlt kept.db --thread 2
    assert_refuses 2 "not in both" diagnose t.hlt --skip 1 --count-branches 1
}

@test "neither loops that take quick turns, nor threads that take slow ones, are phases" {
    for _ in {1..50}; do loop 0x1000 100 && loop 0x2000 100; done | import_text turns.hlt
    { loop 0x1000 5000 && loop 0x2000 5000 | sed 's/^1/2/'; } | import_text threads.hlt
    diagnose turns.hlt threads.hlt --no-detector
    assert_silent phase-change
    assert_notes "Contention among its 2 threads was not judged"
}

@test "an incomplete trace, a lost binary and a trace without loops are each said to be so" {
    cp /bin/sh gone
    run -139 hotloop record -o t.hlt -- ./gone -c 'kill -SEGV $$'
    rm gone
    echo '1 0x10 call 0x100 1' | import_text flat.hlt
    diagnose t.hlt flat.hlt
    assert_equal "$(jq .complete found.json)" false
    assert_notes "The trace is incomplete: the program was killed by SIGSEGV"
    assert_notes "No names or lines for"
    assert_notes "No loop ran"
    assert_contains "$(hotloop diagnose t.hlt)" "Note on t.hlt: The trace is incomplete"
    assert_contains "$(hotloop diagnose t.hlt --csv 2>&1 >/dev/null)" "incomplete"
}
