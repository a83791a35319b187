#!/usr/bin/env bats
# hotloop calltree under recursion, tail calls, signals, exceptions and threads.
# Slow suite: about 10 s.

load ../../support/helpers
load programs

ROWS='.nodes[] | "\(.depth) \(.label) \(.calls) \(.exclusive) \(.inclusive)"'

# callers_of FUNCTION: "caller calls inclusive" for each of its rows in t.hlt's first thread.
callers_of() {
    hotloop calltree t.hlt --min-share 0 --thread 1 --json | jq -r --arg name "$1" '
        (.nodes | INDEX(.node)) as $nodes | [.nodes[] | select(.label == $name) |
        "\($nodes[.parent | tostring].label) \(.calls) \(.inclusive)"] | sort | join(", ")'
}

@test "recursion, tail calls and a signal have the counts in the source's comments" {
    record_assembly "$PROGRAMS/calls.s"
    assert_json "$ROWS" "0 [thread 1] 0 0 65
1 start 0 15 65
2 ping 4 12 18
3 pong 3 6 6
2 down 3 13 17
3 leaf 2 4 4
2 faulty 1 2 9
3 handler 1 5 7
4 leaf 1 2 2
2 front 1 2 6
3 back 1 2 4
4 leaf 1 2 2" calltree t.hlt
    assert_json '[.nodes[] | select(.recursive).label]' '["ping","down"]' calltree t.hlt
}

@test "--function sums a function over its callers before --min-share cuts" {
    record_assembly "$PROGRAMS/calls.s"
    assert_json "$ROWS" $'0 [thread 1] 0 0 8\n1 leaf 4 8 8' calltree t.hlt --function leaf --min-share 50%
    assert_json "$ROWS" $'0 [thread 1] 0 0 15\n1 faulty 1 2 9\n2 handler 1 5 7\n1 front 1 2 6\n2 back 1 2 4' \
        calltree t.hlt --function 'f*' --min-share 20%
    assert_json '[.functions[].label]' '["faulty","front"]' calltree t.hlt --function 'f*' --flat
    assert_contains "$(hotloop calltree t.hlt --function leef 2>&1)" "did you mean 'leaf'"
}

@test "--flat sums a function over its callers, and --min-share leaves out small rows" {
    record_assembly "$PROGRAMS/calls.s"
    assert_json '.functions[] | select(.label == "leaf") | [.calls, .inclusive]' '[4,8]' \
        calltree t.hlt --flat
    assert_equal "$(hotloop calltree t.hlt --min-share 20% --csv | cut -d, -f5 | xargs)" \
        "label [thread 1] start ping down"
    assert_contains "$(hotloop calltree t.hlt)" "│ └ pong"
    assert_refuses 2 "not a percentage" calltree t.hlt --min-share 0.05
    assert_refuses 2 "more than 100%" calltree t.hlt --min-share 101%
}

# The fifth branch is the third call of down; the window ends with the call of front.
@test "a window finds the functions that it returns into" {
    record_assembly "$PROGRAMS/calls.s"
    assert_json "$ROWS" "0 [thread 1] 0 0 12
1 down 0 7 11
2 leaf 2 4 4
1 start 0 1 1" calltree t.hlt --skip-branches 5 --count-branches 9
}

@test "after a throw or a longjmp, calls belong to the function where it landed" {
    COMPILER=g++ record_source "$PROGRAMS/unwinding.cpp" -O2
    assert_equal "$(callers_of work)" \
        "catcher 10 20020, guarded 10 20020, jumper 10 20020, main 10 20020"
    assert_json '[.nodes[] | select(.label == "work" and .thread == 2) | .calls, .inclusive]' \
        '[1,2002]' calltree t.hlt --min-share 0
}

# The first switch starts the coroutine, and each of the other eight lets it work once.
@test "a coroutine keeps its callers, under whichever function resumes it" {
    record_source "$PROGRAMS/generator.c" -O2
    assert_equal "$(callers_of work)" "yield 3 $((3 * 2002)), yield 5 $((5 * 2002))"
    assert_equal "$(callers_of yield | sed -E 's/ [0-9]+(,|$)/\1/g')" "produce 4, produce 5"
    assert_equal "$(callers_of produce | sed -E 's/ [0-9]+(,|$)/\1/g')" "early 0, late 0"
    assert_json '[.functions[] | select(.recursive and .module == "program")]' '[]' \
        calltree t.hlt --flat --min-share 0
}

@test "thousands of throws and longjmps make the tree no larger than ten do" {
    COMPILER=g++ record_source "$PROGRAMS/unwinding.cpp" -O2
    hotloop record -o many.hlt -- ./program "$(is_full && echo 10000 || echo 1000)"
    depth='[.nodes[].depth] | max'
    assert_json "$depth" "$(hotloop calltree t.hlt --min-share 0 --json | jq "$depth")" \
        calltree many.hlt --min-share 0
    (($(peak_kb calltree many.hlt) < $(peak_kb calltree t.hlt) + 16000))
}

@test "on a real program, each row adds up and the whole is the trace's" {
    hotloop record -o t.hlt -- lua5.4 -e 'for i = 1, 200 do pcall(error, i) end'
    total=$(hotloop info t.hlt --json | jq .instructions)
    assert_json '[.nodes[0].inclusive, ([.nodes[].exclusive] | add)]' "[$total,$total]" \
        calltree t.hlt --min-share 0
    assert_json '.functions[] | select(.label == "lua_error").calls' 200 \
        calltree t.hlt --flat --min-share 0
}

@test "without the program's file, functions are the targets of calls" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    assert_json "$ROWS" "0 [thread 1] 0 0 64
1 [unknown] 0 46 64
2 0x500 1 11 11
2 0x900 1 7 7" calltree t.hlt
}
