#!/usr/bin/env bats
# Published traces against their known counts. docs/contributing.md says where they come from.

load ../../support/helpers

setup() {
    [[ -n ${HOTLOOP_TEST_DATA-} ]] || skip "HOTLOOP_TEST_DATA does not name the folder of public traces"
    cd "$BATS_TEST_TMPDIR" || return
}

# Each kind's count from the graph's own execution counts, without reading the edge sequence. That
# leaves out the edge to the end, which is the last one listed.
kinds_in_graph() {
    gzip -dc "$1" | awk '
        $1 == "NODE" { class[$2] = $8 }
        $1 == "EDGE" { count[outcome] += times; outcome = $5 == "T" ? class[$3] : $3 ? "N" : ""; times = $10 }
        $1 == "BT9_EDGE_SEQUENCE" { exit }
        END {
            printf "[%d,%d,%d,%d,%d,%d,%d,0,0]\n", count["JMP+DIR+CND"], count["N"], count["JMP+DIR+UCD"],
                count["JMP+IND+UCD"], count["CALL+DIR+UCD"], count["CALL+IND+UCD"], count["RET+IND+UCD"]
        }'
}

KINDS='(.kinds | .taken, ."not-taken", .jump, .ijump, .call, .icall, .ret, .trap, ."trap-ret")'

@test "BT9 traces have the branches that their graphs and headers count" {
    for known in 1:16662269 25:2834778 27:4005; do
        file=$HOTLOOP_TEST_DATA/SHORT_MOBILE-${known%:*}.bt9.trace.gz
        hotloop import "$file" -o "${known%:*}.hlt"
        assert_json '[.branches + 1, .complete]' "[${known#*:},true]" info "${known%:*}.hlt"
        assert_json "[$KINDS]" "$(kinds_in_graph "$file")" info "${known%:*}.hlt"
    done
    assert_json .instructions 99206158 info 25.hlt
    assert_json .instructions 220814 info 27.hlt
}

@test "the CBP 2025 sample has its published counts" {
    hotloop import "$HOTLOOP_TEST_DATA/sample_int_trace.gz" -o sample.hlt
    assert_json "[.instructions, $KINDS]" '[997301,67965,60909,20966,6235,4880,8020,12902,0,0]' info sample.hlt
}

# The last of its five calls ends the file, so that it has no target.
@test "the N-Trace instruction list has its published counts" {
    hotloop import "$HOTLOOP_TEST_DATA/riscv-pcseq.txt.gz" -o list.hlt
    assert_json "[.instructions, .gaps, $KINDS]" '[164959,0,6227,8657,2370,0,4,0,4,0,0]' info list.hlt
}
