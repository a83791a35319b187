#!/usr/bin/env bats
# The iCE40 netlist of the core, in four-state simulation under Icarus, against the model.
# Slow suite: about 40 s.
# shellcheck disable=SC2016 # jq expands its own variables

load ../support/helpers
load ../traces/recorder/programs
load parameters

# A real program's branches, as a 32-bit processor that retires one in every cycle would give them.
# Each is one of 8 instructions, so that at ipc=8 the model sees the same, and at ipc=24 three at once.
# It has no C library, whose branches would depend on the environment. Its first loop is left out.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build_bare compiled_flow.c -O0
    hotloop record -o flow.hlt -- ./compiled_flow
    local count=3000
    if is_full; then count=20000; fi
    for _ in {1..8}; do hotloop dump flow.hlt --skip-branches 2400; done | awk -v count=$count '
        function low(address) { address = "00000000" substr(address, 3); return substr(address, length(address) - 7) }
        BEGIN { split("taken not-taken jump ijump call icall ret trap trap-ret", names)
                for (i in names) kinds[names[i]] = i - 1 }
        !/^#/ && count-- > 0 {
            insns = 8 + early - $5 % 8
            early = $5 % 8
            print 1, "0x" low($2), $3, "0x" low($4), insns
            printf "%x%s%s%08x\n", kinds[$3], low($2), low($4), insns > "branches.hex"
        }' | import_text branches.hlt
    # The library starts every flip-flop at 0, which would hide a missing reset.
    sed '/^`define SB_DFF_INIT/s/initial.*//' \
        "$(dirname "$(realpath "$(command -v yosys)")")/../share/yosys/ice40/cells_sim.v" > cells.v
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/{branches.hex,branches.hlt,cells.v} "$ROOT"/rtl/*.sv .
}

# With these policies and no ageing, an entry's estimate crosses a threshold once and stays above,
# as long as the counters can still resolve it: one that is halved from 1 to 0 would cross again.
expected() {
    jq -r --argjson threshold "$1" '.config as $config | .model |
        pow(2; .scale + if $config.filter_entries > 0 then $config.filter_bits else 0 end) as $unit |
        if $unit > pow(2; $threshold) then error("the threshold is below one count") else . end |
        "cycles \(.cycles)", "dropped \(.dropped)", "scale \(.scale)",
        (.entries[] | "\(.head) \(.signature) \(if .folded then 1 else 0 end) \(.estimate / $unit)"),
        "alarms \([.entries[] | select(.estimate >= pow(2; $threshold))] | length)"' model.json
}

# netlist_agrees THRESHOLD OPTIONS...
netlist_agrees() {
    local threshold=$1 lanes
    shift
    lanes=$(hotloop config --json "$@" | jq -r '.keys[] | select(.key == "retire_width").value')
    hotloop detect branches.hlt --json "$@" --set ipc=$((8 * lanes)) > model.json
    yosys -q -p "read_verilog -sv $(xargs < "$ROOT/rtl/sources.f");
                 chparam $(yosys_parameters "$@") hl_detector;
                 synth_ice40 -abc9 -top hl_detector; splitnets; write_verilog -noattr netlist.v"
    iverilog -g2012 -DNO_ICE40_DEFAULT_ASSIGNMENTS -s hl_netlist_tb -o netlist \
        -Phl_netlist_tb.{"SETS=$(jq '.config | .entries / .ways' model.json)","WAYS=$(jq .config.ways model.json)"} \
        -Phl_netlist_tb.{"BRANCHES=$(wc -l < branches.hex)","THRESHOLD=$threshold","LANES=$lanes"} \
        "$BATS_TEST_DIRNAME/hl_netlist_tb.v" netlist.v cells.v 2> iverilog.log
    timeout 1500 vvp -n netlist > table.txt
    diff <(expected "$threshold" | sort) <(sort table.txt)
    [ "$(grep -c ^0x table.txt)" -ge 4 ]
    grep -q '^alarms [1-9]' table.txt
}

@test "the netlist of tiny gives the model's table" {
    netlist_agrees 4 --preset tiny
}

@test "a netlist with skewed ways, short keys and a filter gives the model's table as it halves" {
    full_only
    local threshold=5
    if is_full; then threshold=7; fi
    netlist_agrees $threshold --set entries=32,ways=2,hash=skewed,key_bits=10,counter_bits=4 \
        --set filter_entries=64,filter_bits=1,address_bits=12,signature_bits=8
    grep -q '^scale [1-9]' table.txt
}

@test "the netlists of the default preset, a slow table and three weighted ways give the model's table" {
    full_only
    netlist_agrees 4 --preset default
    netlist_agrees 4 --preset tiny --set entries=512,queue_depth=4,update_cycles=3
    netlist_agrees 10 --set entries=24,ways=3,weight=instructions,counter_bits=8,stack_depth=5
}

@test "a netlist with three lanes loses the model's branches, and gives its table" {
    full_only
    netlist_agrees 4 --set retire_width=3,buffer_depth=12,queue_depth=5,entries=64,ways=1,stack_depth=2 \
        --set address_bits=12,signature_bits=8,policy=space-saving
    grep -q '^dropped [1-9]' table.txt
}
