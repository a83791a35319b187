#!/usr/bin/env bats
# hotloop synth, with the real tools and with stand-ins for their rarer outcomes.
# Slow suite: about 20 s.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and gives each test its own shell

load ../../support/helpers
load ../study/studies
load fpga

# netlist_cells FOLDER PATTERN: counts in the netlist itself, which synth never reads.
netlist_cells() {
    jq --arg type "^($2)\$" '[.modules.hl_block_fenced.cells[] | select(.type | test($type))] |
        length' "$1/netlist.json"
}

@test "iCE40 goes through to a bitstream, and the figures are those of the tools' own files" {
    export TMPDIR="$PWD/it's temporary"
    mkdir "$TMPDIR"
    hotloop synth --target ice40 --preset tiny --seed 7 -o "a b" --json >figures.json
    assert_equal "$(ls -A "$TMPDIR")" ""
    assert_equal "$(jq -c '[.luts, .flip_flops, .block_rams]' figures.json)" \
        "[$(netlist_cells "a b" SB_LUT4),$(netlist_cells "a b" 'SB_DFF.*'),$(
            netlist_cells "a b" SB_RAM40_4K)]"
    assert_equal "$(jq -r '"\(.part) \(.seed) \(.tools.yosys)"' figures.json)" \
        "iCE40HX8K-CT256 7 $(yosys -V | cut -d ' ' -f 2)"
    mhz=$(grep -oP 'Max frequency.*: \K[0-9.]+' "a b/seed7.log" | tail -n 1)
    jq -e --argjson mhz "$mhz" '.fmax_mhz == $mhz and
        (.critical_path | .logic_ns + .wire_ns - 1000 / $mhz | fabs < 0.05)' figures.json
    iceunpack "a b/bitstream.bin" unpacked.asc
    grep -q '^\.device 8k' unpacked.asc
    assert_equal "$(grep -c '^\.ram_data' "a b/routed.asc")" "$(jq .block_rams figures.json)"
    jq -e '.block_rams >= .storage_bits / 4096 and .block_rams <= 8' figures.json
}

@test "the script sets every parameter, on the block and on its fence" {
    use_stand_ins
    hotloop synth --set entries=24,ways=3,policy=lfu,seed=4294967295 --adapter etrace \
        --bus wishbone --parameter pcbits=48 --parameter TrapReturn=0x0400000b -o out
    script=$(tr -d '\\\n' <out/synth.ys | tr -s ' ')
    for setting in "Adapter 1" "Bus 1" "Entries 24" "Ways 3" "Policy 1" "Seed 4294967295" \
        "TrapReturn 67108875"; do
        assert_contains "$script" "-set $setting "
    done
    assert_equal "$(grep -c -e '-set PcBits 48' out/synth.ys)" 2
}

@test "ECP5 and Xilinx put a deep table in block RAM, and have no Fmax" {
    full_only
    for target in ecp5 xilinx; do
        hotloop synth --target $target --preset tiny --set entries=4096 --adapter etrace \
            --bus wishbone --parameter PcBits=40 -o $target --json >figures.json
        jq -e '.fmax_mhz == null and .seeds == [] and (.tools | keys) == ["yosys"] and
            .block_rams >= .storage_bits / 18432 - 1 and .luts > 300' figures.json
        assert_equal "$(jq .flip_flops figures.json)" "$(netlist_cells $target 'TRELLIS_FF|FD.E')"
    done
}

@test "cells count for the LUTs and RAMs that they take" {
    use_stand_ins
    figures='[.luts, .flip_flops, .block_rams, .fmax_mhz]'
    CELLS='"LUT4": 100, "CCU2C": 10, "TRELLIS_DPR16X4": 1, "TRELLIS_FF": 7, "DP16KD": 3'
    assert_json "$figures" "[126,7,3,null]" synth --target ecp5
    CELLS='"LUT2": 100, "LUT6": 10, "RAM64M": 1, "CARRY4": 9, "INV": 9, "FDRE": 5, "FDSE": 2,
        "RAMB36E1": 2, "RAMB18E1": 1'
    assert_json "$figures" "[114,7,5,null]" synth --target xilinx
}

@test "the median run gives the Fmax, the seed and the bitstream" {
    use_stand_ins
    assert_json '[.fmax_mhz, .seed, [.seeds[].fmax_mhz]]' "[70,3,[60,90,70]]" synth --seeds 3 -o out
    assert_equal "$(cat out/bitstream.bin)" 3
    assert_json '[.fmax_mhz, .seed]' "[70,3]" synth --seed 2 --seeds 4
    export SPEEDS="75 75 75"
    assert_json '[.fmax_mhz, .seed]' "[75,2]" synth --seeds 3
    assert_contains "$(hotloop synth --csv)" "rvfi,axi-lite,"
    assert_contains "$(hotloop synth --seeds 3)" "75.0 MHz with seed 2, the median of 75.0, 75.0"
}

@test "the critical path starts at its source, with or without the clock's skew before it" {
    use_stand_ins
    step() { echo "{\"type\": \"$1\", \"delay\": $2, \"to\": {\"cell\": \"$3_SB_DFF_Q\"}}"; }
    data="$(step clk-to-q 0.5 source),$(step routing 2 middle),$(step logic 1 middle),"
    data+="$(step routing 4 sink),$(step setup 0.25 sink)"
    query='.critical_path | [.from, .to, .logic_ns, .wire_ns]'
    STEPS=$data assert_json "$query" '["source","sink",1.75,6]' synth
    STEPS="$(step clk-skew -0.5 sink),$data" assert_json "$query" '["source","sink",1.75,5.5]' synth
}

@test "the screen gives the bits of storage that the JSON has" {
    use_stand_ins
    assert_equal "$(hotloop synth | awk '/^Storage bits/ { print $3 }' | tr -d ,)" \
        "$(hotloop synth --json | jq .storage_bits)"
}

@test "the default needs more RAMs than an HX1K has" {
    full_only
    assert_refuses 1 "block RAMs, and the iCE40HX1K-TQ144 has 16" synth --part hx1k
}

@test "a block that does not fit is told what it lacks" {
    assert_refuses 1 "bits of storage, and the iCE40HX8K-CT256 has 138752" synth --set entries=1048576
    use_stand_ins
    export PACKED=7681
    assert_refuses 1 "needs 7681 logic cells, and the iCE40HX8K-CT256 has 7680" synth -o out
    export CELLS='"SB_RAM40_4K": 31'
    assert_refuses 1 "needs 31 block RAMs, and the iCE40UP5K-SG48 has 30" synth --part up5k
    assert_json '[.block_rams, .fmax_mhz]' "[31,null]" synth --part up5k --no-route
    [ ! -e out ]
}

@test "a missing tool is named with its package before any work is done" {
    PATH=$(only_tools) assert_refuses 1 "yosys is not on PATH; install the package yosys" \
        synth --target ecp5 --db new.db
    PATH=$(only_tools yosys) assert_refuses 1 "install the package nextpnr-ice40" synth
    PATH=$(only_tools nextpnr-ice40) assert_refuses 1 "install the package fpga-icestorm" synth
    [ ! -e new.db ]
}

@test "a tool's failure quotes its error, and leaves its log" {
    use_stand_ins
    CELLS='' TMPDIR=$PWD assert_refuses 1 "yosys failed: no such thing; see $PWD/" synth
    grep -q 'rtl/a.sv:3' "${stderr##* see }"
}

@test "Ctrl-C leaves nothing behind, and starts no further seed" {
    use_stand_ins
    mkdir temporary
    # As a terminal does, it signals both hotloop and the tool.
    sed -i "/^echo \"\$seed/i [[ \$asc != seed* ]] || { echo >>'$PWD/runs'; kill -INT \$PPID \$\$; }" \
        stand-ins/nextpnr-ice40
    TMPDIR=$PWD/temporary run -130 env --default-signal=INT "$HOTLOOP" synth --seeds 3 -j 1 -o out
    assert_equal "$(wc -l <runs) $(ls -A temporary)" "1 "
    [ ! -e out ]
}

@test "what cannot be built is refused" {
    assert_refuses 2 "must be ice40, ecp5 or xilinx, not 'intel'" synth --target intel
    assert_refuses 2 "ecp5 has no part 'hx8k'" synth --target ecp5 --part hx8k
    assert_refuses 2 "policy=lru runs only in the model" synth --set policy=lru
    assert_refuses 2 "did you mean 'PcBits'?" synth --parameter PcBit=64
    assert_refuses 2 "PcBits must be 8 to 64, not '65'" synth --parameter PcBits=65
    assert_refuses 2 "use --set entries=VALUE" synth --parameter Entries=8
    assert_refuses 2 "not NAME=VALUE" synth --parameter PcBits
    assert_refuses 2 "--seeds: can be at most 99" synth --seeds 4294967297
    echo mine >notes
    assert_refuses 1 "not a hotloop results database" synth --db notes
    assert_refuses 1 "the folder is not empty" synth -o .
    assert_equal "$(cat notes)" mine
}

@test "pareto plots accuracy against stored figures, whatever the seed" {
    skewed_trace a.hlt 0x100000 60
    hotloop sweep a.hlt --vary entries=4,8,16,64 --vary seed=2,3 --db s.db
    assert_refuses 1 "no design has a figure for luts" pareto s.db --cost luts
    use_stand_ins
    CELLS='"SB_LUT4": 100' hotloop synth --set entries=4 --db s.db
    CELLS='"SB_LUT4": 900' hotloop synth --set entries=8 --db s.db
    CELLS='"SB_LUT4": 300' SPEEDS=50 hotloop synth --set entries=64,seed=9,ipc=2 --db s.db
    # 8 entries cost more than 64 here, and 16 have no figures.
    assert_json '[.left_out, [.front[] | .entries, .luts, .seeds]]' "[1,[4,100,2,64,300,2]]" \
        pareto s.db --cost luts -o front.svg
    grep -q '>LUTs<' front.svg
    assert_json '[.front[].entries]' "[4]" pareto s.db --score fmax_mhz
    # More is better on either axis. 8 entries beat 4 at 60 MHz; 64 are slower, but more accurate.
    assert_json '[.front[].entries]' "[8,64]" pareto s.db --cost fmax_mhz -o front.svg
    grep -q '>60<' front.svg # a tick of a linear axis
    assert_json '[.front[].entries]' "[64,16,8,4]" pareto s.db --cost overlap --score entries

    CELLS='"LUT4": 50' hotloop synth --target ecp5 --set entries=8 --db s.db
    run -2 hotloop pareto s.db --cost luts
    assert_contains "$output" "differ in their flow"
    assert_json '[.front[].luts]' "[50]" pareto s.db --cost luts --where "target = 'ecp5'"
    assert_json '[.front[].luts]' "[50,100,300]" pareto s.db --cost luts --by target
    assert_sql s.db "SELECT count(*) FROM means" 4
}

@test "stored figures are replaced by later ones, keep their Fmax, and survive a merge" {
    use_stand_ins
    figures="SELECT flow, luts, fmax_mhz FROM syntheses ORDER BY 1"
    hotloop synth --db s.db
    hotloop synth --db s.db --no-route
    rtl=$(hotloop query s.db "$figures" --csv | grep -Eo 'rtl-[0-9a-f]{8}')
    assert_sql s.db "$figures" "hx8k rvfi axi-lite yosys-9.9 $rtl|100|60.0"
    CELLS='"SB_LUT4": 7' hotloop synth --db t.db --no-route
    CELLS='"SB_LUT4": 8' hotloop synth --db t.db --no-route
    CELLS='"SB_LUT4": 9' hotloop synth --db t.db --parameter Zcm=1 --no-route
    assert_sql t.db "SELECT luts FROM syntheses ORDER BY 1" "8 9"
    cp t.db u.db
    hotloop merge s.db --db u.db
    hotloop merge t.db --db s.db
    for file in s.db u.db; do
        assert_sql $file "$figures" \
            "hx8k rvfi axi-lite Zcm=1 yosys-9.9 $rtl|9| hx8k rvfi axi-lite yosys-9.9 $rtl|100|60.0"
    done
}

@test "figures from before and after an edit of the RTL are not mixed" {
    use_stand_ins
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    mkdir -p lib/hotloop
    cp "$HOTLOOP" .
    cp -r "$BUILD/lib/hotloop/rtl" lib/hotloop
    hotloop sweep example.hlt --vary entries=8,16 --db s.db
    ./hotloop synth --set entries=8 --db s.db
    ./hotloop synth --set entries=16 --db s.db
    assert_json .designs 2 pareto s.db --cost luts
    echo '// edited' >>lib/hotloop/rtl/hl_stack.sv
    ./hotloop synth --set entries=8 --no-route --db s.db
    assert_sql s.db 'SELECT count(*), count(fmax_mhz) FROM syntheses GROUP BY flow ORDER BY 1' '1|0 2|2'
    run -2 hotloop pareto s.db --cost luts
    assert_contains "$output" "differ in their flow"
}
