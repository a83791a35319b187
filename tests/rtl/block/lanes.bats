#!/usr/bin/env bats
# The adapters of a processor that retires several instructions in a cycle.

load ../../support/helpers

@test "an adapter's lanes make the branches that as many cycles make at width 1" {
    full_only
    env -u MAKEFLAGS verilator --binary -Wno-fatal -Wno-lint --top-module hl_lanes_tb \
        "$ROOT"/rtl/{hl_pkg.sv,adapters/*.sv} "$BATS_TEST_DIRNAME/hl_lanes_tb.sv" \
        -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" >build.log
    obj_dir/Vhl_lanes_tb | grep "same branches"
}
