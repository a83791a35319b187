# Runs the Valgrind tool for AArch64 on any machine: it is cross-built against Debian's arm64
# Valgrind, runs under QEMU, and feeds this build's own collector.
# shellcheck shell=bash

ARM64_VALGRIND=$HOTLOOP_CACHE/valgrind-arm64/usr

# For setup_file.
build_aarch64_tool() {
    local build=$BATS_FILE_TMPDIR/build
    local tools=$build/lib/hotloop/recorder
    "$ROOT/scripts/unpack-packages" arm64 "${ARM64_VALGRIND%/usr}" valgrind
    MAKEFLAGS='' make -s -C "$ROOT" "$tools/hotloop-arm64-linux" BUILD="$build" \
        CC="clang --target=aarch64-linux-gnu -Qunused-arguments" VALGRIND_ADDRESS=0x58000000 \
        VALGRIND_CORE="$ARM64_VALGRIND/lib/aarch64-linux-gnu/valgrind" \
        VALGRIND_INCLUDE="$ARM64_VALGRIND/include/valgrind"

    # Stands in for Valgrind's launcher, and puts $ARM_PROGRAM in the place of the program.
    mkdir "$BATS_FILE_TMPDIR/bin"
    cat >"$BATS_FILE_TMPDIR/bin/valgrind" <<END
#!/bin/bash
options=()
while [[ \$1 != -- ]]; do options+=("\$1") && shift; done
export VALGRIND_LAUNCHER=\$0
exec qemu-aarch64 -L "$(cross_sysroot aarch64)" "$tools/hotloop-arm64-linux" "\${options[@]}" \\
    -- "\$ARM_PROGRAM" "\${@:3}"
END
    chmod +x "$BATS_FILE_TMPDIR/bin/valgrind"
}

# record_with_valgrind TRACE PROGRAM ARGS...
record_with_valgrind() {
    PATH=$BATS_FILE_TMPDIR/bin:$PATH ARM_PROGRAM=$2 hotloop record -q -o "$1" -- /bin/true "${@:3}"
}
