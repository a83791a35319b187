#!/usr/bin/env bats
# The files for Linux: the reader on the register model, and the device-tree fragment.

load ../../support/helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    hotloop handoff --no-test --no-synth -o block 2>/dev/null
    cc -Wall -Wextra -Werror -Iblock/driver -I"$BUILD/include" block/linux/hl_uio.c \
        block/driver/hl_block.c "$BATS_TEST_DIRNAME/fake_uio.c" -o hl_uio -L"$BUILD/lib" \
        -lhotloop-device -Wl,--wrap={main,hl_block_open,read,write}
    printf '%-256s' uio >uio0
}

# uio COMMAND...: runs them one after the other, on one block.
uio() {
    local command arguments=()
    for command in "$@"; do read -ra words <<<"$command" && arguments+=(';' "$BATS_FILE_TMPDIR/uio0" "${words[@]}"); done
    "$BATS_FILE_TMPDIR/hl_uio" "${arguments[@]:1}"
}

@test "the reader starts, stops and dumps the block, in the modes asked for" {
    local paths='[.paths[] | [.stored_head, .estimate]]'
    uio start stop dump >all.txt
    assert_json "$paths" '[["0x1000",9],["0x8010",3]]' decode all.txt
    uio "start user" dump >user.txt
    assert_json "$paths" '[["0x1000",9]]' decode user.txt
    uio start "start kernel" dump >kernel.txt
    assert_json "$paths" '[["0x8010",3]]' decode kernel.txt
}

@test "the reader sleeps until the interrupt, and prints each hot path once" {
    run -0 uio start "hot 8 2"
    assert_equal "$output" $'head 0x1000 signature 0x3\nhead 0x8010 signature 0x3'
}

@test "the reader says what is wrong" {
    PLAIN_BLOCK=1 run -1 uio "start user"
    assert_contains "$output" "Multitasking=1"
    PLAIN_BLOCK=1 run -1 uio start "hot 8"
    assert_contains "$output" HotDepth
    for command in "hot 64" "hot -1" "hot 8 x" "start both" "dump it" list; do run -2 uio "$command"; done
    run -1 "$BATS_FILE_TMPDIR/hl_uio" absent dump
    assert_contains "$output" "absent: cannot open: No such file"
    printf '%256s' '' >other
    run -1 "$BATS_FILE_TMPDIR/hl_uio" other dump
    assert_contains "$output" "not a hotloop block"
}

@test "dtc takes the fragment without a warning" {
    cat >board.dts <<'DTS'
/dts-v1/;
/ {
    #address-cells = <2>; #size-cells = <2>;
    soc {
        compatible = "simple-bus"; #address-cells = <2>; #size-cells = <2>; ranges;
        plic: interrupt-controller@c000000 {
            reg = <0 0xc000000 0 0x4000000>;
            interrupt-controller; #interrupt-cells = <1>; #address-cells = <0>;
        };
    };
};
/include/ "hotloop.dtsi"
DTS
    run -0 dtc -i "$BATS_FILE_TMPDIR/block/linux" board.dts -o board.dtb
    assert_equal "$output" ""
    assert_equal "$(fdtget board.dtb /soc/hotloop compatible /soc/hotloop interrupts | xargs)" "hotloop,block 12"
}
