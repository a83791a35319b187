#!/usr/bin/env bats
# Runs the commands of docs/walkthrough.md. The counts are those that the page works out from loop.c.
# Slow suite: about 20 s.
# shellcheck disable=SC2016 # the dollars are for sed and awk

load ../support/helpers

PAGE=$ROOT/docs/walkthrough.md

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$ROOT"/docs/examples/walkthrough/* .
    sed -n 's/^\$ //p' "$PAGE" >commands.sh
    HL=$BUILD PATH=$(dirname "$HOTLOOP"):$PATH bash -e -o pipefail commands.sh >printed.txt 2>&1 ||
        { cat printed.txt && return 1; }
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# assert_line REGEX: both the commands and the page have such a line.
assert_line() {
    grep -qE "$1" printed.txt || assert_equal "$(<printed.txt)" "$1"
    grep -qE "$1" "$PAGE"
}

# Addresses, ids and instruction counts depend on the compiler.
without_numbers() {
    sed -E 's/\b(0x)?[0-9a-f]{4,}\b|[0-9][0-9,.]*/N/g; s/ +/ /g'
}

@test "the page shows the loop as it is in its file" {
    assert_equal "$(sed -n '/^```c$/,/^```$/{/^```/!p}' "$PAGE")" "$(sed -n 6,15p loop.c)"
}

@test "each line of output on the page is one that the commands print" {
    awk '/^\$ / { shown = 1; next } /^```/ { shown = 0 } shown && $0 != "..."' "$PAGE" >shown.txt
    (($(wc -l <shown.txt) > 40))
    assert_equal "$(without_numbers <shown.txt | grep -vxFf <(without_numbers <printed.txt))" ""
}

@test "the trace has 1,750 branches taken, 251 not taken and 251 jumps, and two paths" {
    assert_json '[.branches, .kinds.taken, .kinds["not-taken"], .kinds.jump]' '[2252,1750,251,251]' info loop.hlt
    assert_line '^2 distinct paths ran 999 times, and hold'
    assert_line '^[0-9a-f]{8} +75\.1% +750 +[0-9,]+ +TT +main +loop\.c:9$'
    assert_line '^[0-9a-f]{8} +24\.9% +249 +[0-9,]+ +NT +main +loop\.c:9$'
}

@test "model and RTL count both paths exactly, and a table of one entry keeps the last three" {
    assert_line '^75\.1% +750 +750 +750 +- +TT '
    assert_line '^24\.9% +249 +249 +249 +- +NT '
    assert_line '^Model and RTL agree'
    assert_line '"signature":"0x7","estimate":750}$'
    assert_line '"signature":"0x5","estimate":249}$'
    assert_line '^\{"outcomes":"TT","estimate":3}$'
}

@test "in the waveform NT misses, and then TT hits with a count of 3, each 6 cycles after its latch" {
    way='u_back.u_table.g_way[0].u_way'
    fst2vcd loop.fst | awk -f "$ROOT/tests/sim/hardware/wave/sample.awk" -v signals="branch_valid_i \
        u_notes.branch $way.adds_i $way.u_held_hit.value_o $way.u_held_count.value_o" >cycles.txt
    updates=$(awk '$2 { last[$3] = $1 } $4 { print $1 - last[10 + 2 * n++], $5, $6 }' cycles.txt | paste -sd ,)
    assert_equal "$updates" "6 0 0,6 1 3"
}

@test "the dump holds the same counts, and decodes to the source's lines" {
    assert_line '^@hl branches 0x8cc '
    assert_line '^@hl paths 0x3e7 '
    assert_line '^@hl entry \w+ \w+ 0x5 0x0 0xf9 '
    assert_line '^@hl entry \w+ \w+ 0x7 0x0 0x2ee '
    assert_line '^The block saw 2,252 branches and 999 paths, and dropped none'
    assert_line '^[0-9a-f]{8} +75\.1% +750 +750 +TT '
    assert_line '^[0-9a-f]{8} +24\.9% +249 +249 +NT '
    assert_line ' loop\.c:12 +common\+\+;$'
}
