#!/usr/bin/env bats
# A detector that drains, in the commands that simulate it, and its log in decode.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../../support/loops

SMALL=entries=2,ways=2,counter_bits=8

# Forty loops of 30 turns, which two entries cannot hold.
forty() {
    for at in $(seq 40); do loop $((0x100 * at)) 30; done | import_text t.hlt
}

# seal [each]: adds Python's own CRC-16/CCITT, of all lines so far or of each by itself.
seal() {
    python3 -c '
import binascii, sys
check = 0xffff
for line in sys.stdin:
    line = "@hl " + line.strip()
    check = binascii.crc_hqx(line.replace(" ", "").encode(), 0xffff if sys.argv[1:] else check)
    print("%s *%04x" % (line, check))' "$@"
}

# words HEAD COUNT: the record of the outcome T, in the preset `drained`.
words() {
    local record=$((1 | $2 << 1 | $1 << 17 | 3 << 41))
    echo $((record & 0xffffffff)) $((record >> 32))
}

# store: numbers become little-endian words.
store() {
    python3 -c '
import sys
for word in sys.stdin.read().split():
    sys.stdout.buffer.write(int(word).to_bytes(4, "little"))'
}

records() {
    printf 'record %s\n' "0 $(words 0x100 65535)" "1 $(words 0x200 32)" "2 $(words 0x100 40)" | seal each
}

# dump TAKEN LOST: with 5 more for the path at 0x100, and 7 for one at 0x300.
dump() {
    printf '%s %s\n' begin 2 entries 256 ways 4 policy 0 hash 0 weight 0 closed_only 0 address_bits 24 \
        signature_bits 16 key_bits 0 counter_bits 16 stack_depth 16 return_bits 12 filter_entries 0 \
        filter_bits 4 ageing 0 seed 1 queue_depth 8 update_cycles 1 drain_period 32 fifo_depth 32 \
        pc_bits 32 branches 70000 paths 70000 drops 0 status 1 taken "$1" lost "$2" scale 0 \
        entry '0 0x100 3 0 5' entry '1 0x300 3 0 7' end '' | seal
}

@test "detect scores the sum, and charges for the records and one read-out" {
    loop 0x100 1000 | import_text t.hlt
    # 1,000 is 3 full counters and 235. A record takes 8 bytes, and an entry 16.
    assert_json '.model | [.overlap, .drained_bytes, (.entries | map(.estimate))]' '[1,56,[1000]]' \
        detect t.hlt --set $SMALL,drain_period=32
    hotloop detect t.hlt --set $SMALL,drain_period=32 | grep "sum of 3 records and the table: 56 bytes"
    assert_json .model.drained_bytes 0 detect t.hlt --set $SMALL
}

@test "a sweep trades bytes for overlap, and a period of 1 is exact" {
    forty
    hotloop sweep t.hlt --set $SMALL --vary drain_period=0,1,64 --db r.db
    assert_equal "$(sqlite3 r.db "SELECT group_concat(drain_period) FROM
        (SELECT drain_period FROM results ORDER BY overlap DESC, drained_bytes DESC)")" 1,64,0
    assert_equal "$(sqlite3 r.db "SELECT round(overlap, 9) FROM results WHERE drain_period = 1")" 1.0
}

@test "explain puts the loss down to sampling, and tries a shorter period" {
    forty
    assert_json '[.causes[0].cause, ([.. | .set? // empty] | any(. == "drain_period=32"))]' \
        '["sampling",true]' explain t.hlt --set $SMALL,drain_period=64
}

@test "explain, sweep and pareto show the bytes that a gain costs" {
    forty
    rate=$(hotloop detect t.hlt --set $SMALL,drain_period=32 --json | jq '.model.drain_rate | floor')
    assert_json '.changes[] | select(.set == "drain_period=32").drain_rate' "$rate" \
        explain t.hlt --set $SMALL,drain_period=64
    hotloop explain t.hlt --set $SMALL,drain_period=64 | tr -d , | grep -E "^drain_period=32 .* $rate$"
    hotloop sweep t.hlt --set $SMALL --vary drain_period=0,32 --db r.db | tr -d , | grep -E " $rate$"
    hotloop pareto r.db | tr -d , | grep -E " $rate +32$"
    hotloop sweep t.hlt --set $SMALL --db r.db >plain
    run -1 grep drain_rate plain
}

@test "tune keeps to a limit on the bytes, and leaves cut paths decodable" {
    forty
    assert_refuses 2 "trades bits for bytes" tune t.hlt --preset layout --overlap 0.9
    assert_refuses 2 "is for a table that drains" tune t.hlt --overlap 0.9 --max-drain-rate 1
    # 12,800 instructions at 40,000 bytes per million are 512 bytes.
    search=(tune t.hlt --preset drained --set "cut_paths=true,ways=2,hash=xor,stack_depth=2,return_bits=8,queue_depth=2" -j 1)
    hotloop "${search[@]}" --overlap 0.5 --max-drain-rate 40000 -o t.ini
    assert_json '[.model.overlap >= 0.5, .model.drained_bytes <= 512, .config.key_bits, .config.address_bits]' \
        '[true,true,0,24]' detect t.hlt --config t.ini
    # To read out the least table, of two entries, takes 32 bytes: 2,500 per million.
    assert_refuses 1 "drained little enough" "${search[@]}" --overlap 0.5 --max-drain-rate 2000
}

@test "diagnose does not offer a smaller table that drains more" {
    # Eight loops take turns. Fewer than eight entries give the same sum, but in far more bytes.
    for _ in $(seq 20); do for at in $(seq 8); do loop $((0x100 * at)) 2; done; done | import_text t.hlt
    rest=ways=1,hash=head,drain_period=1,queue_depth=2,stack_depth=1,fifo_depth=2
    advised='[.findings[] | select(.rule == "detector-too-large").values.setting]'
    assert_json "$advised" '[]' diagnose t.hlt --set entries=8,$rest
    assert_json "$advised" '["entries=8"]' diagnose t.hlt --set entries=32,$rest
}

@test "decode adds the records of a log to its table" {
    { records | sed 's/$/\r\nother output/; 2p'; dump 3 0; } >log
    assert_json '[.drained, (.paths | map(.estimate))]' \
        '[{"records":3,"lost":0,"missing":0,"waiting":false},[65580,32,7]]' decode log
}

@test "decode takes the records that DMA stored, up to the first word of 0" {
    dump 2 0 >log
    { words 0x200 50; words 0x100 60; echo 0 0 0 0; } | store >memory
    assert_json '.paths | map(.estimate)' '[65,50,7]' decode log --records memory
    run -0 hotloop decode log
    assert_contains "$output" "name that file with --records"
    echo "not records" >text
    assert_refuses 1 "text: byte 0: not a record that this block can make" decode log --records text
}

@test "records in memory tell whether those before the previous dump are of the same run" {
    # Each dump prints the one record that was still in the FIFO.
    {
        echo "record 1 $(words 0x400 9)" | seal each
        dump 2 0
        echo "record 3 $(words 0x200 20)" | seal each
        dump 4 0
    } >log
    for _ in 1 2; do words 0x100 100; done | store >ran-on
    assert_json '.paths | map(.estimate)' '[205,20,9,7]' decode log --records ran-on
    for _ in 1 2 3; do words 0x100 100; done | store >cleared
    assert_json '.paths | map(.estimate)' '[305,20,7]' decode log --records cleared
    for _ in 1 2 3 4; do words 0x100 100; done | store >stale
    run -0 hotloop decode log --records stale
    assert_contains "$output" "holds more than the block gave out"
}

@test "decode tells of records that the FIFO lost, or the console" {
    { records | sed '2s/record 1/recor 1/; 3s/record 2/record 3/'; dump 3 9; } >log
    run -0 hotloop decode log
    assert_contains "$output" "the sum lacks 9 records that found the FIFO full"
    assert_contains "$output" "the sum lacks 2 of the 3 records that left the block"
    records >unfinished
    assert_refuses 1 "holds records, but not the dump that must follow them" decode unfinished
}

@test "records from before a clear are left out" {
    { records; records | head -n 1; dump 1 0; } >log
    assert_json '.paths | map(.estimate)' '[65540,7]' decode log
}
