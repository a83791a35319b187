#!/usr/bin/env bats
# Verilator's line coverage of all the RTL, under the block's tests.

load ../../support/helpers

@test "the block's tests reach every module, and at least 95% of the RTL's lines" {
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

    # Code that no block of the bench elaborates would not be counted at all.
    local file label
    while read -r file; do
        if grep -qE '^ *always' "$ROOT/rtl/$file"; then assert_contains "$(cut -d: -f1 lines | uniq)" "$file"; fi
    done < <(cat "$ROOT"/rtl/{sources,block}.f)
    (cd "$ROOT" && verilator --xml-only --xml-output "$BATS_TEST_TMPDIR/bench.xml" --top-module hl_bench \
        -F rtl/sources.f -F rtl/block.f tests/rtl/block/hl_bench.sv)
    while read -r label; do
        [[ $label == g_bad_* || $label == g_plain ]] || assert_contains "$(grep -m1 -o "name=\"$label" bench.xml)" "$label"
    done < <(cd "$ROOT/rtl" && cat sources.f block.f | xargs grep -ohP 'begin : \Kg_\w+' | sort -u)
}
