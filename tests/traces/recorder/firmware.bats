#!/usr/bin/env bats
# Firmware, recorded under qemu-system. With -icount a run repeats, interrupts and all, so that it can
# be compared with QEMU's single steps.

load ../../support/helpers
load ../../support/cross
load programs
load foreign/foreign

QUIET=(-display none -serial null -monitor none -nic none)
SPIKE=(-M spike -bios none "${QUIET[@]}")

# The lines up to any final `j halt`, which spins until QEMU gets round to exiting.
until_halt() {
    awk '$3 == "jump" && $2 "" == $4 "" { exit } { print }'
}

# assert_firmware_agrees MACHINE LEAST_TRAPS COMMAND...
assert_firmware_agrees() {
    timeout -k 1 30 "$HOTLOOP" record -o t.hlt -- "${@:3}" </dev/null
    timeout -k 1 30 "${@:3}" -singlestep -d exec,nochain,in_asm,int -D log </dev/null
    judge "$1" log | until_halt >expected
    dump_of t.hlt | until_halt | diff expected - | head -n 20 >differences
    assert_equal "$(cat differences)" ""
    (($(grep -c ' trap ' expected) >= $2))
    assert_json '[.paths[] | select(.function == "by_pointer") | [.count, .line]]' '[[298,35]]' \
        profile t.hlt
    assert_json '[.source, .complete]' '["qemu-system",true]' info t.hlt
}

@test "an ecall, a fault in mid-block and an interrupt are exact on RISC-V" {
    for xlen in 32 $(! is_full || echo 64); do
        build_bare_riscv "$xlen" machine -Ttext=0x80000000 "$FIRMWARE"/{machine.s,loops.c}
        assert_firmware_agrees riscv 300 "qemu-system-riscv$xlen" "${SPIKE[@]}" -kernel machine \
            -icount 0
        hotloop record -o free.hlt -- "qemu-system-riscv$xlen" "${SPIKE[@]}" -kernel machine
        dump_of free.hlt | until_halt | cmp - expected
    done
}

@test "so is a timer's interrupt after any kind of instruction" {
    full_only
    build_bare_riscv 64 timer -Ttext=0x80000000 "$FIRMWARE"/{timer.s,loops.c}
    assert_firmware_agrees riscv 200 qemu-system-riscv64 "${SPIKE[@]}" -kernel timer \
        -icount shift=1,sleep=off
}

@test "processors that run at once each get their own traps" {
    full_only
    build_bare_riscv 64 harts -Ttext=0x80000000 -Wl,--no-relax "$FOREIGN/harts.s"
    timeout -k 1 30 "$HOTLOOP" record -o t.hlt -- qemu-system-riscv64 -M virt -smp 4 -bios none \
        "${QUIET[@]}" -kernel harts
    assert_equal "$(dump_of t.hlt | awk '$3 == "trap" { n[$1]++ } END { print n[1], n[2], n[3], n[4] }')" \
        "1000 2000 3000 4000"
}

# build_bare_arm TARGET ADDRESS START FLAGS...
build_bare_arm() {
    echo "SECTIONS { . = $2; .text : { *(.text* .rodata*) } . = ALIGN(4096); .bss : { *(.bss*) }
        /DISCARD/ : { *(.ARM.exidx*) } }" >layout.ld
    clang --target="$1" -fuse-ld=lld -g -O1 -nostdlib -ffreestanding -Wl,-T,layout.ld \
        "$FOREIGN/$3" "$FIRMWARE/loops.c" "${@:4}" -o firmware
}

@test "so are a Cortex-M's exceptions, on either stack and tail-chained" {
    full_only
    build_bare_arm thumbv7m-none-eabi 0 cortex_m.S
    assert_firmware_agrees thumb 200 qemu-system-arm -M mps2-an385 "${QUIET[@]}" -semihosting \
        -kernel firmware -icount shift=3,sleep=off
}

@test "so are a Cortex-A's, in 64 and in 32 bits" {
    full_only
    local board=(-M virt "${QUIET[@]}" -semihosting -kernel firmware -icount "shift=4,sleep=off")
    build_bare_arm aarch64-none-elf 0x40200000 cortex_a.S -ffixed-x18 -mgeneral-regs-only
    assert_firmware_agrees aarch64 200 qemu-system-aarch64 -cpu cortex-a53 "${board[@]}"
    build_bare_arm armv7a-none-eabi 0x40200000 cortex_a.S -mthumb -mcpu=cortex-a15 -mfloat-abi=soft
    assert_firmware_agrees arm 200 qemu-system-arm -cpu cortex-a15 "${board[@]}"
}

@test "firmware can use marks and windows, and may come by the loader device" {
    cat >marked.c <<'EOF'
#include <hotloop/marks.h>
#include "counted.h"
COUNTED_LOOP(before)
COUNTED_LOOP(within)
int main(void) { before(50); HOTLOOP_START(); within(70); HOTLOOP_STOP(); before(50); return 0; }
EOF
    build_bare_riscv 32 a,b -Ttext=0x80000000 -I"$PROGRAMS" "$FIRMWARE/machine.s" marked.c
    hotloop record -o t.hlt -- qemu-system-riscv32 "${SPIKE[@]}" -kernel a,b
    assert_json '[.paths[] | [.function, .count]]' '[["within",70]]' profile t.hlt
    sed -i 's/HOTLOOP_ST[A-Z]*();//g; s/before(50); return/return/' marked.c
    build_bare_riscv 32 a,b -Ttext=0x80000000 -I"$PROGRAMS" "$FIRMWARE/machine.s" marked.c
    # Only -kernel tells QEMU how this firmware exits, so this run must be ended from outside.
    hotloop record -o u.hlt --start-at before --count 5k --then-kill -- qemu-system-riscv32 \
        "${SPIKE[@]}" -device loader,file=a,,b
    assert_equal "$(paths_in before u.hlt)" 50
}

@test "firmware that QEMU cannot load leaves an earlier trace as it was" {
    hotloop record -o t.hlt -- true
    cp t.hlt earlier
    run -125 hotloop record -o t.hlt -- qemu-system-arm -M mps2-an385 "${QUIET[@]}" -kernel missing.elf
    assert_contains "$output" "QEMU could not start the firmware"
    cmp t.hlt earlier
}

@test "a command that uses QEMU's log is refused" {
    assert_refuses 2 "leave out QEMU's -d" record -o t.hlt -- qemu-system-riscv32 -d int
}
