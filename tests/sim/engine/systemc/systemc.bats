#!/usr/bin/env bats
# The engine `systemc`, and the example platform.
# Slow suite: about 40 s.

load ../../../support/helpers
load ../../../support/loops

# As in device_test.c, so that one build serves both. It halves often, and drops paths.
KEYS=entries=24,ways=3,counter_bits=6,queue_depth=3,update_cycles=2,address_bits=40

# assert_agrees ARGS...: in entries, scores, cycles and drops. Only the model knows latencies.
assert_agrees() {
    local plain='walk(if type == "object" then del(.latency) else . end)'
    hotloop detect "$@" --engine systemc --json | jq ".systemc | $plain" >systemc.json
    hotloop detect "$@" --json | jq ".model | $plain" | diff - systemc.json
    jq -e '.entries != []' systemc.json
}

@test "the engine counts a loop, and shows it under its own name" {
    loop 0x100 40 | import_text t.hlt
    assert_json '[.agree, .paths[0].systemc, (.systemc.entries | map([.head, .outcomes, .estimate]))]' \
        '[null,40,[["0x100","T",40]]]' detect t.hlt --engine systemc --set $KEYS
    hotloop detect t.hlt --engine systemc --set $KEYS | grep -E '^systemc +1\.000'
    hotloop detect t.hlt --engine systemc --set $KEYS --csv |
        awk -F , 'NR == 1 { while ($++n != "systemc" && n < NF); } END { exit $n != 40 }'
}

@test "on a real program it agrees with the model, even when read out in mid-run" {
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    assert_agrees t.hlt --set $KEYS,ipc=4 --count 600k --interval 50k
    jq -e '.dropped > 0 and .scale > 0 and (.intervals | length) >= 12' systemc.json
    assert_agrees t.hlt --set $KEYS,ipc=0.01 --count 100k
}

@test "on a real program it agrees with the model at three presets" {
    full_only
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    for preset in tiny default large; do assert_agrees t.hlt --preset $preset; done
}

@test "its stream port gives the model's records, even when read out in mid-run" {
    full_only
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    assert_agrees t.hlt --set entries=8,ways=2,counter_bits=6,drain_period=4,fifo_depth=5 \
        --count 600k --interval 50k
    jq -e '.drained_bytes > 8000 and (.entries | length) > 8' systemc.json
}

@test "it agrees with the model on all the code, cut short" {
    full_only
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    assert_agrees t.hlt --set $KEYS,scope=all,cut_paths=true,signature_bits=5,ipc=2 --count 600k
}

@test "with several lanes it agrees with the model, and loses the same branches" {
    full_only
    hotloop record -o t.hlt -- gzip -9 -c "$ROOT/docs/detector.md" >/dev/null
    for ipc in 3 2.5 8; do
        assert_agrees t.hlt --set $KEYS,retire_width=3,buffer_depth=5,ipc=$ipc --count 300k --interval 50k
    done
    jq -e '.dropped > 0' systemc.json
}

@test "a thread switch reaches the block, and a long pause costs nothing" {
    for _ in 1 2 3; do loop 0x100 2 2000000000 | sed '3s/^1/2/'; done | import_text t.hlt
    assert_agrees t.hlt --set $KEYS
    jq -e '[.entries[].estimate] == [3] and .cycles > 24e9' systemc.json
}

@test "a sweep runs many kernels at once" {
    loop 0x100 3000 2 | import_text a.hlt
    loop 0x200 50 | import_text b.hlt
    hotloop sweep a.hlt b.hlt --set $KEYS --engine model,systemc --vary ipc=1,2,8 --db r.db
    assert_equal "$(sqlite3 r.db "SELECT count(*), count(DISTINCT trace || ipc || ' ' || overlap ||
        ' ' || cycles || ' ' || dropped), sum(engine = 'systemc') FROM results")" "12|6|6"
}

@test "a simulation that is killed, or a machine without SystemC, gets one line" {
    loop 0x100 9 | import_text t.hlt
    hotloop detect t.hlt --engine systemc --set $KEYS >/dev/null
    loop 0x100 400000 | import_text long.hlt
    "$HOTLOOP" detect long.hlt --engine systemc --set $KEYS 2>messages.txt &
    for _ in $(seq 600); do
        # It is under way once it has read far more than its libraries' headers.
        child=$(pgrep --parent $! '^systemc-') && grep -qE '^rchar: [0-9]{6}' "/proc/$child/io" && break
        sleep 0.05
    done
    kill "$child"
    wait $! || assert_equal $? 1
    assert_equal "$(<messages.txt)" "hotloop: the SystemC simulation was killed by signal 15"

    mkdir absent
    echo '#error no such header' >absent/systemc
    CPATH=$PWD/absent HOTLOOP_CACHE=empty assert_refuses 1 libsystemc-dev detect t.hlt --engine systemc
    assert_refuses 2 "only in the model" detect t.hlt --engine systemc --set policy=lru
}

@test "the device's library has only public names, and links from plain C" {
    assert_equal "$(nm -g --defined-only "$BUILD/lib/libhotloop-device.a" |
        awk 'NF == 3 && $3 !~ /^hotloop_device_/')" ""
    echo '#include <hotloop/device.h>
          int main(void) { return !hotloop_device_create(NULL, NULL, 32, NULL, 0); }' >use.c
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" use.c -o use \
        -L"$BUILD/lib" -lhotloop-device
    ./use
}

@test "the example builds outside the tree, and its firmware gets the same from model and RTL" {
    full_only
    mkdir "a prefix"
    cp -r "$BUILD"/{include,lib} "a prefix"
    cp -r "$ROOT/docs/examples/platform" .
    cd platform
    MAKEFLAGS='' make HOTLOOP="$BATS_TEST_TMPDIR/a prefix" CXXFLAGS='-O0 -Wall -Wextra' 2>log.txt ||
        assert_equal "$(<log.txt)" ""
    run -1 grep -E '(platform\.cpp|hotloop/[a-z_]*\.h):[0-9:]* warning' log.txt
    cmp model.txt rtl.txt
    # Three iterations in four take one path: its 128th run is the 171st iteration.
    assert_equal "$(head -n 2 rtl.txt | xargs)" \
        "a path had run 128 times after 180 iterations the interrupt is now low"
    # Of 4,000 iterations the first only opens a path, and 1,000 have four branches.
    assert_json '[.branches, .formed, .dropped]' '[10000,3999,0]' decode rtl.txt

    run -1 ./platform model entires=64
    assert_contains "$output" "did you mean 'entries'?"
}

@test "the TLM target refuses what the bus cannot carry, and keeps time" {
    c++ -std=c++17 -I"$BUILD/include" -I"$ROOT/rtl/driver" "$BATS_TEST_DIRNAME/transactions.cpp" \
        -o transactions -L"$BUILD/lib" -lhotloop-device -lsystemc
    run -0 ./transactions
    assert_contains "$output" "all held"
}
