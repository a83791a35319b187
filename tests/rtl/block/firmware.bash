# Builds firmware.c with the real cross compiler, runs it in QEMU, and replays that into a block.
# shellcheck shell=bash disable=SC2034

# As bench.h numbers them.
RVFI_AXI=0 ETRACE_WISHBONE=1 RVFI64_WISHBONE=4

# cross XLEN OUTPUT STARTUP ARGS...: the start-up code takes traps, and needs t2, t5 and t6.
cross() {
    local abi=lp64
    [[ $1 == 32 ]] && abi=ilp32
    riscv64-unknown-elf-gcc -march="rv$1imc_zicsr" -mabi="$abi" -mcmodel=medany -g -O1 -nostdlib \
        -ffreestanding -ffixed-t2 -ffixed-t5 -ffixed-t6 -Ttext=0x80000000 -o "$2" \
        "$ROOT/tests/traces/import/firmware/$3" "$ROOT/tests/rtl/block/firmware.c" "${@:4}"
}

# emulate XLEN PROGRAM [ICOUNT]: makes PROGRAM.log, and from it PROGRAM.hlt.
emulate() {
    timeout 60 "qemu-system-riscv$1" -M spike -display none -serial null -monitor none -bios none \
        -kernel "$2" -d exec,nochain,int -D "$2.log" -singlestep -icount "${3:-0}"
    hotloop import "$2.log" --elf "$2" -o "$2.hlt" 2>/dev/null
}

# replay BLOCK PROGRAM [FIRST LAST]: prints the driver's dump.
replay() {
    timeout 60 "$BUILD/tests/rtl/block/replay" "$@" <"$2.log"
}
