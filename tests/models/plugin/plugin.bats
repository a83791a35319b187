#!/usr/bin/env bats
# A user's own detector: the manual's example, built against the public header alone.

load ../../support/helpers
load ../../support/loops

# build OUTPUT [SED_SCRIPT]
build() {
    sed "${2-}" "$ROOT/docs/examples/majority.c" |
        cc -O2 -shared -fPIC -I"$BUILD/include" -x c - -o "$1"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    { loop 0x100 300; loop 0x200 1000; } | import_text t.hlt
    build mine.so
}

# The second loop cancels the first's 300, and gets in at its 301st execution.
@test "the example counts as its source says, and is scored like any detector" {
    assert_json '[.user_model, .model.latency, (.model.entries | map([.head, .estimate]))]' \
        '["majority",3000,[["0x200",700]]]' detect t.hlt --model mine.so --set entries=1,ways=1 --top-k 1
    assert_json '[.model.overlap, .model.intervals[0].overlap]' '[1,1]' \
        detect t.hlt --model ./mine.so --interval 3k
}

@test "its storage is its own figure and the stack" {
    assert_json .storage_bits $((8 * (31 + 64) + 4 * (31 + 10 + 2))) detect t.hlt --model mine.so \
        --set entries=8,address_bits=20,signature_bits=10,stack_depth=4,return_bits=10
}

@test "it gets weights and short keys as configured" {
    assert_json '[.model.overlap, (.model.entries | map([.folded, .estimate]))]' \
        '[1,[[true,10000],[true,3000]]]' detect t.hlt --model mine.so --set weight=instructions,key_bits=20
}

@test "the header suits C++" {
    c++ -fsyntax-only -Wall -Wextra -Werror -x c++ "$BUILD/include/hotloop/model.h"
}

@test "each mistake gets one line" {
    assert_refuses 1 "none.so: cannot be opened: No such file" detect t.hlt --model none.so
    assert_refuses 1 "t.hlt: not a shared object" detect t.hlt --model t.hlt
    assert_refuses 2 "--model has no RTL" detect t.hlt --model mine.so --engine both
    build bad.so 's/hotloop_model =/other =/'
    assert_refuses 1 "defines no hotloop_model" detect t.hlt --model bad.so
    build bad.so 's/HOTLOOP_MODEL_VERSION,/7,/'
    assert_refuses 1 "written for version 7" detect t.hlt --model bad.so
    build bad.so 's/, free,/, NULL,/'
    assert_refuses 1 "lacks one of" detect t.hlt --model bad.so
    build bad.so 's/"majority"/"rtl"/'
    assert_refuses 1 "built-in engine" detect t.hlt --model bad.so
    build bad.so 's/calloc(.*);/NULL;/'
    assert_refuses 1 "'majority' refuses this configuration" detect t.hlt --model bad.so
}
