# Building and running Linux programs for other machines: aarch64, arm, thumb and riscv64.
# shellcheck shell=bash

# cross_triple MACHINE: as Debian names its cross packages and their folders.
cross_triple() {
    case $1 in
    arm | thumb) echo arm-linux-gnueabihf ;;
    *) echo "$1-linux-gnu" ;;
    esac
}

# cross_sysroot MACHINE: the folder that has its C library.
cross_sysroot() {
    echo "/usr/$(cross_triple "$1")"
}

# cross_cc MACHINE ARGS...: compiles and links with clang.
cross_cc() {
    local machine=$1 flags=(-fuse-ld=lld)
    shift
    case $machine in
    arm | thumb) flags+=(-march=armv7-a "-m$machine") ;;
    riscv64)
        # lld 14 cannot relax, as the C library's objects require. And left to itself, clang takes
        # the start files of a bare-metal GCC for those of Linux.
        flags=(-fuse-ld=bfd -{B,L}{/usr/lib/gcc-cross/riscv64-linux-gnu/12,/usr/riscv64-linux-gnu/lib})
        ;;
    esac
    clang --target="$(cross_triple "$machine")" -Qunused-arguments "${flags[@]}" \
        -nostdlibinc -idirafter "$(cross_sysroot "$machine")/include" "$@"
}

# cross_gcc MACHINE ARGS...: the same with GCC, which only make test-full installs.
cross_gcc() {
    local machine=$1 flags=()
    shift
    case $machine in
    arm | thumb) flags=("-m$machine") ;;
    esac
    "$(cross_triple "$machine")-gcc-12" "${flags[@]}" "$@"
}

# cross_run MACHINE [QEMU'S OPTIONS] PROGRAM ARGS...: runs it under plain QEMU.
cross_run() {
    local machine=$1
    shift
    timeout 600 "qemu-${machine/thumb/arm}" -L "$(cross_sysroot "$machine")" "$@"
}
