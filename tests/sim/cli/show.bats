#!/usr/bin/env bats
# hotloop show: the listing, what it withholds, and the graph as the real Graphviz reads it.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load programs

# record_sieve [FLAGS...]: sets $common and $rare to the ids of the loop's two paths.
record_sieve() {
    cp "$PROGRAMS/sieve.c" .
    record_source sieve.c "$@"
    read -r common rare < <(hotloop profile t.hlt --function sieve --json | jq -r '[.paths[].id] | join(" ")')
}

# assert_withheld REASON [OPTIONS...]: the lines keep their numbers but have no text.
assert_withheld() {
    local reason=$1
    shift
    run --separate-stderr -0 hotloop show t.hlt "$common" --json "$@"
    assert_equal "$(jq -c '[([.rows[].text] | unique), .rows[-1].line]' <<<"$output")" '[[null],21]'
    assert_contains "$stderr" "$reason"
}

assert_shown() {
    assert_json '.rows[-1].text' '    } while (++i < n);' show t.hlt "$common" "$@"
}

# graph_of ARGS...: the edges that Graphviz reads, as "tail head label".
graph_of() {
    hotloop show "$@" --dot | dot -Tjson0 | jq -r '(.objects | map(.label[:5])) as $names |
        [.edges[] | "\($names[.tail]) \($names[.head]) \(.label | gsub("^ +| +$"; ""))"] | sort[]'
}

@test "each branch is marked, under the calls that it was inlined at" {
    rows='.rows[] | select(.kind != "jump") | "\(.depth) \(.label) \(.line) \(.kind)"'
    mapfile -t chosen < <(builds "gcc -gsplit-dwarf" "clang -g" -- "gcc -g" "gcc -gdwarf-4" "clang -gsplit-dwarf")
    for build in "${chosen[@]}"; do
        echo "$build"
        COMPILER=${build% *} record_sieve -O0 "${build#* }"
        assert_json "[$rows] | map(select(test(\" (6|7|12|20|21) \"))) | .[-5:][]" "0 sieve 20 null
1 note 12 null
2 note_rare 6 not-taken
2 note_rare 7 null
0 sieve 21 taken" show t.hlt "$rare"
        assert_json '[.rows[] | select(.line == 6 or .line == 7) | select(.kind or .line == 7) |
            .kind, .text, (.bias * 100 | round)]' '["taken","    if (i % 4 == 0)",75]' show t.hlt "$common"
    done
    run -0 hotloop show t.hlt "${rare:0:8}"
    assert_contains "$output" "It ran 249 times"
    assert_contains "$(tr -s ' ' <<<"$output" | sed -E 's/% [0-9.]+%/% MISSED/')" "not taken 24.9% MISSED └ note_rare sieve.c:6 if (i % 4 == 0)"
}

@test "without source, a path is its addresses" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    id=$(hotloop profile t.hlt --json | jq -r '.paths[] | select(.latch == "0x138" and .outcomes == "NT").id')
    assert_equal "$(hotloop show t.hlt "$id" --csv | cut -d, -f1-3 | xargs)" \
        "address,kind,next 0x100,, 0x108,not-taken,0x10a 0x138,taken,0x130"
    assert_contains "$(hotloop show t.hlt "$id")" "ends at another head"
}

@test "a rebuilt binary gives no lines, until a copy of the old one is named" {
    record_sieve -O0
    cp program "old one"
    gcc -g -O2 sieve.c -o program
    run --separate-stderr -0 hotloop show t.hlt "$common" --json
    assert_equal "$(jq -c '[.rows[] | .line, .text] | unique' <<<"$output")" '[null]'
    assert_contains "$stderr" "changed since it was recorded"
    assert_shown --binary "old one"
    assert_refuses 1 "program: this build was not recorded" show t.hlt "$common" --binary program
    assert_refuses 1 "none: No such file" show t.hlt "$common" --binary none
}

@test "source that is newer than the binary is withheld, whatever date it claims" {
    record_sieve -O0
    assert_shown
    mkdir kept
    cp sieve.c kept/
    sed -i 's/++i < n/++i <= n/' sieve.c
    assert_withheld "newer than the binary"
    touch -d 2001-01-01 sieve.c
    assert_withheld "newer than the binary"
    assert_equal "$(hotloop show t.hlt "$common" --dot 2>/dev/null | grep -c while)" 0
    assert_shown --source-dir kept
    rm sieve.c
    assert_withheld "not found"
}

@test "source whose lines have moved is withheld, even if the binary is newer" {
    record_sieve -O0
    sed -i '1i /* One more line. */' sieve.c
    touch program
    assert_withheld "has changed"
    assert_withheld "has changed" --source-dir .
}

@test "clang's checksum decides, whatever the dates" {
    for compression in none zlib; do
        COMPILER=clang record_sieve -O0 -gz=$compression
        touch sieve.c
        assert_shown
        sed -i 's/++i < n/++i > n/' sieve.c
        touch program
        assert_withheld "has changed"
    done
}

@test "the graph of an outer loop holds its inner loop, but not the other way round" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    outer=$(hotloop profile t.hlt --json | jq -r '.paths[] | select(.outcomes == "TT").id')
    assert_equal "$(graph_of t.hlt "$outer")" "0x100 0x10a N 1
0x100 0x150 T 2
0x10a 0x130 1
0x130 0x130 T 3
0x130 0x13a N 1
0x13a 0x150 1
0x150 0x100 T 3"
    assert_equal "$(graph_of t.hlt 24de3f9c)" "0x130 0x130 T 2"
}

# Each trip goes from 0x100 through 0x400, 0x200, 0x500 and 0x300, and so is three paths.
@test "a path's loop is drawn whole, wherever its blocks lie" {
    awk 'BEGIN { for (i = 0; i < 300; i++) { print "1 0x110 taken 0x400 1\n1 0x410 jump 0x200 1\n1 0x210 jump 0x500 1\n1 0x510 jump 0x300 1"
        print "1 0x310 not-taken 0x312 1\n1 0x320 jump 0x100 1" } }' | import_text t.hlt
    id=$(hotloop profile t.hlt --json | jq -r '.paths[] | select(.head == "0x200").id')
    assert_contains "$(graph_of t.hlt "$id")" "0x312 0x100 jump 300"
    assert_contains "$(graph_of t.hlt "$id")" "0x400 0x200 jump 299"
}

@test "the call that a whole loop is inlined at is named once, in the title" {
    record_source "$PROGRAMS/versions.c" -O0
    id=$(hotloop profile t.hlt --function main --json | jq -r '.paths[0].id')
    run -0 hotloop show t.hlt "$id" --dot
    assert_contains "$output" "main, in code inlined at versions.c:$(grep -n 'helper(6002)' "$PROGRAMS/versions.c" | cut -d: -f1)"
    assert_contains "$output" "sink = 6;"
    [[ $output != *helper* ]]
}

@test "a path that lies in no loop is drawn alone" {
    import_text t.hlt <<<$'1 0x220 jump 0x200 1\n1 0x210 jump 0x100 1\n1 0x110 jump 0x100 1'
    id=$(hotloop profile t.hlt --json | jq -r '.paths[] | select(.head == "0x200").id')
    assert_equal "$(graph_of t.hlt "$id")" "0x200 0x100 jump 1"
}

@test "source text and file names stay text in the picture" {
    cp "$PROGRAMS/sieve.c" 'a "b\N <c>.c'
    record_source 'a "b\N <c>.c' -O0
    id=$(hotloop profile t.hlt --function sieve --json | jq -r '.paths[0].id')
    hotloop show t.hlt "$id" --dot | dot -Tjson >drawn.json 2>warnings.txt
    assert_contains "$(jq -r '.objects[]._ldraw_[].text // empty' drawn.json)" \
        'a "b\N <c>.c:19  sink = (int)sizeof("a \"b\" \\N <c> &amp;");'
    assert_equal "$(cat warnings.txt)" ""
}

@test "a large loop is cut down to what can be drawn" {
    hotloop record -o t.hlt -- perl "$ROOT/traces/workloads/words.pl" "$PROGRAMS/trips.c" >/dev/null
    for id in $(hotloop profile t.hlt --top 2 --json | jq -r '.paths[].id'); do
        hotloop show t.hlt "$id" --dot | dot -Tjson0 | jq -e '.objects | length | . >= 2 and . <= 61'
    done
    awk 'BEGIN { for (i = 0; i <= 100; i++) printf "1 0x100 ijump %#x 1\n1 %#x jump 0x100 1\n", 512 + 16 * i, 520 + 16 * i }' |
        import_text wide.hlt
    id=$(hotloop profile wide.hlt --json | jq -r '.paths[0].id')
    assert_contains "$(hotloop show wide.hlt "$id" --dot)" "100 paths, run 100 times; 59.0% of that is in the 59 drawn"
}

@test "a very long path is listed in part, and not drawn" {
    awk 'BEGIN { for (turn = 0; turn < 2; turn++) { for (i = 1; i <= 20000; i++) printf "1 %#x not-taken 0 1\n", 2 * i
        print "1 0x10000 jump 0x2 1" } }' | import_text t.hlt
    id=$(hotloop profile t.hlt --json | jq -r '.paths[0].id')
    assert_json '[.branches, ([.rows[] | select(.kind)] | length)]' '[20001,10000]' show t.hlt "$id"
    assert_refuses 1 "at most 500 can be drawn" show t.hlt "$id" --dot
}

@test "an incomplete trace is marked in every form" {
    run -139 hotloop record -o t.hlt -- sh -c 'kill -SEGV $$'
    id=$(hotloop profile t.hlt --json | jq -r '.paths[0].id')
    assert_json .complete false show t.hlt "$id"
    assert_contains "$(hotloop show t.hlt "$id" 2>/dev/null)" incomplete
    assert_contains "$(hotloop show t.hlt "$id" --dot 2>/dev/null)" incomplete
}

@test "a bad id or a bad mix of options gets one line" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    assert_refuses 2 "'1' is not a path's id" show t.hlt 1
    assert_refuses 2 "'main' is not a path's id" show t.hlt main
    assert_refuses 1 "no path's id starts with 00ab" show t.hlt 00AB
    assert_refuses 1 "no path's id starts with 24de3f9c" show t.hlt 24de3f9c --count-branches 3
    assert_refuses 2 "choose one of --dot" show t.hlt 24de --dot --json
    assert_refuses 1 "t.hlt is not a folder" show t.hlt 24de --source-dir t.hlt
    awk 'BEGIN { for (i = 2000; i; i--) printf "1 %#x jump %#x 1\n", 16 * i + 16, 16 * i }' | import_text many.hlt
    shared=$(hotloop profile many.hlt --top 0 --json | jq -r '.paths[].id[:4]' | sort | uniq -d | head -1)
    assert_refuses 1 "give more of the id" show many.hlt "$shared"
}
