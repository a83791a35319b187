#!/usr/bin/env bats
# Loops that are named from the table, their scores, and when they cross the threshold.
# tests/sim/cli/decode.bats has those of dumps.

load ../../support/helpers
load ../../support/loops
load ../../sim/cli/programs

# split_loop ARMS: a call of a loop that makes a trip for each letter, after 3 instructions.
#
#     0x100 --N--> 0x10a --> 0x120 --> 0x100    N: 9 instructions, and one path
#           --T--> 0x200 ---^                   T: 10, and two paths, as the jump to 0x120 goes back
split_loop() {
    awk -v arms="$1" 'BEGIN {
        print "1 0x10 call 0xf0 1\n1 0xf4 jump 0x100 2"
        for (i = 1; i <= length(arms); i++) {
            is_split = substr(arms, i, 1) == "T"
            print is_split ? "1 0x108 taken 0x200 3\n1 0x208 jump 0x120 3" : "1 0x108 not-taken 0x10a 3"
            print "1 0x160", i < length(arms) ? "taken 0x100" : "not-taken 0x162", is_split ? 4 : 6
        }
        print "1 0x164 ret 0x15 1"
    }'
}

# repeated TEXT N
repeated() {
    awk -v text="$1" -v n="$2" 'BEGIN { while (n--) printf "%s", text }'
}

# The first engine's heaviest loop.
LOOP='.model.loops[0] | [.head, .trips, .instructions, [.top_iterations[] | [.outcomes, .count]]]'
SCORES='.model | [.loop_recall, .top_two_named]'
CROSSINGS='([.paths[] | select(.count > 1) | [.head, .crossed_at]] | sort) + [.loops[0].crossed_at]'

@test "an iteration that is two paths is named as one, with the id that loops gives it" {
    split_loop "$(repeated TTNT 250)" | import_text t.hlt
    assert_json '[.model.entries[].outcomes] | sort' '["NT","T","T"]' detect t.hlt
    assert_json '.model.loops | map([.head, [.top_iterations[] | [.outcomes, (.share * 100 | round)]]])' \
        '[["0x100",[["TT",75],["NT",25]]]]' detect t.hlt
    ids=$(hotloop loops t.hlt --json | jq -c '[.loops[0].top_iterations[].id]')
    assert_json '[.model.loops[0].top_iterations[].id]' "$ids" detect t.hlt
    assert_json "$SCORES" '[1,1]' detect t.hlt
    hotloop detect t.hlt | grep -E '^100\.0% +9,750 .* TT 75% +NT 25% +yes '
}

@test "with all the code in view the counts are exact, however paths are cut or drained" {
    split_loop "$(repeated TTNT 250)" | import_text t.hlt
    for keys in scope=all scope=all,cut_paths=1,signature_bits=3 scope=all,weight=instructions \
        scope=all,drain_period=2,counter_bits=4; do
        assert_json "$LOOP" '["0x100",1000,9750,[["TT",750],["NT",250]]]' detect t.hlt --set $keys
    done
}

# Each call makes two trips of one loop, and two of the next. The table has only the path through the
# middle two. Nothing is seen to end where that starts, so such a path came from the entry.
@test "the first and the last trip of a call are inferred from the path between them" {
    call='1 0x10 call 0xf0 1\n1 0xf4 jump 0x100 2\n1 0x108 taken 0x100 3\n1 0x108 not-taken 0x10a 3\n'
    call+='1 0x10a jump 0x200 1\n1 0x208 taken 0x200 3\n1 0x208 not-taken 0x20a 3\n1 0x20a ret 0x15 1\n1 0x18 ret 0x1 1\n'
    repeated "$call" 100 | import_text t.hlt
    assert_json '[.model.entries[] | [.head, .estimate]]' '[["0x100",100]]' detect t.hlt
    assert_json '[.model.loops[] | [.head, .trips]] | sort' '[["0x100",200],["0x200",200]]' detect t.hlt
}

@test "folded and short keys are spelled out by the trace" {
    split_loop "$(repeated TTNT 250)" | import_text t.hlt
    for keys in scope=all,signature_bits=16,key_bits=24 scope=all,signature_bits=2; do
        assert_json '[.model.loops[0].top_iterations[].outcomes]' '["TT","NT"]' detect t.hlt --set $keys
    done
}

@test "a warm-up is in neither the true loops nor the named ones" {
    split_loop "$(repeated T 600)$(repeated NNTN 100)" | import_text t.hlt
    assert_json '[.loops[0], .model.loops[0] | [.top_iterations[] | [.outcomes, (.share * 20 | round)]]]' \
        '[[["NT",15],["TT",5]],[["NT",15],["TT",5]]]' detect t.hlt --warmup 6003
}

# The only entry ends up with the second loop, which has 3 of every 4 instructions.
@test "a loop without an entry is missed, and costs its weight" {
    for each in 0x100:1000 0x200:3000; do
        printf '1 0x10 call %s 1\n' "${each%:*}"
        loop "${each%:*}" $((${each#*:} - 1))
    done | import_text t.hlt
    assert_json "($SCORES | map(. * 100 | round)) + [.loops[:2][].model.head]" '[75,75,"0x200",null]' \
        detect t.hlt --set entries=1,ways=1,policy=vote
    hotloop sweep t.hlt --db r.db --set ways=1,policy=vote --vary entries=1,64 >/dev/null
    assert_json '[.rows[] | [.recall, .named]]' '[[75,75],[100,100]]' query r.db \
        'SELECT round(100 * loop_recall) AS recall, round(100 * top_two_named) AS named FROM means ORDER BY entries'
}

# arms_loop A B C: a loop whose three arms run so often, one after the other, each as one path.
arms_loop() {
    awk -v counts="$*" 'BEGIN {
        split(counts, n, " ")
        print "1 0x10 call 0xf0 1\n1 0xf4 jump 0x100 2"
        for (arm = 1; arm <= 3; arm++)
            for (i = 0; i < n[arm]; i++)
                printf "1 0x104 ijump 0x1%d0 2\n1 0x1%d4 jump 0x180 2\n1 0x184 taken 0x100 2\n", arm, arm
    }'
}

# With two entries, the last two arms push out the first.
@test "an iteration that ties with the second will do, and one that nearly does will not" {
    arms_loop 100 300 100 | import_text t.hlt
    assert_json "$SCORES" '[1,1]' detect t.hlt --set entries=2,ways=2,policy=lru
    arms_loop 101 300 100 | import_text t.hlt
    assert_json "$SCORES" '[1,0]' detect t.hlt --set entries=2,ways=2,policy=lru
}

# Trip n ends at instruction 3 + 10n, and its jump is 4 before that. The path from 0x100 is first
# counted in the second trip. The path from 0x120 starts the next trip, as does the one from the
# function's entry, if that is counted.
@test "paths and loops cross the threshold at the instruction that takes them there" {
    split_loop "$(repeated T 100)" | import_text t.hlt
    assert_json "$CROSSINGS" '[["0x100",169],["0x120",163],163]' detect t.hlt --threshold 16
    assert_json "$CROSSINGS" '[["0x100",169],["0x120",163],153]' detect t.hlt --threshold 16 --set scope=all
    assert_json "$CROSSINGS" '[["0x100",119],["0x120",163],73]' detect t.hlt --threshold 64 --set weight=instructions
    assert_json "$CROSSINGS" '[["0x100",null],["0x120",null],null]' detect t.hlt --threshold 128
}

# Neither path reaches 64 before trip 128. Together they do in trip 65, an N, after 32 of each.
@test "a loop crosses by the sum of its entries" {
    split_loop "$(repeated NT 50)" | import_text t.hlt
    assert_json '[.loops[0].crossed_at, (.paths | map(.crossed_at) | unique)]' "[$((3 + 32 * 19 + 9)),[null]]" \
        detect t.hlt --threshold 64
}

@test "what is evicted no longer counts towards the threshold, but what is drained does" {
    split_loop "$(repeated T 100)" | import_text t.hlt
    assert_json "$CROSSINGS" '[["0x100",null],["0x120",null],null]' \
        detect t.hlt --threshold 16 --set entries=1,ways=1,policy=lru
    assert_json "$CROSSINGS" '[["0x100",649],["0x120",643],643]' \
        detect t.hlt --threshold 64 --set drain_period=2,counter_bits=4
}

# Each trip of the outer loop has 1,024 instructions, of which the inner loop has one. The first trip
# is no path, as no back edge leads to it. The path has long since crossed when the inner loop does.
@test "a loop that has a tiny part of a hot path crosses when that part does" {
    awk 'BEGIN {
        for (i = 1; i <= 40; i++) {
            print "1 0xf4 jump 0x100 1"
            if (i == 40) print "1 0x100 taken 0x100 1"
            print "1 0x100 not-taken 0x102 1\n1 0x2000 taken 0xf4 1022"
        }
    }' | import_text t.hlt
    assert_json '[.loops[] | [.head, .crossed_at]]' "[[\"0xf4\",$((2 * 1024))],[\"0x100\",$((17 * 1024))]]" \
        detect t.hlt --threshold 16 --set weight=instructions
}

@test "--paths-only leaves out the loops and the crossings, and nothing else" {
    split_loop "$(repeated TTNT 25)" | import_text t.hlt
    assert_json '[.loops, .model.loops, .model.loop_recall, .model.top_two_named, .paths[0].crossed_at]' \
        '[[],[],null,null,null]' detect t.hlt --paths-only --threshold 1
    rest='del(.loops, .paths[].crossed_at) | .model |= del(.loops, .loop_recall, .top_two_named)'
    assert_json "$rest" "$(hotloop detect t.hlt --json | jq -c "$rest")" detect t.hlt --paths-only
    assert_refuses 2 "power of two" detect t.hlt --threshold 100
}

@test "a compiled loop has its source's shares, with gcc and clang" {
    for compiler in gcc clang; do
        COMPILER=$compiler record_source "$ROOT/tests/models/loops/programs/three.c" -O2 -fno-unroll-loops
        for keys in scope=loops scope=all drain_period=32; do
            assert_json '.loops[] | select(.function == "work").model |
                [.names_top_two, .line, [.top_iterations[].share * 10 | round]]' '[true,10,[6,3]]' \
                detect t.hlt --set $keys
        done
    done
}
