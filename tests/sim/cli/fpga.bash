# What the tests of synth and handoff share.
# shellcheck shell=bash

# only_tools PROGRAM...: prints a PATH that has these, and what the test helpers need.
only_tools() {
    mkdir -p only
    for program in timeout env mktemp rm "$@"; do
        ln -sf "$(command -v "$program")" only/
    done
    echo "$PWD/only"
}

# Puts stand-ins first on PATH, for outcomes that the real tools take minutes to give, or cannot be
# made to. Yosys reports the cells in $CELLS. nextpnr packs $PACKED cells, and with seed N reaches
# the Nth of $SPEEDS; $STEPS is its critical path. icepack copies its input, which is the seed.
use_stand_ins() {
    mkdir stand-ins
    cat >stand-ins/yosys <<'END'
#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "Yosys 9.9 (git sha1 0)"
[[ -n $CELLS ]] || { echo "rtl/a.sv:3: ERROR: no such thing" && exit 1; }
echo "{\"design\": {\"num_cells_by_type\": {$CELLS}}}" | tee cells.json >netlist.json
END
    cat >stand-ins/nextpnr-ice40 <<'END'
#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "nextpnr-ice40 -- Next Generation Place and Route (Version 8.8)"
seed=1 asc=/dev/null speeds=(0 $SPEEDS)
for ((; $#; )); do
    case $1 in --seed) seed=$2 ;; --asc) asc=$2 ;; --report) report=$2 ;; esac
    shift
done
echo "$seed" >"$asc"
echo "{\"fmax\": {\"clk\": {\"achieved\": ${speeds[seed]}}},
       \"critical_paths\": [{\"from\": \"clk\", \"to\": \"clk\", \"path\": [$STEPS]}],
       \"utilization\": {\"ICESTORM_LC\": {\"used\": $PACKED}}}" >"$report"
END
    printf '#!/bin/sh\nexec cp "$@"\n' >stand-ins/icepack
    chmod +x stand-ins/*
    PATH=$PWD/stand-ins:$PATH
    export CELLS='"SB_LUT4": 100, "SB_RAM40_4K": 2' PACKED=150 SPEEDS="60 90 70 80 50"
}
