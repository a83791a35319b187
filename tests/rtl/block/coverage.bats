#!/usr/bin/env bats
# Verilator's line coverage of all the RTL, under the block's tests.

load ../../support/helpers

@test "the block's tests reach at least 95% of the RTL's lines" {
    for program in "$BUILD"/tests/rtl/block/*_test; do
        BENCH_COVERAGE=${program##*/}.dat "$program" >/dev/null
    done
    verilator_coverage --write-info lines.info ./*.dat
    awk -F'[:,]' '/^SF:/ { file = $2 } /^DA:/ && file ~ /^rtl/ { print file ":" $2, $3 }' lines.info >lines
    local all missed
    all=$(wc -l <lines)
    missed=$(grep -c ' 0$' lines) || true
    echo "# $((all - missed)) of $all lines; not reached: $(grep ' 0$' lines | cut -d' ' -f1 | xargs)" >&3
    ((100 * missed <= 5 * all))
}

# Code that is not elaborated would not be counted at all.
@test "some block of the bench takes each generate branch" {
    local sources=(-F "$ROOT/rtl/sources.f" -F "$ROOT/rtl/block.f")
    verilator -E "${sources[@]}" | grep -oP 'begin : \Kg_(?!bad_)\w+' | sort -u >written
    # Older Verilators write the elaborated design only as XML, and newer ones only as JSON.
    local dump=(--xml-only --xml-output)
    if verilator --json-only --version &>/dev/null; then dump=(--json-only --json-only-output); fi
    verilator "${dump[@]}" design --top-module hl_bench "${sources[@]}" "$BATS_TEST_DIRNAME/hl_bench.sv"
    grep -oP 'name(=|":)"\Kg_\w+' design | sort -u >built
    [[ -s written ]]
    assert_equal "$(comm -23 written built)" ""
}
