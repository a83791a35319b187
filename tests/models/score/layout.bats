#!/usr/bin/env bats
# layout_gain, on loops whose best layouts can be worked out by hand.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

# diamond HEAD TRIPS EVERY: a function's loop. A test skips an arm in all but one trip of EVERY.
# As built, a usual trip takes two branches and the rare one only the latch. At best the latch
# comes first and falls into the test, and every trip takes one.
diamond() {
    awk -v head="$1" -v trips="$2" -v every="$3" 'BEGIN {
        printf "1 %#x call %#x 1\n", 36864 + head, head - 4
        for (i = 1; i <= trips; i++) {
            printf i % every ? "1 %#x taken %#x 2\n" : "1 %#x not-taken %#x 2\n", head + 8, head + (i % every ? 32 : 10)
            printf i < trips ? "1 %#x taken %#x 2\n" : "1 %#x not-taken %#x 2\n", head + 40, head + (i < trips ? 0 : 42)
        }
        printf "1 %#x ret %#x 1\n", head + 42, 36869 + head }'
}

setup_trace() {
    # The gains are about 2,700 and 900.
    { diamond 256 3000 10 && diamond 512 1000 10; } | import_text t.hlt
}

@test "a table keeps the gain of the loops that it holds" {
    setup_trace
    assert_json .model.layout_gain 1 detect t.hlt --score-layout --set entries=64
    # One entry holds the usual path of the hotter loop, so the arm is moved out of line. That
    # saves 2,700 branches and adds two to each of 300 trips: 2,100 of 3,600.
    assert_json '.model.layout_gain * 100 | round' 58 \
        detect t.hlt --score-layout --set entries=1,ways=1,policy=misra-gries
    assert_contains "$(hotloop detect t.hlt --score-layout)" layout_gain
}

@test "keys that only a trace could spell out gain nothing" {
    setup_trace
    assert_json .model.layout_gain 0 detect t.hlt --score-layout --set key_bits=16
    assert_json .model.layout_gain 0 detect t.hlt --score-layout --set signature_bits=2
}

@test "the score is null unless it is asked for, and where there is nothing to gain" {
    setup_trace
    assert_json .model.layout_gain null detect t.hlt
    assert_refuses 2 "--paths-only" detect t.hlt --score-layout --paths-only
    diamond 256 1000 1 | import_text straight.hlt
    assert_json .model.layout_gain null detect straight.hlt --score-layout
}

@test "sweeps store it, and Pareto fronts take it" {
    setup_trace
    printf '[study]\ntraces = t.hlt\nscore_layout = 1\n[detector]\nways = 1\npolicy = misra-gries\n' >study.ini
    assert_contains "$(hotloop sweep --study study.ini --db t.db --vary entries=1,64,128 2>&1)" layout_gain
    assert_json '[.front[] | [.entries, (.layout_gain * 100 | round)]]' '[[1,58],[64,100]]' \
        pareto t.db --score layout_gain
    hotloop sweep t.hlt --db plain.db >/dev/null 2>&1
    run hotloop pareto plain.db --score layout_gain
    assert_contains "$output" "--score-layout"
}
