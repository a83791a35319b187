#!/usr/bin/env bats
# SimPoint's vectors and its weighted intervals. In the trace, one loop fills three intervals of
# 10,000 instructions, and two others share a fourth. A table of one entry holds half of that.

load ../../support/helpers
load ../../support/loops

ONE_ENTRY=(--set "entries=1,ways=1")

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    { loop 0x100 2998; loop 0x200 498; loop 0x300 498; } | import_text t.hlt
    export_vectors --interval 10k
    printf '%s\n' '3 0' '1 1' >t.simpoints
    printf '%s\n' '0.75 1' '0.25 0' >t.weights
}

export_vectors() {
    hotloop export t.hlt --format simpoint -o t.bb "$@"
}

vectors() {
    hotloop export t.hlt --format simpoint "$@" | sed 1d | paste -sd '|'
}

@test "a vector has each block's instructions, and a block at a boundary is divided" {
    assert_equal "$(vectors --interval 10k)" \
        "T:1:10000|T:1:10000|T:1:9990 :2:10|T:3:4990 :4:10 :5:4990 :6:10"
    assert_equal "$(vectors --interval 8 --skip 29975 --count 25)" "T:1:8|T:1:7 :2:1|T:2:8"
}

@test "a last interval counts if it is at least half full" {
    assert_equal "$(vectors --interval 16k | tr -cd T)" TTT
    assert_equal "$(vectors --interval 16001 | tr -cd T)" TT
    assert_refuses 2 "only 40,000 instructions" export t.hlt --format simpoint --interval 1M
    assert_refuses 2 "as in --interval 10M" export t.hlt --format simpoint
    assert_refuses 2 "cannot go with --thread" export t.hlt --format simpoint --interval 5 --thread 1
}

@test "a real program's vectors are those that awk makes from its dump" {
    hotloop record -o t.hlt -- true
    hotloop dump t.hlt | awk -v size=7001 '
        function line(  i, text) {
            for (i = 1; i <= blocks; i++) if (i in n) text = text " :" i ":" n[i]
            print "T" substr(text, 2); delete n
        }
        !/^#/ {
            if (!(($2, $5) in id)) id[$2, $5] = ++blocks
            for (i = 0; i < $5; i++) { n[id[$2, $5]]++; if (++clock % size == 0) line() }
        }
        END { if (2 * (clock % size) >= size) line() }' >expected
    hotloop export t.hlt --format simpoint --interval 7001 | sed 1d | cmp - expected
    (($(wc -l <expected) > 10))
}

@test "scores are the means by weight, and the files are joined by cluster" {
    assert_json '[.interval_count, .model.overlap, (.model.intervals[] | [.start, .weight, .overlap])]' \
        '[4,0.875,[10000,0.75,1],[30000,0.25,0.5]]' detect t.simpoints --interval 10k "${ONE_ENTRY[@]}"
    run -0 hotloop detect t.simpoints --interval 10k "${ONE_ENTRY[@]}" --seeds 2
    assert_contains "$output" "SimPoint chose 2 of 4 intervals"
    assert_contains "$output" "Over 2 seeds"
    assert_equal "$(hotloop detect t.simpoints --interval 10k --csv | cut -d , -f 1-4 | paste -sd '|')" \
        "interval,start,end,weight|1,10000,20000,0.75|3,30000,40000,0.25"
}

@test "an interval scores as that window does, after what warm-up there is room for" {
    local scores='[.overlap, .count_error, .latency]' options=("${ONE_ENTRY[@]}" --json)
    hotloop detect t.simpoints --interval 10k --warmup 15k "${options[@]}" |
        jq -c ".model.intervals[] | $scores" >found
    {
        hotloop detect t.hlt --count 20k --warmup 10k "${options[@]}"
        hotloop detect t.hlt --skip 15k --warmup 15k "${options[@]}"
    } | jq -c ".model | $scores" | cmp - found
    export_vectors --interval 10k --skip 10k
    printf '%s\n' '2 0' '0 1' >t.simpoints
    assert_json .model.overlap 0.875 detect t.simpoints --interval 10k --skip 10k "${ONE_ENTRY[@]}"
}

@test "an interval with no path has no part in the means" {
    { loop 0x100 998; echo "1 0x900 jump 0x990 10000"; } | import_text t.hlt
    export_vectors --interval 10k
    printf '%s\n' '0 0' '1 1' >t.simpoints
    assert_json '[.model.overlap, (.model.intervals | length)]' '[1,1]' detect t.simpoints --interval 10k
}

@test "model and RTL agree on each interval" {
    full_only
    assert_json '[.agree, .rtl.overlap]' '[true,1]' detect t.simpoints --interval 10k --engine both
}

@test "files may be as an editor saves them, and weights need not add up to 1" {
    printf '\xef\xbb\xbf3\t0\r\n\r\n1 1' >t.simpoints
    printf '7.5e1 1\r\n25 0' | iconv -t UTF-16 >t.weights
    sed -i 's/$/\r/' t.bb
    gzip t.bb
    assert_json .model.overlap 0.875 detect t.simpoints --interval 10k "${ONE_ENTRY[@]}"
}

# refuses POINTS WEIGHTS PART
refuses() {
    printf %b "$1" >t.simpoints
    printf %b "$2" >t.weights
    assert_refuses 1 "$3" detect t.simpoints --interval 10k
}

@test "files that do not fit are refused, with the reason" {
    assert_refuses 2 "as in --interval 10M" detect t.simpoints
    assert_refuses 2 "as in --interval 10M" sweep t.simpoints --db t.db
    refuses '0.5 0' '1 0' "t.simpoints: line 1: expected an interval"
    refuses '1 0' '\nnan 0' "t.weights: line 2: expected a weight"
    refuses '1 0\n2 1' '1 0' "t.weights lacks cluster 1"
    refuses '1 0\n2 0' '1 0' "cluster 0 comes twice"
    refuses '1 0' '0 0' "all the weights are 0"
    refuses '' '1 0' "no points"
    refuses '4 0' '1 0' "names interval 4, but the trace has only 4 intervals"
    rm t.weights
    assert_refuses 1 "t.weights" detect t.simpoints --interval 10k
}

# Each of these would otherwise score other instructions than SimPoint chose.
@test "another interval, window or trace than export had is refused" {
    local exported="t.bb: it was exported with '--interval 10000, instructions 0 to 40000 of 40000'"
    assert_refuses 1 "$exported, not '--interval 5000," detect t.simpoints --interval 5k
    assert_refuses 1 "$exported" detect t.simpoints --interval 10k --skip 1000
    assert_refuses 1 "$exported" detect t.simpoints --interval 10k --count 36k
    run -1 hotloop sweep t.simpoints --db t.db --interval 5k
    assert_contains "$output" "$exported"
    loop 0x100 4998 | import_text t.hlt
    assert_refuses 1 "$exported" detect t.simpoints --interval 10k
    sed -i 1d t.bb
    assert_refuses 1 "t.bb: it lacks the first line" detect t.simpoints --interval 10k
    rm t.bb
    assert_refuses 1 "t.bb is missing" detect t.simpoints --interval 10k
}

@test "a window that stops at a function has as many intervals as vectors" {
    hotloop record -o t.hlt -- true
    local window=(--interval 1k --stop-at __libc_start_main)
    export_vectors "${window[@]}"
    assert_json .interval_count "$(grep -c ^T t.bb)" detect t.simpoints "${window[@]}"
    assert_refuses 1 "up to branch" detect t.simpoints --interval 1k
}

@test "a sweep stores detect's means and intervals, and runs again when the weights change" {
    means() {
        hotloop sweep t.simpoints --db t.db --interval 10k --set ways=1 --vary entries=1,64 &>/dev/null
        sqlite3 t.db "SELECT overlap FROM means ORDER BY entries" | xargs
    }
    assert_equal "$(means)" "0.875 1.0"
    assert_equal "$(sqlite3 t.db "SELECT trace, start, overlap FROM interval_results WHERE entries = 1" | xargs)" \
        "t.simpoints|10000|1.0 t.simpoints|30000|0.5"
    printf '%s\n' '0.5 1' '0.5 0' >t.weights
    assert_equal "$(means)" "0.75 1.0"
}

@test "a wrapped program's files must be named after its own trace" {
    full_only
    hotloop record -o t.hlt -- sh -c 'seq 20000 >/dev/null; :'
    assert_refuses 1 "so name SimPoint's files" sweep t.simpoints --db t.db --interval 10k --process seq
}
