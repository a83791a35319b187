#!/usr/bin/env bats
# detect's warm-up, intervals and seeds, on two phases of 10,000 instructions each.

load ../../support/helpers
load ../../support/loops

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    { loop 0x100 998; loop 0x200 998; } | import_text t.hlt
}

@test "an interval is scored against itself alone, in model and RTL" {
    for engine in model rtl; do
        assert_json ".$engine.intervals | map([.start, .end, .overlap, .recall, .count_error])" \
            '[[0,10000,1,1,0],[10000,20000,0.5,1,0.5]]' detect t.hlt --interval 10k --engine $engine
    done
}

@test "ageing lets the table follow a change of phase" {
    assert_json '[.model.overlap, .model.intervals[].overlap]' '[0.5,1,1]' \
        detect t.hlt --interval 10k --set ageing=50
}

# The first 5,000 instructions hold 499 paths.
@test "a warm-up is in neither the truth nor the estimates" {
    assert_json '[[.paths[] | [.count, .model]], .model.overlap]' '[[[998,998],[499,499]],1]' \
        detect t.hlt --warmup 5k
    assert_json '.model.intervals | map([.start, .end])' '[[5000,15000],[15000,20000]]' \
        detect t.hlt --warmup 5k --interval 10k
}

# The second loop must outvote a count of 500, so it gets in at its 501st execution.
@test "latency is the wait for an entry" {
    { loop 0x100 500; loop 0x200 998; } | import_text t.hlt
    assert_json .model.latency 5000 detect t.hlt --top-k 1 --set entries=1,ways=1,policy=vote
    assert_json .model.latency 0 detect t.hlt
}

@test "the spread over seeds is that of the single runs" {
    for seed in 5 6 7 8; do
        hotloop detect t.hlt --set counter_bits=4,seed=$seed --json
    done | jq -s 'map(.model.overlap)' >single.json
    hotloop detect t.hlt --set counter_bits=4,seed=5 --seeds 4 --json |
        jq -e --argjson runs "$(<single.json)" '.spread.overlap | ($runs | add / 4) as $mean |
            .min == ($runs | min) and .max == ($runs | max) and .min < .max and
            (.mean - $mean | fabs) < 1e-12 and
            (.deviation - ($runs | map(pow(. - $mean; 2)) | add / 3 | sqrt) | fabs) < 1e-12'
}

@test "a table that the workload never fills is pointed out" {
    assert_contains "$(hotloop detect t.hlt)" "too few paths to fill the table"
    assert_json .never_filled false detect t.hlt --set entries=2,ways=2
    assert_json .never_filled false detect t.hlt --set entries=2,ways=2 --warmup 15k
}

@test "each mistake gets one line" {
    assert_refuses 2 "a warm-up of 20000 instructions leaves nothing" detect t.hlt --warmup 20k
    assert_refuses 2 "makes more than 10000" detect t.hlt --interval 1
    assert_refuses 2 "--seeds is at most 1000" detect t.hlt --seeds 1M
    assert_refuses 2 "policy=vote runs only in the model" detect t.hlt --engine both --set policy=vote
}
