#!/usr/bin/env bats
# Counts worked out from the source of programs/nest.s.

load ../../support/helpers
load programs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    build_bare nest.s -g
    run -7 hotloop record -o nest.hlt -- ./nest
}

# Each of the 10 outer passes: leaf's jnz is taken 3 times and not taken once, the inner jnz 4 times
# and once. The jz is taken on 5 passes; the outer jnz on 9.
@test "an assembly program has the branches of its source" {
    assert_json '.kinds | [.taken, ."not-taken", .call, .ret, .jump]' \
        "[$((30 + 40 + 5 + 9)),$((10 + 10 + 5 + 1)),10,10,0]" info nest.hlt
    assert_json '[.branches, .threads, .complete]' '[130,1,true]' info nest.hlt
}

# A pass has 6 instructions of its own, 10 in the inner loop and 10 in leaf; 5 passes have the nop.
# One comes before them all, and 3 after the last branch.
@test "an assembly program has the instructions of its source" {
    assert_json .instructions $((10 * 26 + 5 + 1 + 3)) info nest.hlt
}

# Of the inner loop's 4 back edges a pass, the first ends the path from `outer` and 3 are closed;
# leaving it and taking the outer back edge is a path too, 9 times. The first pass has no path from
# `outer`, which leaves 4 even passes and 5 odd. In leaf the first of 3 back edges ends no path.
@test "an assembly program has the paths of its source" {
    assert_json '[.paths[] | [.function, .line, .outcomes, .count, .instructions, .closed]]' \
        "$(jq -c . <<<'[["inner", 10, "T", 30, 60, true],
                        ["again", 19, "T", 20, 40, true],
                        ["inner", 10, "NT", 9, 36, false],
                        ["outer", 5, "NT", 5, 35, false],
                        ["outer", 5, "TT", 4, 24, false]]')" profile nest.hlt
}

@test "a trace holds its command, architecture and build id" {
    local id
    id=$(readelf -n nest | awk '/Build ID/ { print $3 }')
    assert_json '[.command, .architecture, .modules[0].path, .modules[0].build_id]' \
        "[[\"./nest\"],\"x86-64\",\"$(realpath nest)\",\"$id\"]" info nest.hlt
}
