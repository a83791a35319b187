#!/usr/bin/env bats
# RISC-V programs from the real cross compiler, run by the real QEMU.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../../support/cross

FIRMWARE=$BATS_TEST_DIRNAME/firmware

# cross XLEN OUTPUT ARGS...
cross() {
    local abi=lp64
    [[ $1 == 32 ]] && abi=ilp32
    riscv64-unknown-elf-gcc -march="rv$1imac_zicsr" -mabi="$abi" -mcmodel=medany -g -O1 -nostdlib \
        -ffreestanding -ffixed-t5 -ffixed-t6 -o "$2" "${@:3}"
}

# run_user XLEN PROGRAM LOG QEMU_ARGS...
run_user() {
    timeout 60 "qemu-riscv$1" -d exec,nochain -D "$3" "${@:4}" "./$2"
}

# run_machine XLEN PROGRAM LOG QEMU_ARGS...
run_machine() {
    timeout 60 "qemu-system-riscv$1" -M spike -display none -serial null -monitor none -bios none \
        -kernel "$2" -d exec,nochain,int -D "$3" "${@:4}"
}

# branches_of LOG PROGRAM: imports it to LOG.hlt, and prints the branches up to any final `j halt`.
branches_of() {
    hotloop import "$1" --elf "$2" -o "$1.hlt" 2>/dev/null &&
        hotloop dump "$1.hlt" | awk '$3 == "jump" && $2 "" == $4 "" { exit } { print }'
}

# The address of each instruction in a -singlestep log, but for those that QEMU then took back.
addresses_in() {
    awk -F/ '/^Trace/ { if (pc) print pc; pc = $2 }
        /^Stopped|^cpu_io_recompile/ { pc = "" }
        END { print pc }' "$1"
}

# The loops of loops.c. Entering one and leaving it are not paths of their own.
assert_loops() {
    assert_json '[.paths[] | select(.function == "by_pointer") | [.count, .outcomes, .line]]' \
        '[[298,"T",35]]' profile "$1"
    assert_json '[.paths[] | select(.function == "every_fourth") | .count] | sort' '[249,750]' profile "$1"
}

@test "a run under qemu-user has the counts and the names of its source" {
    for xlen in 32 64; do
        cross $xlen 'my "loops"' "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
        run_user $xlen 'my "loops"' log
        hotloop import log --elf 'my "loops"' -o run.hlt
        assert_loops run.hlt
        # main, its two callees and 250 notes; 300 calls by pointer; a return from each.
        assert_json '[.architecture, .complete, (.kinds | .call, .icall, .ret, .trap)]' \
            "[\"riscv$xlen\",true,253,300,553,0]" info run.hlt
    done
}

@test "blocks, single steps and bare addresses give the same trace" {
    for level in -O0 -O2 -Os; do
        cross 32 loops $level "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
        run_user 32 loops blocks
        run_user 32 loops steps -singlestep
        addresses_in steps >list
        branches_of blocks loops >expected
        branches_of steps loops | cmp - expected
        branches_of list loops | cmp - expected
        assert_json .instructions "$(wc -l <list)" info blocks.hlt
    done
}

@test "every bit of every offset is decoded, and long blocks are followed" {
    cross 64 reach "$FIRMWARE/reach.s"
    run_user 64 reach log
    hotloop import log --elf reach -o run.hlt
    # 117 transfers, 5 turns of 3,002 instructions, 4 jumps between them, and 4 more instructions.
    assert_json '[.instructions, (.kinds | .taken, ."not-taken", .jump, .trap)]' \
        '[15135,43,4,79,0]' info run.hlt
}

@test "a signal under qemu-user changes no path" {
    cross 64 signals "$FIRMWARE/signals.s"
    run_user 64 signals log
    hotloop import log --elf signals -o run.hlt
    assert_json '[.gaps, (.kinds | .trap, ."trap-ret")]' '[0,50,50]' info run.hlt
    assert_json '[.paths[] | [.count, .outcomes]]' '[[48,"T"]]' profile run.hlt
}

@test "an ecall, a fault and an interrupt on a bare machine change no path" {
    for xlen in 32 64; do
        cross $xlen machine -Ttext=0x80000000 "$FIRMWARE/machine.s" "$FIRMWARE/loops.c"
        run_machine $xlen machine blocks
        run_machine $xlen machine steps -singlestep -icount 0
        branches_of blocks machine >expected
        branches_of steps machine | cmp - expected
        assert_json '[.gaps, (.kinds | .trap, ."trap-ret")]' '[0,300,300]' info blocks.hlt
        # Of the loop's nine instructions, the ecall and the load never retire.
        assert_json '[.paths[] | select(.function == "trapping_loop" and .closed) | .count, .instructions]' \
            '[98,686]' profile blocks.hlt
        assert_loops blocks.hlt
    done
}

@test "timer interrupts inferred from bare addresses are those that QEMU announced" {
    cross 64 timer -Ttext=0x80000000 "$FIRMWARE/timer.s" "$FIRMWARE/loops.c"
    run_machine 64 timer log -singlestep -icount shift=1,sleep=off
    addresses_in log >list
    branches_of log timer >expected
    branches_of list timer | cmp - expected
    local traps
    traps=$(grep -c do_interrupt log)
    ((traps > 200))
    assert_json .kinds.trap "$traps" info list.hlt
    assert_loops list.hlt
}

# use_qemu_10: puts Debian 13's qemu-user, which is static, first on PATH.
use_qemu_10() {
    full_only
    RELEASE=trixie "$ROOT/scripts/unpack-packages" "$(dpkg --print-architecture)" "$HOTLOOP_CACHE/qemu-10" qemu-user
    PATH=$HOTLOOP_CACHE/qemu-10/usr/bin:$PATH
    assert_contains "$(qemu-riscv64 --version)" "version 10."
}

@test "QEMU 10's blocks and single steps give the trace that QEMU 7.2's do" {
    full_only
    for xlen in 32 64; do
        cross $xlen loops$xlen "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
        run_user $xlen loops$xlen old
        branches_of old loops$xlen >expected$xlen
    done
    use_qemu_10
    for xlen in 32 64; do
        run_user $xlen loops$xlen blocks
        run_user $xlen loops$xlen steps -one-insn-per-tb
        branches_of blocks loops$xlen | cmp - expected$xlen
        branches_of steps loops$xlen | cmp - expected$xlen
    done
}

@test "QEMU 10's vDSO leaves no gap: the clock is a call, and a signal's return a trap's" {
    use_qemu_10
    cross_gcc riscv64 -O1 -g -static "$FIRMWARE/vdso.c" -o vdso
    for steps in "" -one-insn-per-tb; do
        for what in clock raise timer; do
            timeout 60 qemu-riscv64 $steps -d exec,nochain -D log ./vdso $what >handled
            hotloop import log --elf vdso -o $what.hlt
            assert_json '[.gaps, (.kinds | .trap, ."trap-ret")]' "[0,$(<handled),$(<handled)]" info $what.hlt
        done
        assert_json '.loops[] | [.entries, .trips, .top_one]' '[1,1000,0.75]' loops clock.hlt --function read_clock
        assert_json .kinds.trap 50 info raise.hlt
        assert_json '[.loops[].entries]' '[1]' loops timer.hlt --function await_ticks
    done
    timeout 60 qemu-riscv64 -one-insn-per-tb -d exec,nochain -D log ./vdso clock
    hotloop import log --elf vdso -o clock.hlt
    assert_json .instructions "$(grep -c ^Trace log)" info clock.hlt
}

@test "a log of another machine is refused as that" {
    cross_cc aarch64 -static -nostdlib -Wl,-e,start "$ROOT/tests/sim/cli/programs/body.S" -o body
    cross_run aarch64 -d exec,nochain -D log ./body
    assert_refuses 1 "body is for aarch64, and the qemu format is read only for RISC-V; 'hotloop record'" \
        import log --elf body -o run.hlt
    assert_refuses 2 "run any other under 'hotloop record'" import log -o run.hlt
    cross_run aarch64 -d in_asm -D log ./body
    assert_refuses 1 "a QEMU log that does not say what ran" import log --elf body -o run.hlt
}

@test "a log that cannot give a true trace is refused" {
    cross 64 loops "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
    cross 64 rebuilt -O0 "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
    cross 64 moved -Ttext=0x500000 "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
    run_user 64 loops log
    qemu-riscv64 -d exec -D chained ./loops
    assert_refuses 1 "run it with -d exec,nochain" import chained --elf loops -o run.hlt
    assert_refuses 1 "the build that ran" import log --elf rebuilt -o run.hlt
    assert_refuses 1 "none of its addresses" import log --elf moved -o run.hlt
    assert_refuses 1 "overlaps" import log --elf loops --elf rebuilt -o run.hlt
    assert_refuses 1 "log: not an ELF file" import log --elf log -o run.hlt
    assert_refuses 1 "a program, not a trace" import loops -o run.hlt
    assert_refuses 2 "with --elf" import log -o run.hlt
    assert_refuses 2 "also an input" import log --elf loops -o loops
    [[ ! -e run.hlt ]]
    hotloop import log --elf moved --elf loops -o run.hlt
    assert_loops run.hlt
}
