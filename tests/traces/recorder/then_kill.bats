#!/usr/bin/env bats
# Ending a run where its window ends.

load ../../support/helpers
load ../../support/cross
load programs
load foreign/foreign

# The program's output is a pipe here, which stays open for as long as any process is left.
record_and_kill() {
    set -o pipefail
    timeout 60 "$HOTLOOP" record -o t.hlt --then-kill "$@" | timeout 60 cat >/dev/null
}

@test "a program that never ends gives a whole window, and the status 0" {
    run -0 record_and_kill --skip 200k --count 10k -- yes
    assert_equal "$output" ""
    assert_json '[.complete, .instructions > 9900 and .instructions < 10100]' '[true,true]' info t.hlt
}

@test "the trace is that of a run that goes on, even if the program then blocks or fails" {
    echo '#include <unistd.h>
        int main(int n, char **words) { return *words[1] == 98 ? pause() : 7; }' >waits.c
    gcc -static waits.c -o waits
    run -7 hotloop record -o expected.hlt --count 2k -- ./waits f
    for way in b f; do
        record_and_kill --count 2k -- ./waits $way
        cmp <(hotloop dump t.hlt) <(hotloop dump expected.hlt)
    done
    run -7 record_and_kill --count 1G -- ./waits f
}

@test "the whole run ends: no script goes on, and no orphan is left" {
    run -0 record_and_kill --count 3M -- sh -c "(setsid sleep 100 &); yes; touch went-on"
    assert_equal "$output" ""
    [[ ! -e went-on ]]
    assert_json '[.complete, .command]' '[true,["yes"]]' info t.hlt --process yes
    assert_json .complete true profile t.hlt
}

@test "a child that record inherited from its shell is spared" {
    full_only
    mkfifo gate
    # shellcheck disable=SC2016 # for the inner shell
    bash -c '(read -r _ <gate; touch spared) 3>&- &
        exec "$0" record -o t.hlt --count 200k --then-kill -- yes >/dev/null' "$HOTLOOP"
    timeout 20 sh -c 'echo >gate; until [ -e spared ]; do sleep 0.02; done'
}

@test "a window that a mark is to start does not end the run before that mark" {
    build phases.c -static -Wl,--gc-sections
    hotloop record -o expected.hlt --count 30k -- ./phases ---S
    run -0 record_and_kill --count 30k -- ./phases ---S
    assert_contains "$output" "runs on until it reaches a mark"
    cmp <(hotloop dump t.hlt) <(hotloop dump expected.hlt)
    assert_json '[.paths[].function]' '["fourth"]' profile t.hlt
}

build_endless() {
    echo '#include <hotloop/marks.h>
        #include "counted.h"
        COUNTED_LOOP(before) COUNTED_LOOP(within)
        int main(void) { before(1000000); HOTLOOP_START(); for (;;) within(1000000); }' >endless.c
    "$@" -I"$PROGRAMS" endless.c
}

@test "so it is under QEMU, for programs and for firmware" {
    build_endless cross_cc aarch64 -O1 -static -I"$BUILD/include" -o endless
    record_and_kill --count 30k -- ./endless
    assert_json '[.complete, (.paths[] | .function, .count > 9990)]' '[true,"within",true]' profile t.hlt
    build_endless build_bare_riscv 32 endless -Ttext=0x80000000 "$FIRMWARE/machine.s"
    record_and_kill --count 30k -- qemu-system-riscv32 -M spike -bios none -display none -kernel endless
    assert_json '[.complete, (.paths[] | .function, .count > 9990)]' '[true,"within",true]' profile t.hlt
}

@test "the terminal gets its modes back" {
    full_only
    script -qec "stty -g >before; '$HOTLOOP' record -o t.hlt --count 3M --then-kill -- \
        sh -c 'stty raw -echo; stty -g >during; yes >/dev/null'; stty -g >after" /dev/null </dev/null
    cmp before after
    run -1 cmp before during
}

@test "--then-kill needs --count" {
    assert_refuses 2 "needs --count" record -o t.hlt --then-kill -- yes
}
