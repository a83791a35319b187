#!/usr/bin/env bats
# hotloop explain, on traces that are each made to have one cause alone.

load ../../support/helpers
load ../../support/loops

# assert_only_cause CAUSE SETTINGS BEST_CHANGE: of t.hlt. The losses add up to what detect lacks.
assert_only_cause() {
    hotloop explain t.hlt --set "$2" --top 0 --json >out.json
    assert_equal "$(jq -c '[.causes[] | select(.lost > 1e-12).cause]' out.json)" "[\"$1\"]"
    assert_equal "$(jq -r .best_change.set out.json)" "$3"
    local overlap better
    overlap=$(hotloop detect t.hlt --set "$2" --json | jq .model.overlap)
    better=$(hotloop detect t.hlt --set "$2,$3" --json | jq .model.overlap)
    jq -e --arg cause "$1" ".paths[0].cause == \$cause and .best_change.overlap == $better and
        (([.paths[].lost] | add) + $overlap - 1 | fabs) < 1e-9" out.json
}

# The path that lost most, and its loss in thousandths.
assert_worst() {
    assert_equal "$(jq -r '.paths[0] | "\(.head) \(.lost * 1000 | round)"' out.json)" "$1"
}

@test "capacity: three loops for two entries" {
    { loop 0x300 100; loop 0x100 600; loop 0x200 300; } | import_text t.hlt
    assert_only_cause capacity entries=2,ways=2,policy=lfu entries=4
    assert_worst "0x300 100"
}

@test "set conflict: two loops for one set, in a table with room" {
    { loop 0x101 250; loop 0x202 750; } | import_text t.hlt
    assert_only_cause "set conflict" entries=16,ways=1,hash=xor,policy=lfu ways=2
    assert_worst "0x101 250"
}

# The light loop comes last, and lfu always lets it in. With two sets, both would share one.
@test "late admission: the heavier loop has not won its place back" {
    { loop 0x100 990; loop 0x200 10; } | import_text t.hlt
    assert_only_cause "late admission" entries=1,ways=1,policy=lfu policy=admit
    assert_worst "0x100 990"
}

@test "aliasing: two heads that differ only above address_bits" {
    { loop 0x100 800; loop 0x1100 200; } | import_text t.hlt
    assert_only_cause aliasing address_bits=12 address_bits=20
    assert_worst "0x1100 200"
}

@test "stack overflow: a loop that calls deeper than the stack" {
    {
        loop 0x100 700
        echo "1 0x220 taken 0x200 9"
        for _ in $(seq 300); do
            printf '1 %s 9\n' "0x208 call 0x500" "0x508 call 0x600" "0x608 ret 0x50d" \
                "0x510 ret 0x20d" "0x220 taken 0x200"
        done
    } | import_text t.hlt
    assert_only_cause "stack overflow" stack_depth=1 stack_depth=4
    assert_worst "0x200 300"
}

# unwinding TRIPS PC: a loop whose callee makes a call from PC, which returns straight into the loop.
unwinding() {
    echo "1 0x220 taken 0x200 9"
    for _ in $(seq "$1"); do
        printf '1 %s 9\n' "0x208 call 0x500" "$2 call 0x600" "0x608 ret 0x20d" "0x220 taken 0x200"
    done
}

@test "stack overflow: an unwind from deeper than the stack" {
    { loop 0x100 700; unwinding 300 0x540; } | import_text t.hlt
    assert_only_cause "stack overflow" stack_depth=1 stack_depth=4
    assert_worst "0x200 300"
}

@test "frame not found: an unwound frame matches on return_bits" {
    { loop 0x100 700; unwinding 300 0x508; } | import_text t.hlt
    assert_only_cause "frame not found" return_bits=8 return_bits=16
    assert_worst "0x200 300"
}

# The loop at 0x100 calls two deep before it switches to the one at 0x200. Each makes 100 paths.
@test "frame not found: a coroutine's frame is overwritten, however deep the stack" {
    {
        printf '1 %s 9\n' "0x120 taken 0x100" "0x108 call 0x900" "0x910 ret 0x218"
        for _ in $(seq 100); do
            printf '1 %s 9\n' "0x220 taken 0x200" "0x208 call 0x900" "0x910 ret 0x10d" "0x120 taken 0x100" \
                "0x108 call 0x900" "0x904 call 0xa00" "0xa08 ret 0x909" "0x910 ret 0x20d"
        done
        echo "1 0x220 taken 0x200 9"
    } | import_text t.hlt
    assert_json '[.causes[].cause, .paths[0].head, (.paths[0].lost * 1000 | round), .best_change]' \
        '["frame not found","0x200",500,null]' explain t.hlt
}

@test "counter scaling: a small count halves away beside a large one" {
    { loop 0x100 10; loop 0x200 990; } | import_text t.hlt
    assert_only_cause "counter scaling" counter_bits=6 counter_bits=10
    assert_worst "0x100 10"
}

@test "dropped input: a tight loop outruns a slow table" {
    { loop 0x100 500 20; loop 0x200 500 1; } | import_text t.hlt
    assert_only_cause "dropped input" update_cycles=10,queue_depth=2 update_cycles=1
    jq -e '.paths[0].head == "0x200"' out.json
}

@test "lost branches: three retire in one cycle, and there are two lanes" {
    { loop 0x100 500 8; crowded_loop 0x200 500; } | import_text t.hlt
    assert_only_cause "lost branches" ipc=4,retire_width=2 retire_width=3
    assert_worst "0x200 500"
    hotloop detect t.hlt --set ipc=4,retire_width=2 | grep "ipc is above retire_width=2"
    hotloop detect t.hlt --set ipc=4,retire_width=3 >enough
    run -1 grep "ipc is above" enough
}

# A burst takes 4 cycles to retire, and 16 to pass the stack.
@test "lost branches: a burst of calls and returns overflows the buffer" {
    {
        loop 0x100 500 8
        for _ in {0..100}; do
            for _ in {1..8}; do printf '%s\n' "1 0x204 call 0x500 1" "1 0x500 ret 0x208 1"; done
            echo "1 0x220 taken 0x200 200"
        done
    } | import_text t.hlt
    assert_only_cause "lost branches" ipc=4,retire_width=4,buffer_depth=4 buffer_depth=16
}

@test "thread switch: two threads that take turns at every branch" {
    {
        loop 0x100 600
        for _ in $(seq 201); do printf '%s\n' "2 0x208 taken 0x200 9" "3 0x208 taken 0x200 9"; done
    } | import_text t.hlt
    assert_json '[.causes[].cause, (.paths[0].lost * 1000 | round), .best_change]' \
        '["thread switch",400,null]' explain t.hlt
}

@test "filtering: a loop too short for the filter" {
    { loop 0x100 992; loop 0x200 8; } | import_text t.hlt
    assert_only_cause filtering filter_entries=4,filter_bits=4 filter_entries=0
    assert_worst "0x200 8"
}

@test "ageing: an early loop is forgotten" {
    { loop 0x100 500; loop 0x200 500; } | import_text t.hlt
    assert_only_cause ageing ageing=20 ageing=0
    assert_worst "0x100 500"
}

@test "the screen names cause and change, or says that nothing was lost" {
    { loop 0x100 800; loop 0x1100 200; } | import_text t.hlt
    run -0 hotloop explain t.hlt --set address_bits=12
    grep -E '^aliasing +0\.200 +100\.0%' <<<"$output"
    assert_contains "${lines[-1]}" "--set address_bits=20 helps most"
    assert_contains "$(hotloop explain t.hlt)" "Nothing was lost."
    assert_contains "$(hotloop explain t.hlt --count 10)" "nothing to explain"
    assert_equal "$(hotloop explain t.hlt --set address_bits=12 --csv | wc -l)" 2
}

@test "on a real program, the causes add up to all that was lost" {
    hotloop record -o t.hlt -- sort "$ROOT"/docs/*.md >/dev/null
    for settings in entries=16,counter_bits=8,stack_depth=2 key_bits=9,entries=32,filter_entries=8 \
        weight=instructions,entries=8,gate=count-min,ageing=999,update_cycles=40; do
        hotloop explain t.hlt --set $settings --json |
            jq -e '.overlap < 0.99 and (([.causes[].lost] | add) + .overlap - 1 | fabs) < 1e-9'
    done
}
