#!/usr/bin/env bats
# The recorder against the processor itself, line for line.
# Slow suite: about 10 s.

load ../../support/helpers
load programs

setup_file() {
    gcc -O2 -D_GNU_SOURCE "$BATS_TEST_DIRNAME/stepper.c" -o "$BATS_FILE_TMPDIR/stepper"
}

# matches_processor PROGRAM KIND...: each KIND must occur, or the comparison would prove little.
matches_processor() {
    local program=$1 kind
    shift
    objdump -d --insn-width=16 "$program" | "$BATS_FILE_TMPDIR/stepper" "./$program" >stepped.txt
    # At this level Valgrind checks the code that the recorder makes.
    hotloop record -o recorded.hlt --valgrind-option --sanity-level=2 -- "./$program"
    hotloop dump recorded.hlt >recorded.txt
    echo "# instructions $(hotloop info recorded.hlt --json | jq .instructions)" >>recorded.txt
    diff stepped.txt recorded.txt | head -20
    cmp stepped.txt recorded.txt
    for kind; do
        grep -q " $kind " stepped.txt
    done
}

every_build_matches() {
    local name=$1 level bits
    shift
    for COMPILER in gcc clang; do
        for level in -O0 -O2; do
            for bits in -m64 $(valgrind_has_32_bits && echo -m32); do
                echo "$COMPILER $level $bits"
                build_bare "$name.c" "$level" "$bits"
                matches_processor "$name" "$@"
            done
        done
    done
}

@test "jump tables, tail calls, recursion and long blocks are what the processor retires" {
    every_build_matches compiled_flow taken not-taken jump ijump call ret
}

@test "rep, lock, loop, jrcxz and jumps to the next instruction are what the processor retires" {
    every_build_matches odd_instructions taken not-taken jump ijump call icall ret
}

@test "nested signals and faults in mid-block are what the processor retires" {
    every_build_matches exact_signals trap trap-ret
}

@test "a 32-bit program is marked as such, also when a 64-bit one runs it" {
    valgrind_has_32_bits || skip "this Valgrind runs only 64-bit programs"
    build processes.c -m32
    hotloop record -o x.hlt -- sh -c 'exec ./processes plain'
    assert_json .architecture x86-64 info x.hlt
    assert_json .architecture x86 info x.1.hlt
    assert_equal "$(paths_in in_exec x.3.hlt)" 300
}
