#!/usr/bin/env bats
# The example's boards, simulated at their pins. tests/bench/5-boards routes them.
# Slow suite: about 20 s.

load ../../support/helpers
load example

setup_file() {
    ! is_full || write_example
}

@test "each board takes firmware through its UART, and sends back its output and the dump" {
    full_only
    gcc -O2 "$BATS_TEST_DIRNAME/library.c" -o host
    for board in icebreaker hx8k; do
        example BOARD=$board board-sim STACK_KB=1 SOURCES="$BATS_TEST_DIRNAME/library.c"
        sed '/^main returned 0 /,$d' "$EXAMPLE/build/$board/console.log" | diff - <(./host)
        assert_json '[.paths[].function] | any(. == "memset")' true \
            decode "$EXAMPLE/build/$board/console.log" --elf "$EXAMPLE/build/$board/firmware.elf"
    done
}

# Yosys can accept SystemVerilog and then build another circuit than Verilator does.
@test "the system as Yosys reads it prints the same, and dumps the same table" {
    full_only
    example simulate >/dev/null
    cp "$EXAMPLE/build/console.log" expected
    local sources
    sources=$(cut -d ' ' -f 3- "$EXAMPLE/build/hardware.txt")
    (cd "$EXAMPLE" && yosys -q -w "Replacing memory" -p "read_verilog -sv $sources
        prep -flatten -top system; write_verilog -noattr netlist.v")
    sed -i '0,/);$/s//); parameter RamBytes = 0;/' "$EXAMPLE/netlist.v"
    example simulate RTL=netlist.v >/dev/null 2>&1
    diff expected "$EXAMPLE/build/console.log"
    grep -q '@hl entry' expected
}
