#!/usr/bin/env bats
# export --format bolt, with the real BOLT. Its package is large, so only make test-full installs it.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../../support/cross
load optimisers

sanitize_if_full
BOLT=/usr/lib/llvm-16/bin/llvm-bolt # by this name it finds its library for instrumenting
PATH=${BOLT%/*}:$PATH

# optimise FILE OUTPUT ARGS...: with the profile of export ARGS, all of which BOLT must accept.
optimise() {
    hotloop export "${@:3}" --format bolt -o t.fdata 2>export.log
    grep 'BOLT rejected .*(0\.[0-4].%)' export.log
    $BOLT "$1" -data=t.fdata -o "$2" -reorder-blocks=ext-tsp -reorder-functions=hfsort+ -split-functions \
        -split-all-cold &>bolt.log
    run -1 grep stale bolt.log
}

# edges PROFILE FUNCTIONS: the counts of the edges within those, as BOLT has read them.
edges() {
    $BOLT program -data="$1" -o /dev/null -print-cfg -print-only="$2" |
        grep -E '^Binary Function|^  (Exec Count|Successors)' | sed 's/mispreds: [0-9]*, //g; s/\.L[A-Za-z]*[0-9]*//g'
}

@test "BOLT's graph gets the same counts from us as from its own instrumentation" {
    full_only
    for compiler in "gcc -pie" "clang -no-pie"; do
        $compiler -O2 -Wl,--emit-relocs "$SKEWED" -o program
        $BOLT program -instrument -instrumentation-file="$PWD/own.fdata" -o counting >/dev/null
        ./counting
        record ./program
        optimise program better t.hlt
        edges own.fdata 'work,dispatch.*' >expected
        grep -q 'count: 7000' expected
        edges t.fdata 'work,dispatch.*' | diff expected -
        (($(taken ./better) < $(taken ./program) - 4000))

        optimise program better t.hlt "${AMPLE[@]}" --set signature_bits=3
        edges t.fdata work | diff <(edges own.fdata work) -
    done
}

@test "recursion, exceptions and signals leave BOLT nothing to reject" {
    full_only
    clang++ -O2 -Wl,--emit-relocs "$BATS_TEST_DIRNAME/thrower.cpp" -o program
    record ./program
    optimise program better t.hlt
    grep 'rejected 0 of' export.log
    ./better
    optimise program better t.hlt --preset layout
}

@test "a library is optimised, and so is a program for AArch64" {
    full_only
    build_library gcc -Wl,--emit-relocs
    before=$(taken ./user)
    optimise libskewed.so.1 better.so taken.hlt --module libskewed
    mv better.so libskewed.so.1
    (($(taken ./user) < before - 4000))
    assert_refuses 1 "optimised it already" export taken.hlt --format bolt --module libskewed

    cross_cc aarch64 -O2 -fno-jump-tables -Wl,--emit-relocs "$SKEWED" -o program
    before=$(taken ./program)
    optimise program better taken.hlt
    optimise program from_detector taken.hlt --preset layout
    (($(taken ./better) < before - 4000 && $(taken ./from_detector) < before - 4000))
}

@test "what BOLT would reject or break gets the flag to add" {
    full_only
    cross_cc aarch64 -O2 "$SKEWED" -o program
    record ./program
    run -0 hotloop export t.hlt --format bolt -o t.fdata
    assert_contains "$output" "link it with -Wl,--emit-relocs"
    [[ $output =~ rejected\ [1-9].*"compile with -fno-jump-tables" ]]

    echo 'int main(int n) { static void *to[] = {&&a, &&b}; goto *to[n]; a: return 1; b: return 0; }' >goto.c
    gcc -O2 -Wl,--emit-relocs -pie goto.c -o program
    record ./program
    hotloop export t.hlt --format bolt -o t.fdata 2>&1 | grep "main has a computed goto.* -no-pie"
    gcc -O2 -Wl,--emit-relocs -no-pie goto.c -o program
    record ./program
    optimise program better t.hlt
    run -1 grep warning export.log
    ./better
}

@test "on SQLite, the preset layout keeps 90% of what the exact profile removes" {
    full_only
    workloads=$ROOT/traces/workloads
    gcc -O2 -Wl,--emit-relocs "$workloads/optimise/sqlite.c" -l:libsqlite3.a -lm -o sqlite
    record ./sqlite <"$workloads/optimise/train.sql"
    optimise sqlite exact t.hlt
    optimise sqlite layout t.hlt --preset layout
    for build in sqlite exact layout; do
        counts+=("$(taken ./$build <"$workloads/join.sql")")
    done
    echo "${counts[*]}"
    ((counts[1] < counts[0] / 2))
    ((10 * (counts[0] - counts[2]) >= 9 * (counts[0] - counts[1])))
}
