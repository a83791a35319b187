#!/usr/bin/env bats
# A system that was wired from the manual of release 0.1.0, with its ports and its driver's calls.

load ../../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    hotloop handoff --bus wishbone --no-test --no-synth -o hl_top
    cd hl_top || return
    cp "$BATS_TEST_DIRNAME"/released/* .
}

@test "it still elaborates, with none of Verilator's default warnings" {
    verilator --lint-only -f files.f system.sv --top-module system
}

@test "it still builds and runs, and its dumps decode" {
    full_only
    cc -std=c99 -c driver/hl_block.c
    env -u MAKEFLAGS verilator --cc --exe --build --x-assign unique --x-initial unique -f files.f \
        system.sv --top-module system main.cpp "$PWD/hl_block.o" -CFLAGS "-I$PWD/driver" \
        -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" >build.log
    timeout 60 obj_dir/Vsystem >console.log
    printf '1 0x100 taken 0x100 1\n%.0s' {0..100} | import_text loop.hlt
    for dump in 1 2; do
        assert_json '[.scores.overlap, .paths[].estimate]' '[1,100]' \
            decode console.log --dump $dump --trace loop.hlt
    done
}
