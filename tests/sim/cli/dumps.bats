#!/usr/bin/env bats
# A table dump beside a longer trace, and in diff, diagnose and report. `work` makes 1,000 turns, of
# which 750 go one way. The last has no back edge after it, so 999 are paths.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

WATCHED=(--start-at work --stop-at print)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$ROOT/tests/sim/cli/programs/watched.c" old.c
    { echo 'int added(int n) { return n + 1; }' && cat old.c; } >new.c
    gcc -O0 -g -static old.c -o old
    gcc -O0 -g -static -DTURNS=2000 new.c -o new
    for build in old new; do
        hotloop record -o $build.hlt -- ./$build
        hotloop detect $build.hlt "${WATCHED[@]}" --dump $build.log
    done
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# edit SED_SCRIPT <LOG: changes a dump, and mends its checksums.
edit() {
    sed "$1" | python3 -c '
import binascii, sys
for line in sys.stdin:
    line = line.split("*")[0].rstrip()
    if line.split()[1] in ("begin", "record"):
        check = 0xffff
    check = binascii.crc_hqx(line.replace(" ", "").encode(), check)
    print("%s *%04x" % (line, check))'
}

rules_of() {
    hotloop diagnose "$@" --json | jq -r '[.findings[].rule] | unique | join(" ")'
}

@test "a trace of the whole run is cut to what the block saw" {
    local keys
    for keys in entries=256 key_bits=20 weight=instructions scope=all,cut_paths=true entries=2,ways=1,drain_period=4; do
        hotloop detect old.hlt "${WATCHED[@]}" --set $keys --dump part.log --json >detected
        assert_json '[.alignment | .fits, .before > 3000, .after > 9000] + [.scores.overlap * 500 | round]' \
            "[true,true,true,$(jq '.model.overlap * 500 | round' detected)]" decode part.log --trace old.hlt
    done
    assert_json '[.scores.overlap, .alignment.scored == .branches, .paths[].true_weight]' '[1,true,750,249]' \
        decode old.log --trace old.hlt
    assert_contains "$(hotloop decode old.log --trace old.hlt)" "the part of the trace that the block saw"
    assert_json '[.scores.overlap, .alignment.before, .alignment.after]' '[1,0,0]' \
        decode old.log --trace old.hlt "${WATCHED[@]}"
}

@test "a range is applied before the branches are counted" {
    local start size
    read -r start size _ < <(nm -S old | grep ' work$')
    edit "s/^@hl scale/@hl range 0x$start $((0x$start + 0x$size - 1))\n&/" <old.log >ranged.log
    assert_json '[.scores.overlap, .alignment.before > 0, .alignment.before + .alignment.after < 3000]' \
        '[1,true,true]' decode ranged.log --trace old.hlt
}

@test "a trace that is too short, or that fits nowhere, is refused unless a window insists" {
    hotloop detect old.hlt --dump whole.log
    hotloop dump old.hlt --stop-at print | import_text short.hlt
    assert_refuses 1 "but short.hlt has" decode whole.log --trace short.hlt
    edit 's/^@hl paths .*/@hl paths 5/' <old.log >few.log
    assert_refuses 1 "no part of it fits" decode few.log --trace old.hlt
    assert_refuses 1 "no part of it fits" decode new.log --trace old.hlt
    run --separate-stderr hotloop decode few.log --trace old.hlt --start-at work --json
    assert_contains "$stderr" "the scores may be far too low"
    assert_equal "$(jq .alignment.fits <<<"$output")" false
}

@test "a block that was stopped in between is not scored as if it had run on" {
    { hotloop dump old.hlt --start-at start_up --stop-at work && hotloop dump old.hlt --start-at print --count-branches 2500 | tail -n +2; } |
        import_text two.hlt
    hotloop detect two.hlt --dump two.log
    assert_refuses 1 "no part of it fits" decode two.log --trace old.hlt
}

@test "diff matches the entries of two builds by their source" {
    assert_json '[.estimated, .by, .total.before, .total.after, (.paths[] | [.before, .after, .matched_by])]' \
        '[true,"count",999,1999,[750,1500,"source"],[249,499,"source"]]' \
        diff old.log new.log --elf new --before-elf old
    assert_refuses 1 "new is not the build that ran" diff old.log new.log --elf new
}

@test "a path that one table lacks has no weight there, not 0" {
    hotloop detect old.hlt --start-at start_up --stop-at print --dump more.log >/dev/null
    cat old.log more.log >both.log
    assert_json '[.changes.same, (.paths[] | [.change, .function, .before, .after, .difference])]' \
        '[2,["came","start_up",null,2999,null]]' diff both.log both.log --elf old --before-dump 1
    assert_contains "$(hotloop diff more.log old.log --elf old)" "may have run in both"
}

@test "diff refuses what two tables cannot tell" {
    full_only
    hotloop detect old.hlt "${WATCHED[@]}" --set scope=all --dump all.log
    assert_refuses 1 "count different things" diff old.log all.log --elf old
    assert_refuses 2 "only estimates" diff old.log old.log --elf old --fail-over 5%
    assert_refuses 2 "only weight=count" diff old.log old.log --elf old --by instructions
    assert_refuses 2 "are for traces" diff old.log old.log --elf old --skip 5
    assert_refuses 2 "old.log is a dump, and old.hlt is not" diff old.hlt old.log --elf old
    assert_refuses 2 "with --elf" diff old.log old.log
    assert_refuses 2 "--elf is for table dumps" diff old.hlt old.hlt --elf old
}

@test "diagnose judges a dump's loops, and says what it cannot judge" {
    assert_json '[.findings[] | [.rule, .function, .line, .title]]' \
        '[["dump-two-paths","work",16,"Two paths cover 100.0% of a hot loop"]]' diagnose old.log --elf old
    run hotloop diagnose old.log --elf old --db facts.db
    assert_contains "$output" "See: hotloop view old.log --elf old --link"
    assert_contains "$output" "accuracy were not judged"
    hotloop merge facts.db --db merged.db
    assert_equal "$(rules_of merged.db)" dump-two-paths
    assert_equal "$(sqlite3 merged.db 'SELECT formed, used, accounted, decoded FROM dumps')" "999|2|1.0|1.0"
    assert_refuses 2 "windows are for traces" diagnose old.log --elf old --skip 5
}

@test "diagnose finds drops, a full table, hashes and lost records" {
    full_only
    edit 's/^@hl drops .*/@hl drops 333/; s/^@hl paths .*/@hl paths 1332/' <old.log >drops.log
    assert_json '[.findings[] | [.rule, .share]]' '[["dump-drops",0.25]]' diagnose drops.log --elf old
    hotloop detect old.hlt --set entries=2,ways=2 --start-at main --dump full.log
    assert_equal "$(rules_of full.log --elf old)" dump-table-full
    hotloop detect old.hlt "${WATCHED[@]}" --set key_bits=20 --dump hashed.log
    assert_json '[.findings[] | [.rule, .share]]' '[["dump-undecoded",1]]' diagnose hashed.log --elf old
    hotloop detect old.hlt "${WATCHED[@]}" --set counter_bits=6,drain_period=4 --dump drained.log
    assert_equal "$(rules_of drained.log --elf old)" dump-two-paths
    sed 1,3d drained.log >holed.log
    assert_json '[.complete, (.findings[] | [.rule, .values.missing_records])]' \
        '[false,["dump-lost-records",3]]' diagnose holed.log --elf old
}

@test "a dump's options need a dump, and its files are never written over" {
    assert_refuses 2 "would destroy old" report old.log --elf old -o old
    assert_refuses 2 "would destroy old.log" report old.log --elf old -o old.log
    assert_refuses 2 "--elf is for table dumps" report old.hlt --elf old -o r.html
    assert_refuses 1 "is named with --elf" report old.log old -o r.html
    assert_refuses 1 "is not the build that ran" report old.log --elf new -o r.html
    head -n 5 old.log >cut.log
    assert_refuses 1 "cut.log: " diagnose cut.log --elf old
}
