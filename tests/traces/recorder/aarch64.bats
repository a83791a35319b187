#!/usr/bin/env bats
# The two recorders for AArch64, the Valgrind tool and QEMU's plug-in, against each other.
# Only make test-full runs them: the tool is cross-built, against a package that is downloaded.

load ../../support/helpers
load ../../support/cross
load aarch64
load programs

setup_file() {
    ! is_full || build_aarch64_tool
}

setup() {
    full_only
    cd "$BATS_TEST_TMPDIR" || return
}

# lines_of TRACE: its branches, and its count of instructions.
lines_of() {
    hotloop dump "$1"
    hotloop info "$1" --json | jq -c '[.architecture, .instructions, .complete]'
}

# recorders_agree "KIND..." PROGRAM ARGS...: each KIND must occur, or that would prove little.
recorders_agree() {
    local kind kinds=$1
    shift
    record_with_valgrind valgrind.hlt "$@"
    hotloop record -q -o qemu.hlt -- "$@"
    lines_of valgrind.hlt >valgrind.txt
    lines_of qemu.hlt >qemu.txt
    diff valgrind.txt qemu.txt | head -20
    cmp valgrind.txt qemu.txt
    for kind in $kinds; do
        grep -q " $kind " qemu.txt
    done
}

@test "odd branches, exclusive stores, a signal and a fault are the same under both" {
    cross_cc aarch64 -static -nostdlib "$PROGRAMS/aarch64.S" -o program
    recorders_agree "taken not-taken jump ijump call icall ret trap trap-ret" ./program
    assert_json '.kinds | [.trap, ."trap-ret"]' '[6,6]' info valgrind.hlt
}

# It has no C library, whose start looks at the processor: each recorder makes up its own.
@test "what gcc and clang make of random loops is the same under both" {
    gcc -O1 "$ROOT/tests/models/loops/programs/nests.c" -o nests
    ./nests 100 >nest.c
    cat >>nest.c <<'END'
int exit_call = 93;
void _start(void) { main(); __asm__ volatile("mov x8, %0; mov x0, #0; svc #0" : : "r"((long)exit_call)); }
END
    for compile in "cross_gcc -O2" "cross_cc -O0"; do
        "${compile% *}" aarch64 "${compile#* }" -static -nostdlib -ffreestanding -w \
            -I"$ROOT/tests/models/loops/programs" nest.c -o program
        recorders_agree "taken not-taken jump call ret" ./program
    done
}

@test "both obey the marks of a dynamic program, and name its loops" {
    cross_cc aarch64 -O1 -g -I"$BUILD/include" "$PROGRAMS/phases.c" -o phases
    record_with_valgrind valgrind.hlt ./phases -SP-
    hotloop record -q -o qemu.hlt -- ./phases -SP-
    # The two load it at different addresses.
    diff <(hotloop dump valgrind.hlt | cut -d ' ' -f 3,5 | uniq -c) <(hotloop dump qemu.hlt | cut -d ' ' -f 3,5 | uniq -c)
    for trace in valgrind.hlt qemu.hlt; do
        assert_json '[.loops[] | [.function, .entries, .trips]]' '[["second",1,200002]]' loops "$trace"
    done
}
