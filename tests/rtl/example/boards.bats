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
