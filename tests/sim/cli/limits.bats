#!/usr/bin/env bats
# The limits of docs/command-line.md: what lies within works, and what lies past is soon refused.

load ../../support/helpers

# Caps this test's memory in MB, and its processor time, which other work does not use up.
cap() {
    ulimit -v "${1}000" -t 120
}

# A loop whose one path has N million branches and a latch, run twice.
long_loop() {
    for _ in 1 2; do
        echo "1 0x200 taken 0x100 1"
        yes "1 0x108 not-taken 0 1" | head -n "${1}000000"
    done
    echo "1 0x200 taken 0x100 1"
}

@test "a loop whose one path has millions of branches is counted, and detected" {
    millions=$(is_full && echo 10 || echo 1)
    long_loop "$millions" | import_text t.hlt
    cap 900
    assert_json '.paths | map([.count, .instructions, (.outcomes | length)])' \
        "[[2,$((2000000 * millions + 2)),$((1000000 * millions + 1))]]" profile t.hlt
    assert_json '.model | [.overlap == 1, (.entries | map([.estimate, .folded]))]' '[true,[[2,true]]]' \
        detect t.hlt
}

@test "a line, a thread, a table and a file past their limits are refused" {
    cap 200
    assert_refuses 1 "line 1: longer than 65536" import <(tr '\0' 1 </dev/zero) --format text -o t.hlt
    assert_refuses 1 "line 1: " import <(echo "4194305 0x8 ret 0x1 1") --format text -o t.hlt
    assert_refuses 2 "from 1 to 4194304" config --set entries=8388608
    assert_refuses 2 "longer than 1048576" config --config <(yes "")
}

@test "a path past the limit is refused" {
    full_only
    long_loop 34 | import_text t.hlt
    cap 900
    assert_refuses 1 33554432 profile t.hlt
}

# chunk STORED_SIZE PLAIN_SIZE: a trace's header, and a chunk's sound header that claims those.
chunk() {
    python3 -c '
import ctypes, struct, sys
xxh64 = ctypes.CDLL("libxxhash.so.0").XXH64
xxh64.restype = ctypes.c_uint32
header = struct.pack("<4sIIIQQ", b"META", int(sys.argv[1]), int(sys.argv[2]), 0, 0, 0)
check = xxh64(header, ctypes.c_size_t(len(header)), ctypes.c_uint64(12))
sys.stdout.buffer.write(b"\x89HLT\r\n\x1a\n\1\0\0\0" + header + struct.pack("<I", check))' "$@"
}

@test "a chunk past the limit is refused, be it stored or decompressed" {
    chunk $((2 ** 32 - 1)) 1 >stored.hlt
    chunk 0 $((2 ** 26 + 1)) >plain.hlt
    cap 200
    assert_refuses 1 "byte 12: chunk larger than 67108864" info stored.hlt
    assert_refuses 1 "byte 12: chunk larger than 67108864" info plain.hlt
}

@test "a table that memory cannot hold is one line" {
    import_text t.hlt <"$ROOT/tests/support/example.txt"
    cap 150
    assert_refuses 1 "out of memory" detect t.hlt --set entries=4194304
}
