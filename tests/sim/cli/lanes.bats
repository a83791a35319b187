#!/usr/bin/env bats
# Several branches in a cycle, as the commands show it.
# shellcheck disable=SC2016 # jq expands its own variables

load ../../support/helpers
load ../../support/loops

# At ipc=4 the three branches of each of the 101 iterations retire in one cycle.
@test "a branch that finds no lane is dropped, and no path is formed across it" {
    crowded_loop 0x100 100 | import_text t.hlt
    local filter='.model | [.dropped, (.entries | map([.outcomes, .estimate]))]'
    assert_json "$filter" '[202,[]]' detect t.hlt --set ipc=4
    assert_json "$filter" '[101,[]]' detect t.hlt --set ipc=4,retire_width=2
    assert_json "$filter" '[0,[["NNT",100]]]' detect t.hlt --set ipc=4,retire_width=3
    assert_json "$filter" '[0,[["NNT",100]]]' detect t.hlt --preset wide
}

@test "a dump counts the paths that the block would form" {
    crowded_loop 0x100 100 | import_text t.hlt
    hotloop detect t.hlt --set ipc=4,retire_width=2 --dump lossy.dump
    assert_json '[.branches, .formed]' '[304,0]' decode lossy.dump
    hotloop detect t.hlt --set ipc=4,retire_width=3 --dump whole.dump
    assert_json '[.branches, .formed]' '[304,100]' decode whole.dump
}

# The last branch is instruction 64,000. It spends 3 cycles in the buffer, and 1 in the former.
@test "a faster processor takes fewer cycles" {
    loop 0x100 998 64 | import_text t.hlt
    assert_json .model.cycles 8004 detect t.hlt --set retire_width=4,ipc=8
    assert_json '.model.cycles < 1010' true detect t.hlt --set retire_width=4,ipc=64
}

# A branch waits as 7 flags, a target of 24 bits and an outcome of 16. Banks come in 2s or 4s.
@test "the buffer is storage, and only several lanes have one" {
    assert_json .storage_bits 15576 config --set buffer_depth=64
    assert_json .storage_bits $((15576 + 6 * 47)) config --set retire_width=2,buffer_depth=6
    assert_json .storage_bits $((15576 + 8 * 47)) config --set retire_width=3,buffer_depth=6
    hotloop config --keys --set retire_width=2,buffer_depth=6 | grep -F 'buffer 282'
    assert_refuses 2 "retire_width must be 1" config --set retire_width=2,filter_entries=8
}

@test "a sweep over the lanes gives what detect gives" {
    { loop 0x100 50 1 && crowded_loop 0x200 100; } | import_text t.hlt
    hotloop sweep t.hlt --vary ipc=1,4 --vary retire_width=1,2,4 --vary queue_depth=4,64 --db r.db
    sqlite3 -separator ' ' r.db "SELECT printf('ipc=%g,retire_width=%d,queue_depth=%d', ipc,
        retire_width, queue_depth), cycles, dropped, storage_bits FROM results" >points.txt
    assert_equal "$(wc -l <points.txt)" 12
    while read -r keys figures; do
        assert_json '.storage_bits as $bits | .model | "\(.cycles) \(.dropped) \($bits)"' "$figures" \
            detect t.hlt --set "$keys"
    done <points.txt
}

@test "on a real program, wide drops nothing and has the table of one lane, in every engine" {
    full_only
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    hotloop detect t.hlt --preset wide --set ipc=1,retire_width=1 --json | jq .model.entries >one.json
    hotloop detect t.hlt --preset wide --engine both --json >wide.json
    jq -e '.agree and .rtl.dropped == 0 and .model.dropped == 0 and .rtl.cycles == .model.cycles' wide.json
    jq .rtl.entries wide.json | cmp - one.json
}
