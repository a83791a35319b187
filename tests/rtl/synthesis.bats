#!/usr/bin/env bats
# What Yosys and Verilator make of the RTL.
# Slow suite: about 30 s.

load ../support/helpers
load parameters

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mapfile -t sources < "$ROOT/rtl/sources.f"
    cp "$ROOT"/rtl/*.sv "$BATS_TEST_DIRNAME/hl_twins_tb.sv" .
}

# yosys_with PARAMETERS SCRIPT
yosys_with() {
    yosys -q -p "read_verilog -sv ${sources[*]}; ${1:+chparam $1 hl_detector;} $2"
}

# memory_bits PARAMETERS: with the stack's bit for each slot, which is a register so that it can be cleared.
memory_bits() {
    yosys_with "$1" "hierarchy -top hl_detector; proc; flatten; tee -o stat.json stat -json;
                     tee -o held.txt stat w:*u_stack.held_q"
    jq ".design.num_memory_bits + $(awk '/Number of wire bits/ { print $NF; exit }' held.txt)" stat.json
}

storage_bits() {
    hotloop detect example.hlt --json "$@" | jq .storage_bits
}

# twins_agree WEIGHT
twins_agree() {
    yosys_with "-set Entries 32 -set CounterBits 6 -set StackDepth 5 -set Weight $1" \
        "synth -flatten -noalumacc -top hl_detector -run :fine; rename -top Twin;
         write_verilog -noattr twin.v"
    env -u MAKEFLAGS verilator --binary -Wno-fatal -Wno-lint -Wno-style -Wno-UNOPTFLAT \
        -DWEIGHT="$1" --top-module hl_twins_tb "${sources[@]}" twin.v hl_twins_tb.sv \
        -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0" > build.log
    obj_dir/Vhl_twins_tb | grep "same tables"
}

@test "verilator -Wall finds nothing at either end of the parameters' ranges" {
    make -s -C "$ROOT" lint-rtl
}

@test "the default synthesises for iCE40 with its table in block RAM" {
    yosys_with "" "synth_ice40 -top hl_detector; tee -o luts.txt select -list t:SB_LUT4;
                   tee -o rams.txt select -list t:SB_RAM40_4K"
    # Each way has a 35-bit tag and a 16-bit count, in RAMs that are 16 bits wide.
    [ "$(grep -c u_table rams.txt)" -eq $((4 * (3 + 1))) ]
    [ "$(wc -l < rams.txt)" -le 24 ]
    [ -s luts.txt ]
    [ "$(wc -l < luts.txt)" -le 2500 ]
}

@test "storage_bits is the size of the memories that Yosys finds" {
    echo "1 0x108 taken 0x100 1" | import_text example.hlt
    assert_equal "$(memory_bits "")" "$(storage_bits)"
    for settings in retire_width=3,buffer_depth=9,queue_depth=10,return_bits=20 \
        entries=24,ways=3,weight=instructions,stack_depth=5,filter_entries=8 \
        drain_period=32,fifo_depth=20 \
        key_bits=14,hash=skewed,filter_entries=32,filter_bits=3,ageing=100,update_cycles=3; do
        assert_equal "$(memory_bits "$(yosys_parameters --set $settings)")" "$(storage_bits --set $settings)"
    done
}

@test "the simulated RAM returns garbage when, and only when, a read meets a write" {
    iverilog -g2012 -o ram hl_ram.sv "$BATS_TEST_DIRNAME/hl_ram_tb.v"
    assert_equal "$(vvp -n ram | xargs)" "a1 xx b2"
}

@test "the circuit that Yosys builds keeps the RTL's table, even while it is being read" {
    twins_agree 0
    if is_full; then twins_agree 1; fi
}

@test "impossible parameters stop elaboration" {
    run verilator --lint-only --top-module hl_detector -GEntries=100 "${sources[@]}"
    [ "$status" -ne 0 ]
    [[ $output == *"Entries must be Ways times a power of two"* ]]
}
