#!/usr/bin/env bats
# hotloop handoff, and the folder that it writes.
# Slow suite: about 30 s.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and gives each test its own shell

load ../../support/helpers
load fpga

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    import_text example.hlt <"$ROOT/tests/support/example.txt"
}

write_only() {
    hotloop handoff --no-test --no-synth "$@"
}

# make_fails FOLDER PART
make_fails() {
    run ! make -s -C "$1"
    assert_contains "$output" "FAIL: $2"
}

# The filled entries of a folder's table, as "count head signature".
expected_entries() {
    awk '$1 != "0" { print $1, $3, $4 }' "$1/tb/expected.txt" | sort | paste -sd ,
}

@test "a fault planted in the RTL fails make, and fails handoff before it writes anything" {
    full_only
    write_only -o out
    sed -i "s/SignatureTaps = 64'h\(.*\)7;/SignatureTaps = 64'h\15;/" out/rtl/hl_pkg.sv
    make_fails out ENTRY_
    mkdir program
    cp -rL "$HOTLOOP" "$BUILD/lib" program
    cp out/rtl/hl_pkg.sv program/lib/hotloop/rtl
    HOTLOOP=program/hotloop TMPDIR=$PWD assert_refuses 1 "make failed: ENTRY_" handoff -o faulty
    [ ! -e faulty ]
    rm -r program
}

@test "make passes with hotloop and the trace gone, and fails on a wrong vector or entry" {
    mkdir program
    cp -rL "$HOTLOOP" "$BUILD/lib" program
    hotloop record -o sort.hlt -- sort "$ROOT/LICENSE" >/dev/null
    HOTLOOP=program/hotloop write_only sort.hlt --count-branches 10000 --set counter_bits=6 -o made
    rm -r program sort.hlt
    mv made "it's moved"
    cd "it's moved"
    run ! grep -rF -e "$ROOT" -e "$BATS_TEST_TMPDIR" .
    assert_contains "$(make -s)" "PASS: after 10000 branches, all 256 entries"
    make -s lint

    cp -r tb good
    line=$(awk '$1 != "0" { print NR; exit }' tb/expected.txt)
    sed -i "${line}s/^/1/" tb/expected.txt
    make_fails . "ENTRY_COUNT of set $(((line - 1) / 4)), way $(((line - 1) % 4)) is"
    cp good/expected.txt tb
    sed -i '5000,$s/ 63 / 6f /' tb/vectors.txt # conditional branches become jumps
    make_fails . ENTRY_
    sed -i '$d' tb/vectors.txt
    make_fails . "cannot read line 10000"
}

@test "every adapter passes on either bus, with every feature, on the made-up program and a real one" {
    full_only
    hotloop record -o perl.hlt -- perl -e 1
    n=0
    while read -r -a options; do
        assert_json .tested true handoff --no-synth "${options[@]}" -o out$((++n))
        make -s -C out$n lint
    done <<'END'
--bus wishbone --set weight=instructions,hash=skewed,counter_bits=8,seed=4294967295
--adapter etrace --set weight=instructions,entries=24,ways=3,queue_depth=2 --parameter RetireBits=4
--adapter none --bus wishbone --set key_bits=20,filter_entries=16,ageing=100 --parameter PcBits=16
perl.hlt --skip 200k --adapter etrace --set weight=instructions,closed_only=true,policy=lfu
perl.hlt --skip 200k --preset large --parameter PcBits=64 --parameter Zcm=1
perl.hlt --skip 200k --adapter etrace --set scope=all,cut_paths=true,signature_bits=4,queue_depth=2
--set scope=all,cut_paths=true,weight=instructions
--set retire_width=2,weight=instructions
--adapter etrace --set retire_width=3,weight=instructions --parameter RetireBits=4
--adapter none --set retire_width=4
perl.hlt --adapter none --set entries=8,ways=0,policy=space-saving,address_bits=64
END
}

@test "handoff runs the testbench itself, here through E-Trace and Wishbone with a queue of one" {
    full_only
    assert_json '[.tested, .branches, .luts, (.tools | keys)]' '[true,20,null,["verilator"]]' \
        handoff example.hlt --count-branches 20 --no-synth --adapter etrace --bus wishbone \
        --preset tiny --set weight=instructions,queue_depth=1,update_cycles=40 -o out
    grep -q "| Testbench | Verilator $(verilator --version | cut -d ' ' -f 2): passed" out/datasheet.md
    grep -q '| Synthesis | \*\*not run' out/datasheet.md
}

@test "the expected table is the worked example's" {
    # Signatures are a 1 and then the outcomes: TT is 7, NT is 5 and T is 3.
    for adapter in rvfi etrace none; do
        write_only example.hlt --adapter $adapter -o $adapter
        assert_equal "$(expected_entries $adapter)" "1 100 5,1 130 5,1 500 3,2 100 7,2 130 3"
    done
    write_only example.hlt --set weight=instructions -o weighed
    assert_equal "$(expected_entries weighed)" "3 500 3,5 130 5,6 130 3,8 100 5,c 100 7"
}

@test "no path spans a switch of threads" {
    printf '%s 0x108 taken 0x100 3\n' 1 1 2 2 2 1 | import_text threads.hlt
    write_only threads.hlt -o out
    assert_equal "$(expected_entries out)" "3 100 3"
    assert_equal "$(cut -c 1 out/tb/vectors.txt | paste -sd '')" 002002
}

@test "the made-up program has every kind of branch, and overfills the table" {
    assert_json '[.trace, .entries_filled]' "[null,256]" \
        handoff --no-test --no-synth --adapter none -o out
    assert_equal "$(cut -d ' ' -f 3 out/tb/vectors.txt | sort -u | paste -sd '')" 012345678
}

@test "datasheet and constraints have the ports that Yosys finds, and the driver's registers" {
    write_only example.hlt --adapter etrace --bus wishbone --parameter PcBits=40 --mhz 125 -o out
    cd out
    yosys -q -p 'read_verilog -sv rtl/hl_top.sv; write_json top.json'
    ports=$(jq -r '.modules.hl_top.ports | to_entries[] |
        "\(.key) \(.value.direction) \(.value.bits | length)"' top.json)
    assert_contains "$ports" "etrace_iaddr_i input 40"
    run ! grep -E 'rvfi|axi|branch' <<<"$ports"
    assert_equal "$(awk -F ' *[|`]+ *' '/\| (in|out)put \|/ { print $3, $5, $6 }' datasheet.md)" "$ports"
    for file in hl_top.sdc hl_top.xdc; do
        grep -q -e '-period 8.000' $file
        assert_equal "$(grep -v '^#' $file | grep -oE '\w+_n?[io]\b' | sort -u)" \
            "$(cut -d ' ' -f 1 <<<"$ports" | sort)"
    done
    while read -r _ name offset _; do
        grep -qE "^\| $offset.*\`$name\`" datasheet.md
    done < <(grep -E '^(register|wide|parameter) ' "$ROOT/rtl/bus/registers.txt")
    cmp driver/hl_block_regs.h "$ROOT/rtl/driver/hl_block_regs.h"
    assert_equal "$(grep -oE 'rtl/\S+' hl_top.core)" "$(cat files.f)"
    assert_equal "$(hotloop config --config config.ini)" "$(hotloop config)"
    run ! grep -rE '@([A-Z_]+@|if |end|include)' .
    run ! grep -E '\]\(|rvfi_|axi_' datasheet.md
}

@test "make synth repeats the datasheet's figures" {
    full_only
    luts=$(hotloop handoff --preset tiny --no-test --no-route --json -o "it's" | jq .luts)
    grep -q "| LUT4 | $luts |" "it's/datasheet.md"
    make -s -C "it's" synth | grep -E "SB_LUT4: +$luts\$"
}

@test "the datasheet has the figures, and says which tools did not run and why" {
    PATH=$(only_tools) run -0 hotloop handoff example.hlt -o bare
    assert_contains "$output" "warning: the testbench was not run: verilator is not on PATH"
    grep -q '| Synthesis | \*\*not run\*\*: yosys is not on PATH' bare/datasheet.md
    grep -q '| Fmax | not measured' bare/datasheet.md

    use_stand_ins
    hotloop handoff example.hlt --no-test --seeds 3 -o routed
    grep -q '| Fmax | 70.00 MHz with seed 3, .*misses.* 75 MHz' routed/datasheet.md
    grep -q '| Place and route | nextpnr-ice40 8.8' routed/datasheet.md
    CELLS='"SB_LUT4": 5, "SB_RAM40_4K": 33' hotloop handoff example.hlt --no-test -o big
    grep -q '| LUT4 | 5 |' big/datasheet.md
    grep -q '| Bitstream | \*\*not run\*\*: the block does not fit' big/datasheet.md
}

@test "nothing that was in the folder is touched, and a failure leaves nothing" {
    mkdir full empty
    echo mine >full/.notes
    assert_refuses 1 "full: the folder is not empty" handoff -o full
    assert_refuses 1 "Not a directory" handoff -o full/.notes
    assert_equal "$(ls -A full) $(cat full/.notes)" ".notes mine"
    assert_refuses 1 "no/such: cannot write" handoff -o no/such
    assert_refuses 1 "put no path in the table" handoff example.hlt --count-branches 1 -o empty
    assert_refuses 1 "cannot open" handoff none.hlt -o new
    assert_refuses 2 "a window needs a trace" handoff --skip 1 -o new
    assert_refuses 2 "-o DIR" handoff example.hlt
    (
        trap '' XFSZ
        ulimit -f 100
        assert_refuses 1 "File too large" handoff --no-test --no-synth -o empty
        assert_refuses 1 "File too large" handoff --no-test --no-synth -o new
    )
    assert_equal "$(ls -A empty)" ""
    [ ! -e new ]
    (cd empty && write_only -o .)
    [ -s empty/Makefile ]
}

@test "a trace's name stays text in the datasheet" {
    mv example.hlt $'a`<b>\n@MHZ@.hlt'
    write_only a*.hlt -o out
    # shellcheck disable=SC2016 # Markdown's quotes
    grep -qF 'of `a?<b>?@MHZ@.hlt`.' out/datasheet.md
    write_only a*.hlt --skip-branches 1 -o later
    grep -qF ', after its first 1.' later/datasheet.md
}
