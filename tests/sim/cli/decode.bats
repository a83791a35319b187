#!/usr/bin/env bats
# hotloop decode, on dumps that are written here. tests/rtl/block has those from the real block.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

# Two pieces of code 64 KiB apart. Heads are at 0x100, 0x200 and 0x300 in the first.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >code.s <<'END'
    .option norvc
    .globl _start
_start:
    .org 0x100
first:  beqz a0, 1f
        call helper
1:      j 2f
        nop
2:      bnez a1, first
        j _start
helper: ret
    .org 0x200
twin:   bnez a0, twin
        ret
    .org 0x300
alone:  bnez a0, alone
        ret
    .org 0x10100
decoy:  ret
    .org 0x10200
other:  bnez a0, other
        ret
    .org 0x10300
        nop
        bnez a0, other
END
    riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -mno-relax -g -nostdlib -Ttext=0x80000000 -o 'my "code"' code.s
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    CODE="$BATS_FILE_TMPDIR/my \"code\""
}

# Adds the checksums, with Python's own CRC-16/CCITT.
seal() {
    python3 -c '
import binascii, sys
check = 0xffff
for line in sys.stdin:
    line = "@hl " + line.strip()
    check = binascii.crc_hqx(line.replace(" ", "").encode(), check)
    print("%s *%04x" % (line, check))'
}

# dump [SED_SCRIPT] <<< "HEAD SIGNATURE FOLDED COUNT" lines
dump() {
    {
        printf '%s %s\n' begin 1 entries 16 ways 2 policy 0 hash 0 weight 0 closed_only 0 address_bits 24 \
            signature_bits 16 key_bits 0 counter_bits 16 stack_depth 16 return_bits 12 filter_entries 0 \
            filter_bits 4 ageing 0 seed 1 queue_depth 40 update_cycles 1 pc_bits 32 branches 5000 \
            paths 1000 drops 0 status 1 scale 0
        awk 'NF { print "entry", NR - 1, $0 }'
        echo end
    } | sed "${1-}" | seal
}

# The outcomes NT, TT and TN at `first`.
usual() {
    dump "$@" <<<$'0x100 0x5 0 60\n0x100 0x7 0 30\n0x100 0x6 0 10'
}

@test "outcomes are followed through calls and jumps to their latch" {
    usual >log
    assert_json '[.paths[] | [.outcomes, .head, .latch, .closed, .share, .line]]' \
        '[["NT","0x80000100","0x80000114",true,0.6,5],["TT","0x80000100","0x80000114",true,0.3,5],["TN","0x80000100","0x80000118",false,0.1,5]]' \
        decode log --elf "$CODE"
    assert_json '[.paths[] | [.rows[]?.line]]' '[[5,6,7,9],[5,7,9],[]]' decode log --elf "$CODE" --list 2
    run hotloop decode - --elf "$CODE" --top 1 <log
    assert_contains "$output" "5,000 branches and 1,000 paths, and dropped none"
    assert_contains "$output" "call helper"
    assert_equal "$(hotloop decode log --elf "$CODE" --csv | cut -d, -f2,9 | xargs)" \
        "estimate,outcomes 60,NT 30,TT 10,TN"
}

# A trip through the call has 5 instructions, and the other 3.
@test "loops are named from the code alone" {
    dump <<<$'0x100 0x5 0 60\n0x100 0x7 0 40' >log
    assert_json '[.loops[] | [.head, .trips, .instructions, [.top_iterations[] | [.outcomes, .count]]]]' \
        '[["0x80000100",100,420,[["NT",60],["TT",40]]]]' decode log --elf "$CODE"
    hotloop decode log --elf "$CODE" | grep -E '^100\.0% +420 +100 +NT 60% +TT 40% '
}

# In the trace the iterations TT, NTT and NNT run 30, 20 and 10 times. The dump says otherwise.
@test "a trace gives a dump's loops no count" {
    {
        echo '1 0x10 call 0x100 1'
        for _ in {1..10}; do
            printf '1 0x104 taken 0x180 2\n1 0x184 taken 0x100 2\n%.0s' 1 2 3
            printf '1 0x104 not-taken 0x108 2\n1 0x108 taken 0x180 1\n1 0x184 taken 0x100 2\n%.0s' 1 2
            printf '1 0x104 not-taken 0x108 2\n1 0x108 not-taken 0x10c 1\n1 0x184 taken 0x100 3\n'
        done
    } | import_text t.hlt
    named='[[.loops[0].top_iterations[] | [.outcomes, (.share * 10 | round)]], .scores.top_two_named]'
    dump <<<$'0x100 0x7 0 100\n0x100 0xb 0 300\n0x100 0x9 0 600' 's/branches 5000/branches 151/' >log
    assert_json "$named" '[[["NNT",6],["NTT",3]],0]' decode log --trace t.hlt
    dump <<<$'0x100 0x7 0 300\n0x100 0xb 0 600\n0x100 0x9 0 100' 's/branches 5000/branches 151/' >log
    assert_json "$named" '[[["NTT",6],["TT",3]],1]' decode log --trace t.hlt
}

@test "a cut head is placed by what fits, and never guessed" {
    dump 's/address_bits 24/address_bits 16/' >log <<END
0x100 0x5 0 60
0x100 0x1234 1 50
0x200 0x3 0 40
0x300 0x3 0 30
0x300 0x7 0 20
END
    run --separate-stderr hotloop decode log --elf "$CODE" --json
    assert_equal "$(jq -c '[.paths[] | .known, .head]' <<<"$output")" \
        '["path","0x80000100","head","0x80000100","ambiguous",null,"path","0x80000300","misfit",null]'
    assert_contains "$stderr" "does not fit 1 of 5 entries"
    run hotloop decode log --elf "$CODE"
    assert_contains "$output" "several heads fit"
    assert_contains "$output" "folded: too long"
}

@test "an estimate takes in the scale and the filter" {
    usual 's/scale 0/scale 3/; s/filter_entries 0/filter_entries 8/' >log
    assert_json '.paths[0].estimate' $((60 * 8 * 16)) decode log --elf "$CODE"
}

@test "a trace names short keys, and scores the dump" {
    for head in 0x100 0x100 0x100 0x100 0x200 0x200; do echo "1 0x300 taken $head 1"; done | import_text a.hlt
    hotloop detect a.hlt --set key_bits=20 --json | jq -r '.model.entries[] | "\(.head) 0 1 1"' >entries
    dump 's/key_bits 0/key_bits 20/; s/branches 5000/branches 6/' <entries >log
    run --separate-stderr hotloop decode log --elf "$CODE" --json
    assert_equal "$(jq -c '[.paths[].known]' <<<"$output")" '["hashed","hashed"]'
    assert_contains "$stderr" "--trace can name them"
    # A key has no latch, so the paths at 0x100 share one. Shares of 3/5 and 1/5 each meet 1/2.
    assert_json '[(.scores.overlap * 100 | round), (.paths[] | .head, .true_weight)]' \
        '[70,"0x100",3,"0x200",1]' decode log --trace a.hlt
}

@test "a dump is found in a console's log, however that was saved" {
    usual >clean
    hotloop decode clean --elf "$CODE" >expected
    sed 's/$/\r/' clean >crlf
    tr '\n' '\r' <clean >cr
    sed 's/^/[12:00:01.250] uart0: \x1b[32m/; s/$/\x1b[0m  /' clean >stamped
    sed 's/ /\t/g' clean | head -c -1 >tabbed
    sed 'a sensor 3: *ok* me@hlx.example\n' clean >chatty
    { printf '\0\377\0' && head -c 300000 /dev/zero | tr '\0' . && cat clean && echo '$ '; } >booted
    iconv -t UTF-16 crlf >powershell
    { printf '\377\376\377' && cat clean; } >glitched # as if it began with UTF-16's mark
    gzip -c clean >packed
    for log in crlf cr stamped tabbed chatty booted powershell glitched packed; do
        hotloop decode $log --elf "$CODE" | cmp - expected
    done
    sed 3d crlf | iconv -t UTF-16BE >damaged
    assert_refuses 1 "line 3: wrong checksum" decode damaged
}

@test "of several dumps the last whole one is taken" {
    { usual | tail -n 5 && usual && usual 's/drops 0/drops 7/' && usual | head -n 20; } >log
    run --separate-stderr hotloop decode log --elf "$CODE" --json
    assert_equal "$(jq -c '[.dump, .dumps, .dropped]' <<<"$output")" '[3,4,7]'
    assert_contains "$stderr" "a later dump is not whole"
    assert_json .dropped 0 decode log --elf "$CODE" --dump 2
    assert_refuses 1 "first line is missing" decode log --dump 1
    assert_refuses 1 "there is no dump 5" decode log --dump 5
}

@test "a later driver may add lines and numbers" {
    usual 's/^status 1/&\ncolour 3/; s/^entry.*/& 9/' >log
    assert_json '[.paths[].estimate]' '[60,30,10]' decode log --elf "$CODE"
}

@test "a damaged or impossible dump is refused, with its line" {
    usual | sed '26s/ 60 / 6 /' >log
    assert_refuses 1 "log: line 26: wrong checksum" decode log
    usual | sed 26d >log
    assert_refuses 1 "line 26: wrong checksum" decode log
    usual | sed '26s/ 60 /\n&/' >log
    assert_refuses 1 "line 26: the line is cut short" decode log
    usual | sed '$d' >log
    assert_refuses 1 "stops before its end" decode log
    local script cause
    while IFS='|' read -r script cause; do
        usual "$script" >log
        assert_refuses 1 "$cause" decode log
    done <<'END'
s/begin 1/begin 3/|needs a newer hotloop
s/entry 2/entry 16/|not an entry
s/entries 16/entries 15/|entries
s/policy 0/policy 99/|policy
s/scale 0/scale 32/|not a scale
/ways/d|does not give ways
s/^end/entries 4096\nend/|comes after the table
END
    echo booting >log
    assert_refuses 1 "holds no dump" decode log
    assert_refuses 1 "name programs with --elf" decode "$CODE"
    assert_refuses 1 "missing" decode missing
}

@test "code that is not the firmware's is refused" {
    dump <<<$'0x104 0x5 0 60\n0x200 0x5 0 30' >log
    assert_refuses 1 "the build that ran" decode log --elf "$CODE"
    dump <<<'0x400000 0x3 0 60' >log
    assert_refuses 1 "the build that ran" decode log --elf "$CODE"
    assert_refuses 1 "not an ELF file" decode log --elf log
    assert_refuses 2 "--trace" decode log --skip 5
}

@test "without code it still gives outcomes, and an empty table is no error" {
    usual >log
    run --separate-stderr hotloop decode log
    assert_contains "$output" "NT"
    assert_contains "$stderr" "no names without --elf"
    dump <<<"" >log
    assert_json '[.used, .paths]' '[0,[]]' decode log --elf "$CODE"
}
