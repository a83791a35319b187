#!/usr/bin/env bats
# hotloop detect: its output, the RTL's build cache, and faults planted in the RTL.
# Slow suite: about 50 s.

load ../../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # A loop at 0x100 goes one way 3 times, in 6 instructions, and the other way once, in 9.
    import_text loop.hlt <<'TRACE'
1 0x160 taken 0x100 1
1 0x108 taken 0x150 2
1 0x160 taken 0x100 4
1 0x108 not-taken 0x10a 2
1 0x160 taken 0x100 7
1 0x108 taken 0x150 2
1 0x160 taken 0x100 4
1 0x108 taken 0x150 2
1 0x160 taken 0x100 4
TRACE
}

# One path of one instruction, over and over: after branch n, its count is n.
tight_loop() {
    awk 'BEGIN { for (i = 0; i < 3000; i++) print "1 0x100 taken 0x100 1" }' | import_text tight.hlt
}

# plant FILE OLD NEW: makes ./hotloop a copy whose RTL has this fault.
plant() {
    mkdir -p lib/hotloop
    cp "$HOTLOOP" .
    cp -r "$BUILD"/lib/hotloop/{rtl,cosim} lib/hotloop
    local text
    text=$(< "lib/hotloop/rtl/$1")
    [[ $text == *"$2"* ]]
    echo "${text/"$2"/"$3"}" > "lib/hotloop/rtl/$1"
}

@test "JSON gives both engines' entries under the profile's ids" {
    hotloop profile loop.hlt --json > profile.json
    hotloop detect loop.hlt --engine both --json > out.json
    jq -e '.agree and .complete and .config.entries == 256 and .config.policy == "admit"' out.json
    jq -e '(.model | .latency = null) == .rtl' out.json
    jq -e '.rtl | [.overlap, .ceiling, .top_weight, .aliased, .dropped] == [1, 1, 1, 0, 0]' out.json
    jq -e '.rtl.cycles == 28 + 6' out.json
    jq -e '.rtl.entries | map([.head, .outcomes, .estimate]) ==
           [["0x100", "TT", 3], ["0x100", "NT", 1]]' out.json
    [ "$(jq -c '[.model.entries[].path]' out.json)" = "$(jq -c '[.paths[].id]' profile.json)" ]
}

@test "the model alone needs no other program, and claims no agreement" {
    PATH=/nonexistent "$HOTLOOP" detect loop.hlt --set weight=instructions --json > out.json
    jq -e '.agree == null and (has("rtl") | not)' out.json
    jq -e '[.model.entries[].estimate] == [18, 9]' out.json
}

@test "a folded entry is marked and not read back" {
    hotloop detect loop.hlt --set signature_bits=2 --json |
        jq -e '.model.entries | length > 0 and all(.folded and .outcomes == null)'
}

@test "the screen shows paths, then scores, then the verdict" {
    hotloop detect loop.hlt --engine both > out.txt
    grep -E '^ *75\.0% +3 +3 +3 +- +TT ' out.txt
    grep -E '^model +1\.0+ +1\.0+' out.txt
    tail -n 1 out.txt | grep 'Model and RTL agree'
}

@test "--top limits the rows of CSV" {
    [ "$(hotloop detect loop.hlt --csv | wc -l)" -eq 3 ]
    [ "$(hotloop detect loop.hlt --csv --top 1 | wc -l)" -eq 2 ]
}

@test "a window applies to the truth and to both engines" {
    assert_json '[.agree, .rtl.overlap == 1, (.rtl.entries | map([.outcomes, .estimate]))]' \
        '[true,true,[["TT",2]]]' detect loop.hlt --engine both --skip-branches 3
}

@test "threads share one detector, unless --thread picks one" {
    for _ in 1 2 3; do printf '%s\n' "1 0x108 taken 0x100 1" "2 0x208 taken 0x200 1"; done |
        import_text two.hlt
    assert_json '[.agree, [.paths[].count], .rtl.entries]' '[true,[2,2],[]]' \
        detect two.hlt --engine both
    assert_json '.rtl.entries | map([.head, .estimate])' '[["0x200",2]]' \
        detect two.hlt --engine both --thread 2
}

@test "a trace that was cut short is marked as incomplete" {
    truncate -s -1 loop.hlt
    assert_json '[.complete, .model.entries[0].estimate]' '[false,3]' detect loop.hlt
}

@test "on a real program the engines agree, and an ample model is the exact profile" {
    hotloop record -o gzip.hlt -- gzip -9 -c "$ROOT/docs/detector.md" "$ROOT"/rtl/*.sv > /dev/null
    hotloop detect gzip.hlt --engine both --json |
        jq -e '.agree and .rtl.dropped == 0 and .rtl.cycles == .model.cycles and .rtl.overlap > 0.9'

    for ipc in 0.25 2 8; do
        hotloop detect gzip.hlt --engine both --json --set ipc=$ipc,update_cycles=4,queue_depth=2 \
            --set entries=32,ways=2,counter_bits=8,weight=instructions > slow.json
        jq -e '.agree and .rtl == (.model | .latency = null)' slow.json
    done
    jq -e '.rtl.dropped > 1000' slow.json

    hotloop profile gzip.hlt --top 0 --json > profile.json
    for weight in count instructions; do
        hotloop detect gzip.hlt --json --set weight=$weight,entries=65536,ways=16 \
            --set address_bits=64,signature_bits=64,counter_bits=64,stack_depth=4096,return_bits=64 |
            jq -c '.model.entries | map([.path, .estimate]) | sort' > found.txt
        jq -c ".paths | map([.id, .$weight]) | sort" profile.json | cmp - found.txt
    done
}

@test "a wrong sum in the RTL is traced to its branch" {
    tight_loop
    plant hl_way.sv "SumBits'(1)" "SumBits'(count_o == 2000 ? 2 : 1)"
    run ./hotloop detect tight.hlt --engine both
    [ "$status" -eq 1 ]
    [[ $output == *"DISAGREE"*"branch 2001 "* ]]
}

@test "a fault that needs back-to-back updates is traced too" {
    full_only
    tight_loop
    plant hl_way.sv "forwards_hit || forwards_miss" "1'b0"
    status=0
    ./hotloop detect tight.hlt --engine both --json > out.json || status=$?
    [ "$status" -eq 1 ]
    jq -e '.agree == false and .first_difference.branch == 2' out.json
}

@test "tables that part after drops leave the question open, and do not pass" {
    full_only
    tight_loop
    plant hl_queue.sv "used_q != UsedBits'(Depth) || pop" "used_q == '0"
    status=0
    ./hotloop detect tight.hlt --engine both --json > out.json || status=$?
    [ "$status" -eq 1 ]
    jq -e '.agree == null and .model.dropped == 0 and .rtl.dropped > 0' out.json
}

@test "RTL that hangs or does not compile fails in one line" {
    full_only
    plant hl_back_end.sv "queue_empty && table_idle" "1'b0"
    run ./hotloop detect loop.hlt --engine rtl
    [ "$status" -eq 1 ]
    [[ ${lines[-1]} == *"did not come out of reset" ]]

    plant hl_way.sv endmodule ""
    run ./hotloop detect loop.hlt --engine rtl
    [ "$status" -eq 1 ]
    grep -q "syntax error" "${lines[-1]#*; see }"
}

@test "two commands share a cache with an awkward name, and a third reuses it" {
    full_only
    local -x HOTLOOP_CACHE="$PWD/it's a \"new\" \$cache/below"
    hotloop detect loop.hlt --engine rtl --json > one.json &
    hotloop detect loop.hlt --engine rtl --json > two.json
    wait $!
    cmp one.json two.json
    [ "$(find "$HOTLOOP_CACHE" -mindepth 1 | wc -l)" -eq 2 ]

    hotloop detect loop.hlt --engine rtl --set ipc=2 2> messages.txt
    [ ! -s messages.txt ]

    truncate -s 10 "$HOTLOOP_CACHE"/*.so
    hotloop detect loop.hlt --engine rtl --json | cmp - one.json
}

@test "each mistake gets one line" {
    echo "not a trace" > foreign.hlt
    assert_refuses 1 "foreign.hlt" detect foreign.hlt
    run -1 env PATH=/nonexistent "$HOTLOOP" detect loop.hlt --engine rtl
    assert_equal "${#lines[@]}" 1
    assert_contains "$output" "install the package verilator"
    HOTLOOP_CACHE=loop.hlt/x assert_refuses 1 HOTLOOP_CACHE detect loop.hlt --engine rtl
    assert_refuses 2 "model, rtl, systemc or both" detect loop.hlt --engine fpga
    assert_refuses 2 "at most 32 ways" detect loop.hlt --engine rtl --set ways=64
    assert_refuses 2 "did you mean 'entries'?" detect loop.hlt --set entires=64
}
