# What the tests of recording under QEMU share.
# shellcheck shell=bash disable=SC2034 # the suites use the variables

FOREIGN=$ROOT/tests/traces/recorder/foreign
FIRMWARE=$ROOT/tests/traces/import/firmware

# for_machines FUNCTION MACHINE...: calls it for each. Plain make test takes only the first.
for_machines() {
    local check=$1 machine
    shift
    is_full || set -- "$1"
    for machine; do
        echo "on $machine" >&2
        rm -f ./*.hlt
        "$check" "$machine"
    done
}

# build_for MACHINE SOURCE [FLAGS...]: makes ./NAME.
build_for() {
    local name=${2##*/}
    cross_cc "$1" -O2 -g -D_GNU_SOURCE -pthread -I"$BUILD/include" "${@:2}" -o "${name%.*}"
}

# build_bare_riscv XLEN OUTPUT ARGS...
build_bare_riscv() {
    local abi=lp64
    [[ $1 == 32 ]] && abi=ilp32
    riscv64-unknown-elf-gcc -march="rv$1imac_zicsr" -mabi="$abi" -mcmodel=medany -g -O1 -nostdlib \
        -ffreestanding -ffixed-t5 -ffixed-t6 -I"$BUILD/include" -o "$2" "${@:3}"
}

# judge MACHINE LOG: the branches in a single-stepped log.
judge() {
    python3 "$FOREIGN/judge.py" "$@"
}

# dump_of TRACE: its lines, as the judge writes them.
dump_of() {
    hotloop dump "$1" | awk '!/^#/ { $1 = $1; print }'
}

# assert_agrees_with_log MACHINE PROGRAM: records it, and compares with plain QEMU's steps. The
# environment is empty and the address space fixed, so that both runs lay out memory alike.
assert_agrees_with_log() {
    local qemu step=-singlestep same=(timeout 120 env -i "PATH=$PATH")
    [[ $1 != *64 ]] || same+=(QEMU_RESERVED_VA=2G)
    qemu=$(command -v "qemu-${1/thumb/arm}")
    "$qemu" -h | grep -q one-insn-per-tb && step=-one-insn-per-tb
    "${same[@]}" "$HOTLOOP" record -o t.hlt -- "$2"
    "${same[@]}" "$qemu" -L "$(cross_sysroot "$1")" $step -d exec,nochain,in_asm,strace -D log "$2"
    judge "$1" log >expected
    dump_of t.hlt | diff expected - | head -n 20 >differences
    assert_equal "$(cat differences)" ""
    (($(wc -l <expected) > 100))
}
