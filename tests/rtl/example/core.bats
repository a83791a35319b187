#!/usr/bin/env bats
# The example's processor, instruction by instruction against QEMU. checked_socket.sv says how.
# Slow suite: about 15 s.

load ../../support/helpers
load example

setup_file() {
    ! is_full || write_example
}

compare() {
    awk -v rvfi="$EXAMPLE/build/rvfi.txt" -f "$BATS_TEST_DIRNAME/lockstep.awk" \
        -v stop="$(riscv64-unknown-elf-nm "$EXAMPLE/build/firmware.elf" | sed -n 's/ . exit$//p')" log
}

# agrees SOURCES VARIABLES...: prints the number of instructions before exit, if all of them agree.
agrees() {
    local core=(core/rv32_pkg.sv core/rv32_{decoder,registers,alu,multiplier,aligner,csrs,core}.sv)
    example simulate SOURCES="$1" CORE="${core[*]} $BATS_TEST_DIRNAME/checked_socket.sv" "${@:2}" >&2 &&
        emulate "$EXAMPLE/build/firmware.elf" -singlestep -icount 0 -d exec,cpu,nochain -D log >&2 &&
        compare
}

@test "random programs run as in QEMU, through every trap and under random interrupts" {
    full_only
    for seed in ${SEEDS:-1 2 3 4}; do
        awk -v seed="$seed" -v steps=3000 -f "$BATS_TEST_DIRNAME/random_program.awk" >random.s
        run -0 --separate-stderr agrees random.s MAX_CYCLES=1000000
        ((output > 10000))
        (($(grep -c interrupt "$EXAMPLE/build/rvfi.txt") > 20))
        # Of QEMU's mcause: all that the core can raise, but for misaligned loads and stores.
        assert_equal "$(awk '$1 == "mcause" { print $2 }' log | sort -u | sed 's/^0000000//' | xargs)" \
            "0 1 2 3 5 7 8 b 80000007"
    done
}

@test "compiled C runs as in QEMU, from GCC and from clang" {
    full_only
    for compiler in riscv64-unknown-elf-gcc clang; do
        run -0 --separate-stderr agrees "$BATS_TEST_DIRNAME/library.c" COMPILER=$compiler
        ((output > 5000))
    done
    sed -i '1000s/ [0-9]* [0-9a-f]*$/ 31 12345678/' "$EXAMPLE/build/rvfi.txt"
    run -1 compare
    assert_contains "$output" "but 12345678 in the core"
}
