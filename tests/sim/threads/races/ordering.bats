#!/usr/bin/env bats
# Correct programs have no sure race, and plain races beside them stay sure.
# Slow suite: about 15 s.

load ../../../support/helpers
load races

# check ARGS...: runs a program that must succeed, and leaves the result in found.json.
check() {
    echo "checking: $*"
    hotloop races --valgrind-option --read-var-info=no --json "$@" >found.json
    assert_equal "$(jq -c '[.exit_status, .problems]' found.json)" '[0,[]]'
}

assert_found() {
    assert_equal "$(jq -c "$1" found.json)" "$2" || { jq -c '.races[] | [.variable, .doubt, .accesses[].line]' found.json && false; }
}

# assert_sure VARIABLES: these, in a JSON list, have sure races, and no others do.
assert_sure() {
    assert_found '[.races[] | select(.doubtful | not).variable] | unique' "$1"
}

# Each of these takes a compiler with its options, then the tools.

check_c() {
    $1 -gdwarf-4 -D_GNU_SOURCE -pthread "$PROGRAMS/atomics.c" -o atomics
    for tool in "${@:2}"; do
        check --tool "$tool" ./atomics
        assert_sure '["counted","racy"]'
        assert_found '["locked", "published", "implied"] - [.races[].variable]' '[]'
    done
}

check_cpp() {
    $1 -std=c++17 -gdwarf-4 -pthread "$PROGRAMS/standard.cpp" -o standard
    for tool in "${@:2}"; do
        check --tool "$tool" ./standard visible
        assert_found .races '[]'
        check --tool "$tool" ./standard hidden
        assert_sure '[]'
        assert_found 'any(.races[]; .variable == "published")' true
        check --tool "$tool" ./standard racy
        assert_sure '["racy"]'
    done
}

check_rust() {
    $1 -g "$PROGRAMS/tally.rs" -o tally
    for tool in "${@:2}"; do
        check --tool "$tool" ./tally racy
        assert_found '[.races[] | select(.doubtful | not).variable | endswith("RACY")] | unique' '[true]'
    done
}

@test "C: what atomics and futexes order is doubtful, and a relaxed counter casts no doubt" {
    check_c "gcc -O2" helgrind drd
    check_c "clang -O0" helgrind
}

@test "C++: statics, call_once and timed waits have no race, and futures and shared_ptr no sure one" {
    check_cpp "g++ -O2" helgrind
}

@test "Rust: only the race in unsafe code is sure" {
    check_rust rustc helgrind
}

@test "the same holds for each compiler, optimised or not, and for each tool" {
    full_only
    for level in 0 2; do
        check_c "gcc -O$level" helgrind drd
        check_c "clang -O$level" helgrind drd
        check_cpp "g++ -O$level" helgrind drd
        check_cpp "clang++ -O$level" helgrind drd
        check_rust "rustc -Copt-level=$level" helgrind drd
    done
}

@test "atomics in a library of the program's count, and so do those in a file that has changed" {
    cp "$PROGRAMS/atomics.c" .
    echo 'int swap(int *word, int value) { return __sync_lock_test_and_set(word, value); }' |
        cc -O2 -shared -fPIC -xc - -s -o libswap.so
    sed -i 's/atomic_exchange(&lock/swap((int *)\&lock/; 1s/^/int swap(int *, int);/' atomics.c
    cc -g -O2 -D_GNU_SOURCE -pthread atomics.c -L. -lswap "-Wl,-rpath,$PWD" -o atomics
    check --save run.xml ./atomics
    assert_sure '["counted","racy"]'
    sed -i '1s/^/\n\n\n/' atomics.c
    touch -d '1 hour' atomics.c
    hotloop races --from run.xml --json >found.json
    assert_found '[.races[] | select(.variable | IN("published", "ready")).doubtful] | unique' '[true]'
}

@test "correct OpenMP tasks have no race, and a race between two is sure" {
    cc -g -O1 -fopenmp "$PROGRAMS/tasks.c" -o tasks
    export OMP_WAIT_POLICY=passive
    for tool in helgrind $(! is_full || echo drd); do
        check --tool "$tool" ./tasks racy
        assert_found '[.races[] | [.variable, .doubtful]]' '[["racy",false]]'
    done
}

@test "Rust: debug information that Valgrind cannot read gets a whole sentence" {
    echo 'fn main() {}' >empty.rs
    rustc -g empty.rs
    run -0 hotloop races ./empty
    assert_equal "$(grep -c 'confused by' <<<"$output")" 0
    assert_contains "$output" "races may lack the names of variables"
}
