#!/usr/bin/env bats
# tests/run on made-up suites, and the suites that make test-quick gives it.

load ../support/helpers

# suite NAME COMMENT TEST_BODY...
suite() {
    local body n=0
    printf 'load "%s"\n# %s\n' "$ROOT/tests/support/helpers" "$2" >"$1.bats"
    for body in "${@:3}"; do
        printf '@%s "number %d" {\n%s\n}\n' test $((++n)) "$body" >>"$1.bats"
    done
}

# On one core, and without what the bats around this test has set.
run_suites() {
    env -i PATH="${PATH//$BATS_LIBEXEC:/}" OMP_NUM_THREADS=1 HOTLOOP_TEST_FULL="${FULL-}" \
        "$ROOT/tests/run" logs "$@"
}

@test "a test of the full run counts as skipped in any other, and never as passed" {
    suite a "" true "full_only; false"
    run -0 run_suites a.bats
    assert_equal "${lines[-1]}" "1 passed, 0 failed, 1 skipped"
    FULL=1 run -1 run_suites a.bats
    assert_equal "${lines[-1]}" "1 passed, 1 failed"
}

@test "a test that cmocka skips counts as skipped, and one that it fails as failed" {
    printf '#!/bin/sh\necho "not ok 1 # SKIP big"; echo "not ok 2 - wrong"; echo "ok 3 - right"\n' >a_test
    chmod +x a_test
    run -1 run_suites ./a_test
    assert_equal "${lines[-1]}" "1 passed, 1 failed, 1 skipped"
}

@test "the slowest suites start first" {
    mark="Slow suite:" # in two parts, so that this suite does not have the mark itself
    suite a "" true
    suite b "$mark about 9 s." true
    suite c "$mark about 40 s." true
    assert_equal "$(run_suites a.bats b.bats c.bats | awk '/^ok/ { print $2 }' | xargs)" "c.bats b.bats a.bats"
}

# suites_of MAKE_ARGS...: what make test would run.
suites_of() {
    # shellcheck disable=SC2016 # make expands them
    env -i PATH="$PATH" make -s -C "$ROOT" "$@" suites \
        --eval 'suites: ; @printf "%s\n" $(BATS_FILES) $(BROWSER_TESTS) $(UNIT_PROGRAMS)'
}

@test "the quick run leaves out the slow suites and the sanitizers, and nothing else" {
    suites_of >all.txt
    suites_of HOTLOOP_TEST_QUICK=1 >quick.txt
    grep -x tests/rtl/netlist.bats all.txt
    grep -x build/san/tests/common/text_test all.txt
    grep -x build/tests/common/text_test quick.txt
    while read -r name; do
        source=${name#build/}
        [[ $name != *_test ]] || source+=.c
        [[ $name == build/san/* ]] || grep -q 'Slow suite: about [0-9]' "$ROOT/$source" || echo "$name"
    done <all.txt >expected.txt
    diff expected.txt quick.txt
    run -1 grep netlist quick.txt
}
