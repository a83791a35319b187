#!/usr/bin/env bats
# hotloop loops on programs whose trip counts are known.
# Slow suite: about 10 s.

load ../../support/helpers
load programs

HISTOGRAM='[.loops[].histogram[] | "\(.from)-\(.to)x\(.entries)"] | join(" ")'

# Between them, these test at the top, jump to a test at the bottom, and guard a do loop.
@test "trip counts are the source's, whichever shape the compiler gives a loop" {
    mapfile -t chosen < <(builds "gcc -O0" "gcc -O2" "clang -O0" -- "gcc -O1" "clang -O1")
    for build in "${chosen[@]}"; do
        echo "$build"
        COMPILER=${build% *} record_source "$PROGRAMS/trips.c" "${build#* }"
        assert_json "$HISTOGRAM" "1-1x20 2-2x20 3-3x20 4-4x20 5-5x20" \
            loops t.hlt --function counted --thread 1
        assert_json "$HISTOGRAM" 700-700x1 loops t.hlt --function counted --thread 2
        assert_json '.loops[] | [.entries, .trips, .iterations]' '[1,100,100]' \
            loops t.hlt --function at_least_once
        assert_json '[.loops[] | [.entries, .min_trips, .max_trips, .trips]] | sort' \
            '[[1,10,10,10],[10,3,12,75]]' loops t.hlt --function triangle
    done
}

# One iteration in four differs: H(1/4) is 0.811 bits, and two steps in four are a change.
@test "a known pattern has its shares, entropy and repeats, with its rare block in or out of line" {
    for level in -O0 -O2; do
        record_source "$PROGRAMS/trips.c" "$level"
        assert_json '[.loops[] | .distinct_iterations, (.top_one, .top_two, .entropy, .repeat | . * 100 | round)]' \
            '[2,75,100,81,50]' loops t.hlt --function every_fourth
    done
}

# Each of the outer loop's 10 trips has 6 instructions of its own, and 5 have the nop too. Each also
# has 10 in the inner loop and 10 in the callee, of which 8 are in that one's loop.
@test "instructions are split between a loop, its inner loop and its callee" {
    record_assembly "$RECORDER_PROGRAMS/nest.s"
    assert_json '[.loops[] | [.function, .entries, .trips, .iterations, .instructions, .inclusive]]' \
        '[["inner",10,50,50,100,100],["again",10,40,40,80,80],["outer",1,10,10,65,265]]' loops t.hlt
}

@test "CSV has a row for each loop, or for each bucket" {
    record_assembly "$RECORDER_PROGRAMS/nest.s"
    assert_equal "$(hotloop loops t.hlt --csv | cut -d, -f2,6,7 | xargs)" \
        "instructions,entries,trips 100,10,50 80,10,40 65,1,10"
    assert_equal "$(hotloop loops t.hlt --csv --histograms --top 2 | cut -d, -f2-5 | xargs)" \
        "from,to,entries,function 5,5,10,inner 4,4,10,again"
    assert_contains "$(hotloop loops t.hlt --histograms)" "inner at nest.s:11"
}

@test "after 10,000 escapes from a loop nest, memory is bounded and the next loop is exact" {
    g++ -O1 -g "$RECORDER_PROGRAMS/escapes.cpp" -o escapes
    for how in longjmp throw swapcontext; do
        hotloop record -o few.hlt -- ./escapes "$how" 100
        hotloop record -o many.hlt -- ./escapes "$how" 10000
        assert_json '.loops[] | [.entries, .trips, .iterations]' '[1,1236,1236]' \
            loops many.hlt --function afterwards
        (($(peak_kb loops many.hlt) < $(peak_kb loops few.hlt) + 16000))
    done
}

# Sixteen random tests give 65,536 routes, which is more than are kept.
@test "past the cap, figures are marked as estimates and memory grows no further" {
    for trips in 30000 150000; do
        awk -v trips="$trips" 'BEGIN {
            srand(1)
            for (i = 0; i < trips; i++) {
                for (pc = 256; pc < 256 + 17 * 8; pc += 8)
                    if (pc == 320) print "1 0x140 call 0x500 1\n1 0x500 ret 0x145 1"
                    else if (rand() < 0.5) printf "1 0x%x taken 0x%x 1\n", pc, pc + 8
                    else printf "1 0x%x not-taken 0x%x 1\n", pc, pc + 4
                print "1 0x200 taken 0x100 1"
            }
        }' | import_text "$trips.hlt"
    done
    assert_json '.loops[] | [.trips, .estimated, .predicted_estimated_from, .entropy > 14]' \
        '[30000,true,1,true]' loops 30000.hlt
    assert_contains "$(hotloop loops 30000.hlt)" "~0.0%"
    short=$(($(peak_kb loops 30000.hlt) - $(peak_kb info 30000.hlt)))
    (($(peak_kb loops 150000.hlt) - $(peak_kb info 150000.hlt) < short + 4000))
}

@test "an empty trace has no loops" {
    import_text empty.hlt <<<'# thread pc kind next insns'
    assert_json '[.loops, .coverage, .complete]' '[[],0,true]' loops empty.hlt
}
