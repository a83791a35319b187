#!/usr/bin/env bats
# Loops in inlined and templated code: their names, and choosing them by function.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >main.cpp <<'EOF'
#include <numeric>
#include <utility>
volatile int cells[3000], sink, two = 2;
namespace geo { template <typename T, typename Tag> __attribute__((noinline)) T total(int n) {
    return std::accumulate(cells, cells + n, T());
} }
static inline void spin(int n) {
    do sink = n; while (--n);
}
int main() {
    spin(500 * two);
    sink = geo::total<long, int>(1000 * two);
    sink = geo::total<int, std::pair<unsigned long, unsigned long>>(1500 * two);
}
EOF
    g++ -O2 -g -static main.cpp -o program
    "$HOTLOOP" record -o t.hlt -- ./program
}

@test "a loop from a library's header has the user's line, and the inlined calls below it" {
    cd "$BATS_FILE_TMPDIR"
    assert_json '.loops | map([.trips, (.where, .inlined[].where | sub("h:.*"; "h"))])' \
        '[[3000,"main.cpp:5","stl_numeric.h"],[2000,"main.cpp:5","stl_numeric.h"]]' \
        loops t.hlt --function geo::total
    assert_json '.loops | map([.function, .source_function, .line, .inlined])' '[["main","spin",8,[]]]' \
        loops t.hlt --function spin
    assert_contains "$(hotloop loops t.hlt --function spin)" "spin in main"
    assert_contains "$(hotloop loops t.hlt --function geo::total)" "└ std::accumulate<...>"
}

@test "screens shorten a template's name, and JSON and CSV do not" {
    cd "$BATS_FILE_TMPDIR"
    for command in loops profile calltree; do
        run -0 hotloop $command t.hlt
        assert_contains "$output" " geo::total<...>(int)"
        assert_contains "$output" " geo::total<long, int>(int)"
        [[ $output != *"long geo::"* ]]
        for format in --json --csv; do
            assert_contains "$(hotloop $command t.hlt $format)" \
                "int geo::total<int, std::pair<unsigned long, unsigned long> >(int)"
        done
    done
}

@test "--function and --start-at match without types, and suggest a near name" {
    cd "$BATS_FILE_TMPDIR"
    assert_json '[.loops[].trips]' '[2000]' loops t.hlt --function 'geo::total<long, int>'
    assert_json '[.loops[].trips]' '[3000,2000]' loops t.hlt --function std::accumulate
    assert_json '[.paths[].function] | unique' '["main"]' profile t.hlt --function spin
    assert_json '[.loops[] | select(.trips >= 1000) | .trips]' '[3000,2000]' loops t.hlt --start-at geo::total
    for command in "profile t.hlt" "loops t.hlt" "diff t.hlt t.hlt"; do
        # shellcheck disable=SC2086 # several words
        run -0 hotloop $command --function total
        assert_contains "$output" "is in function 'total'; did you mean 'geo::total'?"
    done
    assert_equal "$(hotloop loops t.hlt --function spin 2>&1 >/dev/null)" ""
    assert_refuses 1 "did you mean 'geo::total'?" loops t.hlt --start-at geo::totl
}

@test "a Rust loop has the user's line too" {
    cat >main.rs <<'EOF'
use std::hint::black_box;
#[inline(never)]
fn sum<T: Copy + Into<u64>>(cells: &[T]) -> u64 {
    cells.iter().fold(0, |sum, &cell| black_box(sum + cell.into()))
}
fn main() { black_box(sum(black_box(&[7u32; 5000]))); }
EOF
    rustc -O -g -C llvm-args=-unroll-runtime=false main.rs
    hotloop record -o t.hlt -- ./main
    assert_json '.loops | map([.trips, .where, (.inlined[0].function | test("fold"))])' \
        '[[5000,"main.rs:4",true]]' loops t.hlt --function main::sum
}
