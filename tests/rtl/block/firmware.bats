#!/usr/bin/env bats
# From C source through QEMU, a trace port, the block, its bus and its driver, back to source lines.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # firmware.bash names the blocks

load ../../support/helpers
load firmware

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cross 32 firmware machine.s
    emulate 32 firmware
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# same_paths DUMP PROGRAM: the code alone gives the ids and counts of the exact profile.
same_paths() {
    local legible='select(.function != "poll" and .function != "interpret")'
    assert_json "[.paths[] | $legible | [.id, .estimate, .latch]] | sort" \
        "$(hotloop profile "$2.hlt" --json | jq -c "[.paths[] | $legible | [.id, .count, .latch]] | sort")" \
        decode "$1" --elf "$2"
}

@test "RV32IMC firmware's known hot paths come out of the block" {
    replay "$RVFI_AXI" firmware >dump
    # A loop's first turn has no back edge before it. Nor has refill's last one after it, and the
    # loop of machine.s, which takes three traps in each of its 100 turns, is left the same way.
    assert_json '[.paths[] | [.function, .estimate, .folded]] | sort' \
        '[["interpret",399,true],["poll",699,true],["refill",1000,false],["sample",1000,false],["sample",2999,false],["trapping_loop",98,false]]' \
        decode dump --elf firmware
    assert_json '[.paths[] | select(.function == "sample") | any(.rows[]; .text | test("refill"))]' \
        '[false,true]' decode dump --elf firmware
    same_paths dump firmware
    assert_json '[.scores.overlap, .formed, .dropped, .branches]' \
        "[1,6195,0,$(hotloop info firmware.hlt --json | jq .branches)]" decode dump --trace firmware.hlt
}

@test "through E-Trace and Wishbone, narrow counters and 12-bit heads find the same paths" {
    replay "$ETRACE_WISHBONE" firmware >narrow
    assert_json '[.paths[].id] | sort' "$(hotloop profile firmware.hlt --json | jq -c '[.paths[].id] | sort')" \
        decode narrow --trace firmware.hlt
    assert_json '[.formed, .scale > 0, .scores.overlap > 0.95]' '[6195,true,true]' \
        decode narrow --trace firmware.hlt
}

@test "a range keeps one function's paths, and is applied to the trace that scores them" {
    local start size
    read -r start size _ < <(riscv64-unknown-elf-nm -S firmware | grep ' sample$')
    replay "$RVFI_AXI" firmware "0x$start" $((0x$start + 0x$size - 1)) >ranged
    assert_json '[.range_first, .scores.overlap, (.paths[] | .function, .estimate)]' \
        "[\"0x$start\",1,\"sample\",2999,\"sample\",1000]" decode ranged --trace firmware.hlt
}

@test "on RV64, timer interrupts after every kind of instruction change no weight" {
    cross 64 timed timer.s
    emulate 64 timed shift=1,sleep=off
    assert_json '.kinds.trap > 1000' true info timed.hlt
    replay "$RVFI64_WISHBONE" timed >wide
    local expected
    expected=$(hotloop detect timed.hlt --json --set "$(hotloop decode wide --trace timed.hlt --json |
        jq -r '.config | to_entries | map("\(.key)=\(.value)") | join(",")')" |
        jq -c '[.model.entries[] | [.path, .estimate]]')
    assert_json '[.paths[] | [.id, .estimate]]' "$expected" decode wide --elf timed --trace timed.hlt
    assert_json '[.paths[].function] | unique' '["interpret","poll","refill","sample"]' decode wide --elf timed

    # E-Trace hides some targets from the block. That loses paths, and must make up none. It loses
    # branches too, so only a window makes decode take the trace.
    replay "$ETRACE_WISHBONE" timed >hidden
    assert_json '[.formed < 6097, .formed > 4000, all(.paths[]; .true_weight)]' '[true,true,true]' \
        decode hidden --trace timed.hlt --count 1G
}

@test "the driver needs nothing else, even on RV32E without optimisation, and suits C++" {
    for level in -O0 -Os -O2; do
        riscv64-unknown-elf-gcc -march=rv32e -mabi=ilp32e -std=c99 -pedantic -Wall -Wextra -Werror \
            -ffreestanding $level -c "$ROOT/rtl/driver/hl_block.c" -o driver.o
        assert_equal "$(riscv64-unknown-elf-nm -u driver.o)" ""
    done
    g++ -fsyntax-only -x c++ "$ROOT/rtl/driver/hl_block.h"
}

@test "the RTL's constants, the header and the manual follow registers.txt" {
    mkdir -p copy/docs copy/rtl
    cp -r "$ROOT"/rtl/{bus,driver,block.f,block.mk} copy/rtl
    cp "$ROOT/docs/block.md" copy/docs
    check() { env -u MAKEFLAGS make -s -C copy -f rtl/block.mk BUILD=build HOME_DIR=build "$@"; }
    check lint-registers
    sed -i 's/^register DROPS 0x70/register DROPS 0xfc/' copy/rtl/bus/registers.txt
    run -2 check lint-registers
    check registers lint-registers
    grep -q "RegDrops = 6'd63" copy/rtl/bus/hl_regs_pkg.sv
    grep -q 'HL_BLOCK_DROPS 0xfc' copy/rtl/driver/hl_block_regs.h
    grep -q '| 0xfc | .DROPS' copy/docs/block.md
    echo 'register OTHER 0xfc r Taken.' >>copy/rtl/bus/registers.txt
    run -2 check registers
    assert_contains "$output" "taken"
}
