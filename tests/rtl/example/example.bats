#!/usr/bin/env bats
# handoff --example, and make in the folder that it writes.
# Slow suite: about 15 s.

load ../../support/helpers
load example

setup_file() {
    write_example
}

# fails PART VARIABLES...: make fails on the program on standard input, and says so.
fails() {
    cat >program.c
    run ! example SOURCES=program.c "${@:2}"
    assert_contains "$output" "$1"
    [[ $output != *Overlap* ]]
}

@test "make runs the demo, and ends with the overlap" {
    run -0 example
    assert_contains "$output" "There are 303 primes below 2000."
    assert_contains "$output" "takes more than 124 Collatz steps." # 171 takes that many
    assert_contains "$output" collatz_steps
    # The table has one way, so two paths may want the same entry.
    [[ ${lines[-1]} =~ ^"Overlap with the exact profile: "(0\.99.|1\.000)$ ]]
    [[ $output != *@hl* && $output != *arning* ]]
    assert_json '[.branches, .kinds.trap > 10]' \
        "[$(hotloop decode "$EXAMPLE/build/console.log" --json | jq .branches),true]" \
        info "$EXAMPLE/build/exact.hlt"
}

@test "the user's files are found from where make starts, and the log is what QEMU runs" {
    echo 'int sum(int n); int main(void) { return sum(1000) != 499500; }' >main.c
    echo 'int sum(int n) { volatile int s = 0; for (int i = 0; i < n; i++) s += i; return s; }' >sum.c
    run -0 example SOURCES="main.c $PWD/sum.c"
    assert_contains "$output" "main returned 0 after"
    cp "$EXAMPLE"/build/{firmware.elf,exact.hlt,console.log} .
    emulate firmware.elf -d exec,nochain,int -D qemu.log
    hotloop import qemu.log --elf firmware.elf -o qemu.hlt
    local paths='[.paths[] | select(.function == "sum") | [.id, .count, .instructions]]'
    assert_json "$paths" "$(hotloop profile qemu.hlt --json | jq -c "$paths")" profile exact.hlt
    # The first turn has no back edge before it, and the last has none after it.
    assert_json '.paths[0] | [.function, .estimate]' '["sum",998]' decode console.log --elf firmware.elf
}

@test "make rebuild gives the block's profile to the compiler, and a wrong guess costs no more" {
    full_only
    cat >guess.c <<'END'
volatile unsigned sink;
int main(void)
{
    for (unsigned i = 0; i < 5000; i++) {
        if (sink == 0)
            sink = 0;
        else
            sink = sink * 5 + 3;
    }
    return (int)sink;
}
END
    for compiler in riscv64-unknown-elf-gcc clang; do
        run -0 example rebuild SOURCES=guess.c COMPILER=$compiler
        assert_equal "$(grep -c "main returned 0" <<<"$output")" 2
        [[ ${lines[-1]} =~ ^"Cycles: "([0-9]+)" without the profile, "([0-9]+)" with it" ]]
        # A taken branch costs 2 cycles more than one that falls through.
        ((BASH_REMATCH[1] - BASH_REMATCH[2] > 5000))
    done
}

@test "the user's folder may have a space in its name, and FLAGS may name headers in it" {
    mkdir -p "my work/include" "my work/src" && cd "my work"
    echo '#define ANSWER 42' >include/answer.h
    printf '#include <answer.h>\nint answer(void) { return ANSWER; }\n' >src/answer.c
    printf '#include <stdio.h>\nint answer(void); int main(void) { printf("%%d", answer()); }\n' >"my main.c"
    run -0 example SOURCES="'my main.c' src/*.c" FLAGS="-O1 -Iinclude"
    assert_contains "$output" $'\n42\nmain returned 0 after'
    cp -r "$EXAMPLE/.." block && touch my_core.sv
    EXAMPLE=block/example example build/hardware.txt CORE=my_core.sv
    grep -qF " ../../my_core.sv " block/example/build/hardware.txt
}

@test "a program without a loop gets no score" {
    echo 'int main(void) { return 0; }' >main.c
    run -0 example SOURCES=main.c
    assert_equal "${lines[-1]}" "The trace has no path, so there is nothing to score."
}

@test "a program that cannot run is told why" {
    fails "does not fit: with its stack of 16 KB it needs" <<<'volatile char a[200000];
        int main(void) { return a[0]; }'
    fails "still running after 100000 cycles" MAX_CYCLES=100000 <<<'int main(void) { for (;;); }'
    fails "a stack overflow" <<<'int f(volatile int n) { return f(n + 1) + n; }
        int main(void) { return f(0); }'
    fails "a load from nowhere: mcause 0x5, mtval 0x8." <<<'int *volatile p;
        int main(void) { return p[2]; }'
    fails "program.c:2: assertion failed: 1 > 2" <<<$'#include <assert.h>\nint main(void) { assert(1 > 2); }'
    fails "undefined reference to \`main'" <<<'int mian(void) { return 0; }'
    fails "there is no file absent.c" SOURCES=absent.c </dev/null
}

@test "without a multiplier, as on the iCEBreaker, printf divides though the program does not" {
    example build/system_tb
    cp -r "$EXAMPLE/.." block
    EXAMPLE=$PWD/block/example example firmware ARCH=rv32i
    run -0 "$EXAMPLE/build/system_tb" +firmware=block/example/build/firmware.bin +max_cycles=2000000
    assert_equal "${lines[0]}" "There are 303 primes below 2000."
}

@test "the example refuses a block that it cannot connect, and otherwise takes the one asked for" {
    assert_refuses 2 "RVFI and Wishbone" handoff --example --bus axi-lite -o out
    assert_refuses 2 "RVFI and Wishbone" handoff --example --adapter etrace -o out
    assert_refuses 2 "32-bit" handoff --example --parameter PcBits=64 -o out
    assert_refuses 2 "retire_width=1" handoff --example --set retire_width=2 -o out
    assert_refuses 2 "privilege mode" handoff --example --parameter Multitasking=0 -o out
    [ ! -e out ]
    assert_equal "$(hotloop config --config "$EXAMPLE/../config.ini")" \
        "$(hotloop config --preset tiny --set entries=256,update_cycles=3)"
    hotloop handoff --example --preset default --no-test --no-synth -o out
    assert_equal "$(hotloop config --config out/config.ini)" "$(hotloop config)"
}

@test "ordinary C prints what it prints on the host" {
    gcc -O2 "$BATS_TEST_DIRNAME/library.c" -o host
    for options in FLAGS=-O0 FLAGS=-fno-builtin COMPILER=clang; do
        example simulate SOURCES="$BATS_TEST_DIRNAME/library.c" $options | grep -v -e ^Compiling -e '^The firmware' -e '^main returned' >printed
        ./host | diff - printed
    done
}

@test "instructions cost what rv32_core says, tasks share an address, and the block interrupts" {
    run ! example simulate SOURCES="$BATS_TEST_DIRNAME/machine.c"
    assert_equal "$(printf '%s, ' "${lines[@]:1:8}")" "add 2/1, not-taken 2/1, taken 4/1, load 5/1, \
multiply 36/1, task 5 at 0x40000008 in mode 0, task 6 at 0x40000008 in mode 0, hot, "
    assert_contains "${lines[9]}" "a misaligned store: mcause 0x6, mtval 0x1."
}

@test "the log follows the block through a clear, a freeze and a stop" {
    cat >program.c <<'C'
#include "system.h"
static __attribute__((noinline)) void spin(int n) { for (volatile int i = 0; i < n; i++); }
int main(void)
{
    spin(1000), hl_block_clear(&system_block), spin(100);
    hl_block_freeze(&system_block), spin(2000), hl_block_thaw(&system_block), spin(200);
    hl_block_stop(&system_block), spin(4000), hl_block_start(&system_block), spin(400);
}
C
    run -0 example SOURCES=program.c
    assert_equal "${lines[-1]}" "Overlap with the exact profile: 1.000"
    # In each of three calls, the first and the last turn take other paths.
    assert_json '.paths[0] | [.function, .count]' '["spin",694]' profile "$EXAMPLE/build/exact.hlt"
    assert_json .branches "$(hotloop decode "$EXAMPLE/build/console.log" --json | jq .branches)" \
        info "$EXAMPLE/build/exact.hlt"
}

@test "an interrupt of under 200 instructions brings each hot path once, and the driver its blocks" {
    run -0 example optimiser
    assert_equal "$(sed -n 's/^Paths that became hot.*: //p' <<<"$output" | xargs)" "3 0 1"
    local spent blocks
    spent=$(sed -n 's/^The interrupt took \([0-9]*\) .*/\1/p' <<<"$output")
    ((spent < 200))
    # The logger saw as many in the last trap, and saw each path's blocks run in a row 2^10 times.
    assert_equal "$(awk '$3 == "trap" { n = 0; next } { n += $5 } $3 == "trap-ret" { last = n }
        END { print last }' "$EXAMPLE/build/branches.txt")" "$spent"
    awk '{ printf "%s ", $4 }' "$EXAMPLE/build/branches.txt" >targets
    while read -r blocks; do
        (($(grep -oF "$blocks" targets | wc -l) >= 1024))
    done < <(sed -n 's/^  blocks \(.*\),.*/\1/p' <<<"$output")
    assert_equal "$(grep -c '^  blocks 0x' <<<"$output")" 4
}

@test "two tasks at the same addresses mix without a flush, and not with one" {
    run -0 example tasks
    local switches a b others
    read -r switches a b others < <(sed -n 's/^nothing//p' <<<"$output")
    ((others > 0))
    # A task's first and last turns make no path, nor does one that a switch cuts.
    read -r switches a b others < <(sed -n 's/^flush//p' <<<"$output")
    ((others == 0 && a <= 2998 && b <= 2998 && a + b >= 2 * 2998 - switches))
    read -r switches a b others < <(sed -n 's/^freeze unless A//p' <<<"$output")
    ((others == 0 && b == 0 && a <= 2998 && a >= 2998 - switches / 2))
}
