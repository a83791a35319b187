#!/usr/bin/env bats
# The lines and variables that `heap` and `locks` blame, in real programs.

load ../../support/helpers

@test "Rust's allocations are counted for the program's lines, not the library's" {
    cat >grow.rs <<'EOF'
fn main() {
    let wide = vec![1u64; 100_000];
    let narrow = vec![1u32; 100_000];
    let parsed: Result<Vec<u16>, _> = (0..40_000).map(|_| "7".parse()).collect();
    println!("{:p} {:p} {:p}", &wide[0], &narrow[0], &parsed.unwrap()[0]);
}
EOF
    for level in 0 $(! is_full || echo 2); do
        rustc -g "-Copt-level=$level" grow.rs
        hotloop threads -o grow.hle ./grow
        assert_json '[.heap.sites[:3][] | [(.file | sub(".*/"; "")), .line]] + [.heap.sites[:2][].bytes]' \
            '[["grow.rs",2],["grow.rs",3],["grow.rs",4],800000,400000]' heap grow.hle
    done
}

@test "a lock that is a member keeps its name with split DWARF" {
    cat >bank.c <<'EOF'
#include <pthread.h>
struct { long balance; pthread_mutex_t guard; } bank = {0, PTHREAD_MUTEX_INITIALIZER};
int main(void) { return pthread_mutex_lock(&bank.guard) || pthread_mutex_unlock(&bank.guard); }
EOF
    for compiler in gcc clang; do
        for version in 4 5; do
            "$compiler" -g "-gdwarf-$version" -gsplit-dwarf -c bank.c
            "$compiler" -pthread bank.o -o bank
            hotloop threads -o bank.hle ./bank
            assert_json '.locks[].name' bank.guard locks bank.hle
        done
    done
}
