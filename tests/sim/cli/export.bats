#!/usr/bin/env bats
# hotloop export, read by the real callgrind_annotate and compared with Callgrind's own counts.

load ../../support/helpers
load programs

# costs FILE PATTERN [OPTIONS...]: "function cost" for the functions that match, sorted.
costs() {
    local file=$1 pattern=$2
    shift 2
    callgrind_annotate --threshold=100 --auto=no --show-percs=no "$@" "$file" 2>warnings.txt |
        sed -nE "s/,//g; s/^ *([0-9]+) +(.*:)?($pattern)( \[.*)?$/\3 \1/p" | sort -u | xargs
    [[ ! -s warnings.txt ]] || cat warnings.txt
}

@test "callgrind_annotate gives the counts in the source's comments" {
    record_assembly "$PROGRAMS/calls.s"
    hotloop export t.hlt --format callgrind -o out
    assert_equal "$(costs out 'PROGRAM TOTALS|down|leaf|front|faulty|start')" \
        "PROGRAM TOTALS 65 down 13 faulty 2 front 2 leaf 8 start 15"
    assert_equal "$(costs out 'down|leaf|front|faulty|start' --inclusive=yes)" \
        "down 17 faulty 9 front 6 leaf 8 start 65"
    assert_contains "$(callgrind_annotate --auto=yes --show-percs=no out | tr -s ' ')" "2 jmp back"
}

@test "functions cost what Callgrind itself counts, and the total is the trace's" {
    record_source "$PROGRAMS/trips.c" -O2
    hotloop export t.hlt --format callgrind >ours
    valgrind -q --tool=callgrind --separate-recs=1 --callgrind-out-file=theirs ./program
    functions='counted|at_least_once|every_fourth|triangle|worker'
    assert_equal "$(costs theirs "$functions" | wc -w)" 10
    assert_equal "$(costs ours "$functions")" "$(costs theirs "$functions")"
    assert_equal "$(costs ours worker --inclusive=yes)" "$(costs theirs worker --inclusive=yes)"
    assert_equal "$(costs ours 'PROGRAM TOTALS')" \
        "PROGRAM TOTALS $(hotloop info t.hlt --json | jq .instructions)"
    assert_equal "$(awk '/^calls=/ { getline; next } /^[0-9]/ { n += $2 } END { print n }' ours)" \
        "$(hotloop info t.hlt --json | jq .instructions)"
}

# The loader and the program both have a _start, and the one calls the other.
@test "no inclusive cost exceeds the total, with namesakes, recursion and exceptions" {
    COMPILER=g++ record_source "$PROGRAMS/unwinding.cpp" -O2
    hotloop export t.hlt --format callgrind -o out
    assert_equal "$(callgrind_annotate --inclusive=yes --auto=no --show-percs=no out |
        tr -d , | awk '/^ *[0-9]+  / { print $1 }' | sort -n | tail -1)" \
        "$(hotloop info t.hlt --json | jq .instructions)"
}

@test "an incomplete trace says so" {
    run -139 hotloop record -o t.hlt -- sh -c 'kill -SEGV $$'
    hotloop export t.hlt --format callgrind -o out
    assert_contains "$(callgrind_annotate --auto=no out)" "Incomplete trace"
}

@test "a refused export loses no file" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    echo old >out
    assert_refuses 2 "say which format" export t.hlt -o out
    assert_refuses 2 "unknown format 'gprof'; choose from: callgrind, perfetto, otf2, simpoint" export t.hlt --format gprof
    assert_refuses 2 "would destroy t.hlt" export t.hlt --format callgrind -o ./t.hlt
    assert_refuses 1 "past the end" export t.hlt --format callgrind -o out --skip 1G
    assert_equal "$(cat out)" old
}
