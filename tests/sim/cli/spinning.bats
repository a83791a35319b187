#!/usr/bin/env bats
# Spinning in the OpenMP runtime is waiting, not a hot path.

load ../../support/helpers

record() {
    cc -O1 -g -fopenmp "$@" "$BATS_TEST_DIRNAME/programs/idlers.c" -o idlers 2>/dev/null
    OMP_WAIT_POLICY=active hotloop record -o t.hlt --start-at main ./idlers
}

@test "spinning is labelled and ranked last, though it ran most, and no total changes" {
    record
    hotloop profile t.hlt --top 0 --json >paths.json
    assert_equal "$(jq -c '[.paths[0].function, .paths[-1].waiting]' paths.json)" '["main",true]'
    assert_equal "$(jq -c '[.paths[] | select(.waiting).module | test("libgomp")] | unique' paths.json)" '[true]'
    jq -e '.paths | max_by(.count).waiting' paths.json
    jq -e '([.paths[].count] | add) == .path_executions' paths.json
    jq -e '([.paths[] | select(.waiting).instructions] | add) == .waiting_instructions' paths.json
    assert_json '[.loops[0].function, .loops[-1].waiting, (.loops | max_by(.trips).waiting)]' \
        '["main",true,true]' loops t.hlt --top 0
    for command in profile loops; do
        run -0 hotloop "$command" t.hlt --module libgomp --top 0
        assert_contains "$output" "are waiting: the OpenMP runtime spins"
        assert_contains "$output" "[waiting]"
    done
    assert_json '.model.entries | max_by(.estimate).path' "$(jq -r '.paths | max_by(.count).id' paths.json)" \
        detect t.hlt --preset large --thread 2
}

@test "a runtime that is linked statically is told by its names" {
    record -static
    assert_json '[.paths[0].function, (.paths | max_by(.count).waiting)]' '["main",true]' profile t.hlt --top 0
}
