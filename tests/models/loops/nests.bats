#!/usr/bin/env bats
# Random loop nests that count their own entries, trips and routes, compiled at every level.
# docs/commands/loops.md says what the few that differ have in common.
# Slow suite: about 15 s.

load ../../support/helpers
load ../../support/cross

NESTS=$BATS_TEST_DIRNAME/programs

# How each program is built: a compiler's command, and then a level.
BUILDS=({gcc,clang}\ -O{0,1,2,3,s})

# judge SEED...: prints nests.jq's rows for each build of each program.
judge() {
    gcc -O1 "$NESTS/nests.c" -o nests
    for seed; do
        ./nests "$seed" >nest.c
        gcc -w -DCOUNT -I"$NESTS" nest.c -o counting
        ./counting >source.json
        for build in "${BUILDS[@]}"; do
            $build -w -g -fno-unroll-loops -fno-tree-vectorize -I"$NESTS" nest.c -o nest
            hotloop record -o t.hlt -- ./nest 2>/dev/null
            hotloop loops t.hlt --module nest --top 0 --json |
                jq -c --slurpfile source source.json -f "$BATS_TEST_DIRNAME/nests.jq" |
                jq -c --arg build "$build" --arg seed "$seed" '{$build, $seed} + .'
        done
    done
}

assert_nearly_all_exact() {
    judge "$@" >rows.json
    jq -c 'select(.exact | not)' rows.json
    jq -rs '"# \(map(select(.exact)) | length) of \(length) loops are exact"' rows.json >&3
    jq -es 'length > 300 and (map(select(.exact)) | length) >= 0.97 * length' rows.json
    jq -es 'map(select(.build | endswith("-O0"))) | (map(select(.exact)) | length) >= 0.99 * length' rows.json
}

@test "at least 97% of a random program's loops are exact" {
    assert_nearly_all_exact 100
}

@test "at least 97% of the loops of twelve more are exact" {
    full_only
    assert_nearly_all_exact {101..112}
}

# assert_nearly_all_exact_on MACHINE
assert_nearly_all_exact_on() {
    full_only
    BUILDS=({cross_gcc,cross_cc}" $1 "-O{0,2,s})
    assert_nearly_all_exact 101 102
}

@test "so are 97% in AArch64 code" {
    assert_nearly_all_exact_on aarch64
}

@test "so are 97% in Arm code" {
    assert_nearly_all_exact_on arm
}

@test "so are 97% in Thumb code" {
    assert_nearly_all_exact_on thumb
}

@test "so are 97% in RISC-V code" {
    assert_nearly_all_exact_on riscv64
}
