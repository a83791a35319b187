#!/usr/bin/env bats
# Proves the properties at the ends of the bus modules, for all time, and reaches their covers.
# Slow suite: about 30 s.

load ../../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT"/rtl/bus/*.sv .
}

# model MODULE [YOSYS_COMMANDS]
model() {
    yosys -q -p "read_verilog -sv -formal hl_regs_pkg.sv hl_counts.sv hl_records.sv \
                 hl_hot_registers.sv hl_registers.sv hl_axi_lite.sv hl_wishbone.sv; ${2-}
                 prep -top $1; async2sync; dffunmap; write_smt2 model.smt2"
}

check() {
    timeout 300 yosys-smtbmc -s z3 --unroll --noprogress "$@" model.smt2
}

proves() {
    model "$@"
    check --presat -t 6
    check -i -t 6
    check -c -t 16
}

# catches MODULE SED_SCRIPT: the proof fails once the module is broken in that way.
catches() {
    sed "$2" "$ROOT/rtl/bus/$1.sv" >"$1.sv"
    run -1 cmp -s "$1.sv" "$ROOT/rtl/bus/$1.sv"
    model "$1"
    run -1 check -t 10
    assert_contains "$output" "Assert failed"
}

@test "AXI4-Lite answers every request once, and holds its answer" {
    proves hl_axi_lite
}

@test "Wishbone answers every request once, and none that was abandoned" {
    proves hl_wishbone
}

@test "the registers keep the promises that the buses rely on" {
    proves hl_registers "chparam -set Ways 3 hl_registers;"
}

@test "a record leaves for one reader only, and is counted" {
    full_only
    proves hl_registers "chparam -set Ways 3 -set Drains 1 hl_registers;"
}

@test "a write takes one hot entry, forgets one entry, or flushes once" {
    full_only
    proves hl_registers "chparam -set Ways 3 -set HasHotFifo 1 -set Multitasks 1 hl_registers;"
}

# modes_model SETTINGS: of hl_modes_proof, with the filter that is in this folder.
modes_model() {
    cp "$ROOT"/rtl/{hl_pkg.sv,adapters/*.sv} "$BATS_TEST_DIRNAME/hl_modes_proof.sv" .
    yosys -q -p "read_verilog -sv -formal -defer hl_pkg.sv hl_riscv_kind.sv hl_rvfi.sv hl_etrace.sv \
                 hl_mode_filter.sv hl_modes_proof.sv; chparam $1 \$abstract\\hl_modes_proof
                 prep -flatten -top hl_modes_proof; async2sync; dffunmap; write_smt2 model.smt2"
}

@test "as Yosys reads the adapters, they keep all of an address but bit 0" {
    cp "$ROOT"/rtl/{hl_pkg.sv,adapters/*.sv} .
    local in="-seq 3 -set-init-zero -set rst_ni 1 -prove-skip 2 -prove pc_o 32'h89abcdee -verify"
    yosys -q -p "read_verilog -sv hl_pkg.sv hl_riscv_kind.sv hl_rvfi.sv hl_etrace.sv; hierarchy; proc; flatten; memory
        sat $in -set rvfi_valid_i 1 -set rvfi_insn_i 32'h6f -set rvfi_trap_i 0 -set rvfi_intr_i 0 \
            -set rvfi_pc_rdata_i 32'h89abcdef -set rvfi_pc_wdata_i 32'h89abcdee hl_rvfi
        sat $in -set iretire_i 1 -set itype_i 11 -set iaddr_i 32'h89abcdef hl_etrace"
}

@test "behind either adapter, a branch is filtered by the mode of its own instruction" {
    full_only
    cp "$ROOT/rtl/hl_mode_filter.sv" .
    for settings in "-set Etrace "{0,1}" -set RetireWidth "{1,2}; do
        modes_model "$settings"
        check --presat -t 7
        check -c -t 7
    done
    sed -i 's/Held ? before_q.*: mode_i.*;/latest_q;/' hl_mode_filter.sv
    modes_model "-set Etrace 0"
    run -1 check -t 7
    assert_contains "$output" "Assert failed"
}

@test "the ring of counts equals three plain counters" {
    proves hl_counts
    proves hl_counts "chparam -set Lanes 4 hl_counts;"
}

@test "the proofs catch a dropped response and a stale one" {
    catches hl_axi_lite 's/ || (bvalid_o && !bready_i);/;/'
    catches hl_wishbone 's/asks && wanted_q && done_i/asks \&\& done_i/'
}
