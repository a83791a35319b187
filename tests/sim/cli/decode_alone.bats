#!/usr/bin/env bats
# Entries decoded from ELF files alone, against the paths that a trace of the same run spells.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

# It never replaces an entry or loses a frame, so it holds every path with its true count.
AMPLE=entries=65536,ways=16,counter_bits=40,stack_depth=1024,return_bits=32,address_bits=32
PROGRAM=$ROOT/tests/sim/cli/programs/every_branch.c

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O2 -g -fPIE -pie -o pie "$PROGRAM"
    hotloop record -o pie.hlt -- ./pie
    hotloop detect pie.hlt --set $AMPLE,scope=all,cut_paths=true --dump pie.dump
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# The options that name every file whose code ran.
elf_options() {
    hotloop info "$1" --json | jq -r '[.modules[].path | select(startswith("/"))] | unique[] | "--elf=\(.)"'
}

# same_paths TRACE SCOPE BITS: every entry is a path of the exact profile, and none is missing.
same_paths() {
    local files facts='[.id, .head, .latch, .ends_at, .outcomes]'
    mapfile -t files < <(elf_options "$1")
    hotloop detect "$1" --set "$AMPLE,scope=$2,cut_paths=true,signature_bits=$3" --dump all.dump
    hotloop decode all.dump "${files[@]}" --top 0 --list 0 --json | jq -c ".paths[] | $facts + [.estimate]" | sort >decoded
    hotloop profile "$1" --scope "$2" --cut "$3" --top 0 --json | jq -c ".paths[] | $facts + [.count]" | sort >spelt
    test -s spelt
    diff spelt decoded
}

@test "every path of a position-independent program and its libraries decodes" {
    same_paths pie.hlt all 5
    assert_equal "$(jq -sc 'map(.[3]) | unique' decoded)" \
        '["back-edge","before-branch","indirect-jump","return","taken-branch"]'
}

@test "so it does under gcc and clang, static or not, at any width and in either scope" {
    full_only
    local compiler linking
    for compiler in 'gcc -O0' 'gcc -O3' 'clang -O2'; do
        for linking in -static -static-pie -no-pie -pie; do
            $compiler -fPIE $linking -o program "$PROGRAM"
            hotloop record -o program.hlt -- ./program
            same_paths program.hlt all 16
        done
        same_paths program.hlt all 3
        same_paths program.hlt loops 8
    done
}

@test "so does every path of RISC-V firmware that takes traps" {
    full_only
    load ../../rtl/block/firmware
    cross 32 firmware machine.s
    emulate 32 firmware
    same_paths firmware.hlt all 6
    same_paths firmware.hlt loops 16
}

@test "a handler's path ends at PicoRV32's retirq, and not in the code after it" {
    printf '%s\n' '.globl _start' '_start: nop' 'j _start' '.word 0x0400000b' 'ret' >retirq.s
    riscv64-unknown-elf-gcc -march=rv32i -mabi=ilp32 -nostdlib -Ttext=0x100 retirq.s -o retirq.elf
    printf '1 %s\n' '0x104 jump 0x100 2' '0x100 trap 0x108 0' '0x108 trap-ret 0x100 1' |
        hotloop import - --elf retirq.elf -o retirq.hlt
    hotloop detect retirq.hlt --set scope=all --dump retirq.dump
    assert_json '[.paths[] | select(.head == "0x108") | .latch]' '["0x108"]' \
        decode retirq.dump --elf retirq.elf
}

@test "a position-independent file needs its address, from the dump, the user or a trace" {
    full_only
    local own='[.paths[] | select(.module // "" | endswith("/pie")) | .id] | sort' expected bias
    expected=$(hotloop decode pie.dump --elf pie --top 0 --json | jq -c "$own")
    assert_json "$own | length > 10" true decode pie.dump --elf pie --top 0
    grep -v '^@hl load' pie.dump | python3 -c '
import binascii, sys
check = 0xffff
for line in sys.stdin:
    line = line.split("*")[0]
    check = binascii.crc_hqx(line.replace(" ", "").encode(), check)
    print("%s*%04x" % (line, check))' >bare.dump
    assert_refuses 1 "give that as FILE@ADDRESS" decode bare.dump --elf pie
    bias=$(hotloop profile pie.hlt --function main --json | jq -r '.paths[0] | "\(.head) - \(.offset)"')
    assert_json "$own" "$expected" decode bare.dump --elf "pie@$(printf %#x $((bias)))" --top 0
    assert_json "$own" "$expected" decode bare.dump --elf "pie@$(printf %x $((bias)))" --top 0
    assert_json "$own" "$expected" decode bare.dump --elf pie --trace pie.hlt --top 0
}

@test "another build, or the right one at a wrong address, is refused" {
    gcc -O1 -fPIE -pie -o other "$PROGRAM"
    assert_refuses 1 "no code of this build ran" decode pie.dump --elf other
    local start
    start=$(hotloop info pie.hlt --json | jq -r '.modules[] | select(.path | endswith("/pie")) | .start')
    assert_refuses 1 "is not the build that ran" decode pie.dump --elf "pie@$(printf %x $((start - 0xff0)))"
}

@test "a cut head that could lie in a file that was not given is never guessed" {
    full_only
    hotloop detect pie.hlt --set $AMPLE,scope=all,cut_paths=true,address_bits=16 --dump short.dump
    assert_json '[.paths[].known] | unique' '["ambiguous","outside"]' decode short.dump --elf pie --top 0
    local files
    mapfile -t files < <(elf_options pie.hlt)
    hotloop decode short.dump "${files[@]}" --top 0 --json | jq -r '.paths[].id // empty' | sort >named
    hotloop profile pie.hlt --scope all --cut 16 --top 0 --json | jq -r '.paths[].id' | sort >real
    test -s named
    assert_equal "$(comm -23 named real)" ""
}

@test "a dump of a table that drains adds up to what detect found, beyond a counter's range" {
    local keys=entries=16,drain_period=4,counter_bits=6,scope=all,cut_paths=true
    hotloop detect pie.hlt --set $keys --dump drained.dump --json |
        jq -c '[.model.entries[] | [.head, .signature, .estimate]] | sort' >found
    assert_json '[.paths[] | [.stored_head, .signature, .estimate]] | sort' "$(cat found)" decode drained.dump --top 0
    assert_json '[.used > 16, .paths[0].estimate > 63, .drained.missing]' '[true,true,0]' decode drained.dump
    assert_json '[.branches, .formed]' "[$(hotloop info pie.hlt --json | jq .branches),$(
        hotloop profile pie.hlt --scope all --cut 16 --top 0 --json | jq '[.paths[].count] | add')]" decode pie.dump
}

@test "only what the block can be is dumped" {
    assert_refuses 2 "cannot have sample_period=3" detect pie.hlt --set sample_period=3 --dump no.dump
    assert_refuses 2 "pie.hlt" detect pie.hlt --dump pie.hlt
}

@test "scope all keeps loops' ids, and show and diff take its paths" {
    full_only
    local id
    hotloop profile pie.hlt --top 0 --json | jq -r '.paths[].id' | sort >loops
    hotloop profile pie.hlt --scope all --top 0 --json | jq -r '.paths[].id' | sort >every
    assert_equal "$(comm -23 loops every)" ""
    assert_json '[.paths[] | [.count, .ends_at]]' '[[100,"return"]]' profile pie.hlt --scope all --function leaf
    assert_json '.coverage > 0.99' true profile pie.hlt --scope all
    id=$(hotloop profile pie.hlt --scope all --function leaf --json | jq -r '.paths[0].id')
    assert_json '.rows[-1].kind' ret show pie.hlt "$id" --scope all
    assert_refuses 1 "--scope" show pie.hlt "$id"
    hotloop show pie.hlt "$id" --scope all --dot | grep -q digraph
    id=$(hotloop profile pie.hlt --cut 3 --function main --json | jq -r 'first(.paths[] | select(.ends_at == "before-branch")).id')
    hotloop show pie.hlt "$id" --cut 3 --instructions | grep -q 'every_branch.c'
    hotloop diff pie.hlt pie.hlt --scope all --cut 8 --fail-over 0%
}
