#!/usr/bin/env bats
# What holds for every format: compression, pipes, damage, memory, and the way back from dump.
# Slow suite: about 10 s.

load ../../support/helpers

rows() {
    awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) printf "1 0x%x taken 0x100 %d\n", 512 + i % 997, i % 89 + 1 }'
}

@test "each compression is undone, from a file or a pipe, in one piece or two" {
    rows 30000 >plain
    for packer in cat gzip bzip2 xz zstd; do
        { head -c 100001 plain | $packer && tail -c +100002 plain | $packer; } >"it's packed"
        hotloop import "it's packed" -o file.hlt
        $packer <plain | hotloop import - -o pipe.hlt
        hotloop dump file.hlt | tail -n +2 | cmp - plain
        cmp file.hlt pipe.hlt
    done
}

@test "compressed input that is cut anywhere is an error, and the old file stays" {
    echo old >kept.hlt
    for packer in gzip bzip2 xz zstd; do
        rows 3000 | $packer >one
        cat one one >two
        size=$(wc -c <one)
        for length in 20 $((size / 2)) $((size - 8)) $((size - 1)) $((size + 1)) $((size + 9)) $((2 * size - 1)); do
            head -c $length two >short
            assert_refuses 1 "cut short" import short -o kept.hlt
        done
    done
    assert_equal "$(cat kept.hlt)" old
}

@test "a changed byte that only a checksum shows is an error" {
    # These bytes do not compress, so a change to one of them leaves the framing sound.
    { printf '#' && rows 9000 | xz | tr -d '\0\r\n' && echo && rows 1; } >plain
    for packer in gzip xz zstd; do
        $packer <plain | hotloop import - -o whole.hlt
        $packer <plain | perl -0777 -pe 'substr($_, length() / 2, 1) ^= "\x80"' >changed
        assert_refuses 1 "damaged" import changed -o out.hlt
    done
}

@test "a second gzip member with a damaged header is not taken for the end" {
    rows 10 | gzip >one
    { cat one && printf X && tail -c +2 one; } >two
    assert_refuses 1 "damaged" import two -o out.hlt
}

@test "dump and import keep gaps, threads and the reason why a trace is incomplete" {
    for reason in "the program was killed by SIGSEGV" "the recording was interrupted" \
        "the imported input was incomplete"; do
        printf '%s\n' "# thread pc kind next insns" "# incomplete: $reason" "1 0x10 not-taken 0x0 1" \
            "# gap" "7 0xffffffffffffffff trap 0x20 0" "1 0x30 trap-ret 0x40 4294967295" >text
        hotloop import text -o again.hlt
        hotloop dump again.hlt | cmp - text
        assert_json '[.complete, .gaps]' '[false,1]' info again.hlt
    done
}

@test "the dump of a recording, and of half of one, comes back as it was" {
    rows 2000 >data
    hotloop record -o whole.hlt -- gzip -k data
    hotloop dump whole.hlt | tee text | hotloop import - -o again.hlt
    hotloop dump again.hlt | cmp - text
    head -c -20 whole.hlt >short.hlt
    hotloop dump short.hlt | hotloop import - -o again.hlt
    assert_json .complete false info again.hlt
}

@test "memory does not grow with the input" {
    for count in 2 8; do
        yes "1 0x120 taken 0x100 3" | head -n ${count}000000 |
            /usr/bin/time -f %M -o kilobytes.$count "$HOTLOOP" import - -o long.hlt
    done
    assert_json .branches 8000000 info long.hlt
    (($(<kilobytes.8) < $(<kilobytes.2) + 6000)) # a byte per extra branch
}

@test "a mistake on the command line gets one line, and destroys nothing" {
    rows 3 | tee copy >text
    assert_refuses 1 "already a hotloop trace" import "$ROOT/tests/traces/format/stored/nest-1.hlt" -o n.hlt
    assert_refuses 2 "writing text would destroy text" import text -o text
    assert_refuses 1 "missing: cannot open" import missing -o out.hlt
    assert_refuses 1 "a folder, not a file" import . -o out.hlt
    assert_refuses 1 "standard input: it is empty" import - -o out.hlt </dev/null
    assert_refuses 1 "hotloop: cannot write no/out.hlt" import text -o no/out.hlt
    assert_refuses 1 "missing: cannot open" import text --elf missing -o out.hlt
    assert_refuses 2 "name the trace to write" import text
    cmp text copy
    [[ ! -e out.hlt ]]
}

@test "Spike's harts count from 1000 on too, and after the program's own text" {
    printf '%s: 3 0x80000000 (0x00000013)\n%s: 3 0x80000004 (0xffdff06f)\n%s: 3 0x80000000 (0x00000013)\n' \
        'core 999'{,,} core1000{,,} 'the score is 7core   2'{,,} >log
    hotloop import log -o t.hlt
    assert_equal "$(hotloop dump t.hlt | awk '$3 == "jump" { print $1 }' | sort -n | xargs)" "3 1000 1001"
    echo 'core1024: 3 0x80000000 (0x00000013)' >>log
    assert_refuses 1 "hart 1024 is beyond the limit" import log -o t.hlt
}

# bt9 INSTRUCTIONS BRANCHES: a header with these counts, and then 30 instructions in 4 steps.
bt9() {
    printf '%s\n' BT9_SPA_TRACE_FORMAT "total_instruction_count: $1" "branch_instruction_count: $2" \
        BT9_NODES 'NODE 0 0 - 0 0' 'NODE 1 0x1040 - 0x0 4 class: JMP+DIR+CND' 'NODE 2 0 - 0 0' \
        BT9_EDGES 'EDGE 0 0 1 N 0 - 9' 'EDGE 1 1 1 T 0x101c - 9' 'EDGE 2 1 2 N 0x101c - 0' \
        BT9_EDGE_SEQUENCE 0 1 1 2 EOF
}

@test "a BT9 file that holds more than its header counts is imported whole, with a warning" {
    run -0 hotloop import - -o t.hlt < <(bt9 30 4)
    assert_equal "$output" "hotloop: wrote t.hlt: 3 branches in 30 instructions, from bt9"
    run -0 hotloop import - -o t.hlt < <(bt9 20 4)
    assert_contains "$output" "more than the 20 instructions that its header counts"
    run -0 hotloop import - -o t.hlt < <(bt9 30 2)
    assert_contains "$output" "more than the 2 branches that its header counts"
    assert_json '[.branches, .instructions]' '[3,30]' info t.hlt
}
