#!/usr/bin/env bats
# DynamoRIO's drmemtrace, from records that are written here. The numbers are those of its
# trace_entry.h.

load ../../support/helpers

# records [WIDTH] <<< "TYPE SIZE ADDRESS" lines, where the type may be a name.
records() {
    perl -ne 'BEGIN { %type = qw(load 0 insn 10 jump 11 ijump 12 cond 13 call 14 icall 15 ret 16 bundle 17
            thread 22 process 24 header 25 footer 26 marker 28 again 29 taken 48 untaken 49) }
        s/#.*//; my ($type, $size, $address) = split or next;
        print pack "vv'"${1-Q}"'<", $type{$type} // $type, $size, hex $address'
}

# thread ID [VERSION [FILE_TYPE [PROCESS]]]: the lines on standard input, with a header and a footer.
thread() {
    printf '%s\n' "header 0 ${2-6}" "marker 9 ${3-40}" "thread 4 $1" "process 4 ${4-1}"
    cat
    echo "footer 0 0"
}

# assert_imports INPUT EXPECTED: its lines, joined by commas, and then its count of instructions.
assert_imports() {
    hotloop import "$1" -o t.hlt
    assert_equal "$(hotloop dump t.hlt | sed 1d | tr '\n' ,)$(hotloop info t.hlt --json | jq .instructions)" "$2"
}

# zip_chunks ARCHIVE FILE...
zip_chunks() {
    python3 -m zipfile -c "$@"
}

@test "each type of branch gets its kind and its target, in records of either width" {
    cat >lines <<'END'
insn 2 100
load 8 5000
bundle 2 0303
call 5 108
insn 2 200 # rep stos, for three rounds
again 2 200
again 2 200
ret 1 202
untaken 2 10d
cond 2 10f
cond 2 111
taken 2 120
icall 2 130
ijump 2 300
jump 2 310
call 5 320 # learns its own address
insn 1 325
END
    expected="1 0x108 call 0x200 4,1 0x202 ret 0x10d 2,1 0x10d not-taken 0x10f 1,1 0x10f not-taken 0x111 1,"
    expected+="1 0x111 taken 0x120 1,1 0x120 taken 0x130 1,1 0x130 icall 0x300 1,1 0x300 ijump 0x310 1,"
    expected+="1 0x310 jump 0x320 1,1 0x320 jump 0x325 1,15"
    thread 7 <lines | records >wide
    assert_imports wide "$expected"
    assert_json .architecture x86-64 info t.hlt
    thread 7 6 20 <lines | records L >narrow
    assert_imports narrow "$expected"
    assert_json .architecture x86 info t.hlt
}

@test "a signal is a trap, and an instruction that faulted is not counted in any version" {
    local handler=$'insn 2 800\nmarker 1 802'
    expected="1 0x100 taken 0x110 1,1 0x110 trap 0x800 0,1 0x800 trap-ret 0x110 1,"
    expected+="1 0x112 trap 0x800 1,1 0x800 trap-ret 0x112 1,5"
    printf '%s\n' "cond 2 100" "marker 0 110" "$handler" "insn 2 110" "insn 2 112 # faults" \
        "marker 0 112" "$handler" "insn 2 112" >lines
    thread 7 6 <lines | records >with
    assert_imports with "$expected"
    grep -v faults lines | thread 7 7 | records >without
    assert_imports without "$expected"
}

@test "a new window, an aborted sequence and a jump that nothing explains are gaps; the kernel is left out" {
    printf '%s\n' "marker 14 0" "insn 2 100" "marker 27 1" "jump 2 ffff0000" "marker 28 1" "jump 2 102" \
        "jump 2 110" "marker 14 1" "jump 2 200" "insn 2 210" "marker 13 300" "marker 0 300" "jump 2 300" \
        "insn 2 310" "jump 2 400" "insn 2 410" | thread 7 | records >gaps
    assert_imports gaps "1 0x102 jump 0x110 2,# gap,1 0x200 jump 0x210 2,# gap,1 0x300 jump 0x310 2,# gap,1 0x400 jump 0x410 2,9"
}

@test "a folder's threads take turns by their timestamps, from zipped chunks or gzip" {
    mkdir -p run.dir/trace
    printf '%s\n' "marker 2 1" "jump 2 100" "jump 2 110" "marker 2 3" "insn 2 120" | thread 9 | records >first
    head -c 60 first >chunk.0000
    tail -c +61 first >chunk.0001
    zip_chunks run.dir/trace/drmemtrace.app.9.0001.trace.zip chunk.0000 chunk.0001
    printf '%s\n' "marker 2 2" "jump 2 200" "insn 2 210" | thread a | records |
        gzip >run.dir/trace/drmemtrace.app.10.0002.trace.gz
    touch run.dir/trace/cpu_schedule.bin.zip
    for input in run.dir run.dir/trace/; do
        assert_imports $input "1 0x100 jump 0x110 1,2 0x200 jump 0x210 1,1 0x110 jump 0x120 1,5"
    done
    assert_refuses 1 "is also an input" import run.dir -o run.dir/trace/*.gz
    thread b 6 40 2 </dev/null | records >run.dir/trace/drmemtrace.app.11.0003.trace
    assert_refuses 1 "are of different processes" import run.dir -o t.hlt
    truncate -s 50 run.dir/trace/drmemtrace.app.11.0003.trace
    assert_refuses 1 "run.dir: drmemtrace.app.11.0003.trace: byte 48: cut short" import run.dir -o t.hlt
}

@test "a file without its footer is incomplete, and a damaged archive is refused" {
    printf '%s\n' "jump 2 100" "insn 2 110" | thread 7 | records >chunk.0000
    head -c -12 chunk.0000 >short
    hotloop import short -o t.hlt
    assert_json '[.branches, .complete]' '[1,false]' info t.hlt
    zip_chunks whole.zip chunk.0000
    head -c 60 whole.zip >cut.zip
    assert_refuses 1 "damaged or cut short" import cut.zip -o t.hlt
    perl -0777 -pe 'substr($_, 14, 1) ^= "\1"' whole.zip >wrong.zip # its checksum
    assert_refuses 1 "damaged or cut short" import wrong.zip -o t.hlt
    zip_chunks two.zip chunk.0000 short
    assert_refuses 1 "holds several files" import two.zip -o t.hlt
}

@test "a trace that cannot give branches is refused for its reason" {
    local version type line reason
    while IFS='|' read -r version type line reason; do
        thread 7 "$version" "$type" <<<"$line" | records >trace
        assert_refuses 1 "$reason" import trace -o t.hlt
    done <<'END'
8|40||version 8 of the format
6|c0||without -L0_filter
6|10040||a file for each core
6|10||32-bit Arm
2|40|marker 0 100|does not say where its signals struck
6|40|thread 4 8|several threads
6|40|99 0 0|unknown type 99
6|40|bundle 1 1|follows none
END
    thread 7 6 8 </dev/null | records >trace
    assert_refuses 1 "aarch64 code, and the ELF file is for x86-64" import trace --elf "$HOTLOOP" -o t.hlt
    mkdir -p run.dir/raw
    assert_refuses 1 "drraw2trace" import run.dir -o t.hlt
    printf '\377\6\0\0sNaPpY' >run.dir/drmemtrace.app.7.0001.trace.sz
    assert_refuses 1 "compressed with Snappy" import run.dir -o t.hlt
}
