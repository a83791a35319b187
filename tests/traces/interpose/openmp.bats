#!/usr/bin/env bats
# OpenMP's events, with the real libgomp.

load ../../support/helpers
load events

setup_file() {
    build teams.c -fopenmp
    export OMP_WAIT_POLICY=passive
}

@test "each thread of a team works, meets the barriers and then idles" {
    observe teams barriers
    share() {
        echo "work-begin none - $1, wait omp-barrier - $1, resume omp-barrier - $1, work-end none - $1," \
            "wait omp-barrier implicit $1, resume omp-barrier implicit $1"
    }
    wanted='(kind ~ /work|region/ || type ~ /omp/)'
    assert_equal "$(events "thread == 1 && $wanted && object == 2" 'kind, type, flags, object')" \
        "region-begin none - 2, $(share 2), region-end none - 2"
    assert_contains "$(events "thread == 3 && $wanted" 'kind, type, flags, object')" \
        "$(share 1), wait omp-idle - 0, resume omp-idle - 0, $(share 2)"
    assert_equal "$(count 'kind == "work-begin" && extra == 3')" 6
    assert_equal "$(count 'kind == "wait" && flags == "implicit" && site == "barriers"')" 6
    assert_equal "$(fact blind)" 0
}

@test "critical sections and locks are counted exactly" {
    observe teams exclusion
    for lock in 'object == 0' 'object ~ /tally/' 'type == "omp-lock"'; do
        assert_equal "$(count "kind == \"acquire\" && $lock")" 1000
        assert_equal "$(count "$lock && (kind == \"acquire\" && held++ || kind == \"release\" && --held)")" 0
    done
}

@test "tasks that run at a barrier interrupt the wait, which then goes on" {
    observe teams tasks
    assert_equal "$(count 'kind == "wait" && type == "sleep"')" 6
    assert_equal "$(count 'kind == "resume" && type == "omp-barrier" && flags ~ /failed/')" 6
    assert_equal "$(count 'kind == "resume" && flags == "implicit"')" 2
}

@test "a single with copyprivate has two barriers, one on each side of the copy" {
    observe teams copy
    assert_equal "$(count 'kind == "resume" && type == "omp-barrier" && flags == "-"')" 6
}

@test "an iteration waits for its turn, so the critical path goes through every turn" {
    for scene in ordered doacross; do
        observe teams $scene
        assert_equal "$(fact blind)" 0
        hotloop waits run.hle --json >waits.json
        jq -e '[.waits[] | select(.object == "omp ordered" and .state == "condition").waits] | add >= 3' waits.json
        assert_equal "$(jq -c '[.critical_path[] | select(.state == "asleep" and .seconds >= 0.04).thread] |
            sort' waits.json)" "[1,2]"
    done
    assert_equal "$(events 'type == "omp-ordered" && thread == 2' kind)" \
        "wait, resume, signal, wait, resume, signal"
}

@test "each way of awaiting tasks is a wait, which a task's end ends" {
    observe teams awaited
    assert_equal "$(count 'kind == "resume" && type == "omp-tasks" && flags == "-"') $(fact blind)" "5 0"
    assert_equal "$(count 'kind == "signal" && type == "omp-tasks"')" 6
    hotloop waits run.hle --json |
        jq -e '[.critical_path[] | select(.state == "asleep").seconds] | add >= 0.02'
}

@test "critical sections in opposite order are a deadlock" {
    run -125 hotloop threads -o run.hle -- "$BUILT/teams" deadlock
    assert_contains "$output" "thread 1 waits for omp-critical right"
    assert_contains "$output" "thread 2 waits for omp-critical left"
}
