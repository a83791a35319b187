#!/usr/bin/env bats
# Random loop nests that count their own entries, trips and routes, compiled at every level.
# docs/commands/loops.md says what the few that differ have in common.
# Slow suite: about 15 s.

load ../../support/helpers

NESTS=$BATS_TEST_DIRNAME/programs

# judge SEED...: prints nests.jq's rows for each build of each program.
judge() {
    gcc -O1 "$NESTS/nests.c" -o nests
    for seed; do
        ./nests "$seed" >nest.c
        gcc -w -DCOUNT -I"$NESTS" nest.c -o counting
        ./counting >source.json
        for compiler in gcc clang; do
            for level in -O0 -O1 -O2 -O3 -Os; do
                "$compiler" -w -g "$level" -fno-unroll-loops -fno-tree-vectorize -I"$NESTS" nest.c -o nest
                hotloop record -o t.hlt -- ./nest 2>/dev/null
                hotloop loops t.hlt --module nest --top 0 --json |
                    jq -c --slurpfile source source.json -f "$BATS_TEST_DIRNAME/nests.jq" |
                    jq -c --arg build "$compiler $level" --arg seed "$seed" '{$build, $seed} + .'
            done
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
