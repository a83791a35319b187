#!/usr/bin/env bats
# The loops of compiled programs are those of their source, whatever the optimiser did to them.
# Slow suite: about 15 s.

load ../../support/helpers
load ../../support/cross
load ../../sim/cli/programs

CASES=$BATS_TEST_DIRNAME/programs
COUNTS='[.loops[] | [.entries, .trips]] | sort'
PLAIN=(-fno-unroll-loops -fno-tree-vectorize -w)

@test "each of eight kernels is one loop, with gcc and clang, with lines and without" {
    for compiler in gcc clang; do
        for lines in -g -g0; do
            COMPILER=$compiler record_source "$CASES/kernels.c" -O2 "$lines" "${PLAIN[@]}"
            assert_json '[.loops[] | select(.function | test("^k_")) | [.entries, .trips]] | [length, unique]' \
                '[8,[[1,20000]]]' loops t.hlt --module program --top 0
        done
    done
}

@test "arms that go back to different blocks are one loop, with the source's shares" {
    record_source "$CASES/three.c" -O2
    assert_json '[.loops[] | [.line, .entries, .trips, .top_one, .top_two]]' '[[10,1,30000,0.6,0.9]]' \
        loops t.hlt --function work
}

@test "a nest has its source's entries and arms, and a cold part belongs to it" {
    gcc -O2 -g "$CASES/arms.c" -o arms
    hotloop record -o t.hlt -- ./arms 1000 100
    assert_json '[.loops[] | [.depth, .entries, .trips, .top_one]]' '[[2,1000,100000,0.9],[1,1,1000,1]]' \
        loops t.hlt --function work
    assert_json '.loops[0].parent == .loops[1].head' true loops t.hlt --function work
    record_source "$CASES/cold.c" -O2
    assert_json "$COUNTS" '[[1,100],[100,100000]]' loops t.hlt --function f
}

# An optimiser peels the first half of the loop with the break, and then it does make 999 trips.
@test "a break in the middle, a condition with two halves, and a loop on one line" {
    for build in {gcc,clang}\ {-O0,-O2,-Os}; do
        echo "$build"
        COMPILER=${build% *} record_source "$CASES/conditions.c" "${build#* }" "${PLAIN[@]}"
        for function in either on_one_line; do
            assert_json "$COUNTS" '[[1,1000]]' loops t.hlt --function "$function"
        done
        [[ $build != *-O0 ]] || assert_json "$COUNTS" '[[1,1000]]' loops t.hlt --function broken_in_the_middle
    done
}

@test "an interpreter is one loop with a trip for each dispatch" {
    record_source "$CASES/computed_goto.c" -O2
    assert_json "$COUNTS" '[[1,20001]]' loops t.hlt --function run
}

# Each turn of the script is two instructions, and the rest of it is under a hundred.
@test "Lua's interpreter is one loop, although it is stripped" {
    hotloop record -o t.hlt -- lua5.4 -e 'local t = {1} for i = 1, 9 do t[1] = #t end local x = 0 for i = 1, 50000 do x = x + i end'
    assert_json '.loops[0] | [.depth, .entries, ((.trips - 100000) / 100 | floor)]' '[1,1,0]' loops t.hlt
}

@test "a loop has one row, however it was reached" {
    record_source "$CASES/tail_calls.c" -O2
    assert_json "$COUNTS" '[[3,3000]]' loops t.hlt --function work
}

@test "a loop outlives the exceptions that are caught below it, or in it" {
    g++ -O2 -g "$PROGRAMS/caught.cpp" -o caught
    hotloop record -o t.hlt -- ./caught throw
    assert_json "$COUNTS" '[[1,200]]' loops t.hlt --function outer
    for linking in -pie -static; do
        COMPILER=g++ record_source "$PROGRAMS/own_catch.cpp" -O2 "$linking"
        assert_json '[.loops[] | [.entries, .trips, .top_one]]' '[[1,200,0.9]]' loops t.hlt --function outer
    done
}

@test "a longjmp back to the loop's own setjmp makes no further loop" {
    record_source "$PROGRAMS/own_setjmp.c" -O2
    assert_json '[.loops[] | [.entries, .trips, .top_one]]' '[[1,200,0.9]]' loops t.hlt --function outer
}

@test "nor does it with the longjmp of Arm, AArch64 or RISC-V" {
    for machine in thumb aarch64 riscv64; do
        cross_cc $machine -O2 -g "$PROGRAMS/own_setjmp.c" -o program
        hotloop record -o t.hlt -- ./program
        assert_json '[.loops[] | [.entries, .trips, .top_one]]' '[[1,200,0.9]]' loops t.hlt --function outer
    done
}

# Each spends a few instructions and one swapcontext on a trip, and none of the other's time.
@test "two coroutines keep their loops apart" {
    record_source "$PROGRAMS/coroutines.c" -O2
    assert_json '[.loops[] | select(.function | test("producer|consumer")) | [.entries, .trips]]' \
        '[[1,1000],[1,1000]]' loops t.hlt --top 0
}

@test "routes inside callees count in the figures with calls" {
    record_source "$CASES/callee.c" -O2
    assert_json '.loops[] | [.top_one, .top_one_with_calls, .top_two_with_calls, .entropy_with_calls, .own_share < 0.5]' \
        '[1,0.25,0.5,2,true]' loops t.hlt --function walk
}

@test "on RISC-V, a test at the top is no trip, with lines or without" {
    for lines in -g -g0; do
        riscv64-unknown-elf-gcc -Os "$lines" -march=rv64imac_zicsr -mabi=lp64 -mcmodel=medany -nostdlib \
            "$ROOT/tests/traces/import/firmware/start.s" "$CASES/callee.c" -o callee
        timeout 60 qemu-riscv64 -d exec,nochain -D log ./callee
        hotloop import log --elf callee -o t.hlt
        assert_json "$COUNTS" '[[1,20000]]' loops t.hlt --function walk
    done
}

@test "on Arm, a conditional return at the top is the loop's test, and no trip" {
    cat >top.s <<'END'
    .globl _start
_start:
    mov r0, #100
    bl count
    mov r0, #50
    bl count
    mov r7, #1
    svc #0
    .type count, %function
count:
    cmp r0, #0
    bxeq lr
    add r1, r1, r0
    eor r2, r2, r1
    add r3, r3, r2
    sub r0, r0, #1
    b count
    .size count, . - count
END
    cross_cc arm -static -nostdlib top.s -o top
    hotloop record -o t.hlt -- ./top
    assert_json '[.loops[] | [.entries, .trips, .top_one]]' '[[2,150,1]]' loops t.hlt --function count
}

@test "a pattern is predicted from two iterations, and a coin from none" {
    record_source "$CASES/period.c" -O0
    predicted='.loops[] | [.top_one, .predicted_from_1, .predicted_from_2, .predicted_from_4, .predicted_from_8 | . * 10 | round]'
    assert_json "$predicted" '[5,5,10,10,10]' loops t.hlt --function paired
    assert_json "$predicted" '[5,5,5,5,5]' loops t.hlt --function tossed
}
