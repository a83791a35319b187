#!/usr/bin/env bats
# The library's unwinder, built for AArch64 and run under QEMU.

load ../../support/helpers
load ../../support/cross

PROGRAMS=$BATS_TEST_DIRNAME/programs
LIBRARY=$ROOT/traces/interpose/library

# unwinds_as_libgcc COMPILER: which builds both the unwinder and the program.
unwinds_as_libgcc() {
    mkdir include && cp /usr/include/dwarf.h include
    "$1" aarch64 -O2 -shared -fPIC -fvisibility=hidden -D_GNU_SOURCE -I"$ROOT" -Iinclude \
        -Wl,--defsym=__etext=_etext "$PROGRAMS/unwinding.c" "$LIBRARY"/{cfi,unwind}.c -o unwinding.so
    for flags in -O0 -O2 "-O2 -fomit-frame-pointer" "-O2 -mbranch-protection=pac-ret"; do
        # shellcheck disable=SC2086 # several flags
        "$1" aarch64 $flags -D_GNU_SOURCE "$PROGRAMS/frames.c" ./unwinding.so -o frames
        assert_equal "$flags: $(cross_run aarch64 ./frames | head -1)" "$flags: same"
    done
}

@test "on AArch64, stacks through clang's frames are those that libgcc finds" {
    unwinds_as_libgcc cross_cc
}

@test "on AArch64, stacks through GCC's frames are those that libgcc finds" {
    full_only
    unwinds_as_libgcc cross_gcc
}
