#!/usr/bin/env bats
# The rules about the detector, on traces that each overtax one part of it. A rule must fire on the
# weak design, stay silent on the strong one, and find the same fault in a sweep of the two.

load ../../support/helpers
load ../../support/loops
load findings

# assert_cures RULE BASE KEY WEAK STRONG CONDITION
assert_cures() {
    local rule=$1 base=$2 key=$3 weak=$4 strong=$5
    diagnose t.hlt --set "$base,$key=$weak"
    assert_fires "$rule" "$6"
    assert_equal "$(jq -c '[.findings[] | select(.severity == "warning").rule]' found.json)" "[\"$rule\"]"
    diagnose t.hlt --set "$base,$key=$strong"
    assert_silent "$rule"

    hotloop sweep t.hlt --set "$base" --vary "$key=$weak,$strong" --db both.db >/dev/null
    diagnose both.db
    assert_fires "$rule" ".values.setting == \"$key=$weak\" and .values.remedy == \"$key=$strong\" and
        .input == \"both.db\" and (.subject | endswith(\"/t.hlt\")) and
        (.link | test(\"^#view=results&points=[12][.][12]$\"))"
    hotloop sweep t.hlt --set "$base" --vary "$key=$strong" --db strong.db >/dev/null
    diagnose strong.db
    assert_silent "$rule"
}

# Four loops of 1,000 turns and four of 100.
eight_loops() {
    for i in 1 2 3 4; do loop $((i * 0x1000)) 100; done
    for i in 5 6 7 8; do loop $((i * 0x1000)) 1000; done
}

@test "four entries are too few for eight paths" {
    eight_loops | import_text t.hlt
    assert_cures detector-too-small ways=0,policy=space-saving entries 4 8 \
        '(.share - 400 / 4400 | fabs) < 1e-9 and (.advice | startswith("--set entries=8 gives an overlap of 1.000"))'
}

@test "a sweep whose best design is still too small is told to go on" {
    eight_loops | import_text t.hlt
    hotloop sweep t.hlt --set ways=0 --vary entries=2,4 --db s.db >/dev/null
    diagnose s.db
    assert_fires detector-too-small '(.share - 400 / 4400 | fabs) < 1e-9 and .advice == "Give it more entries."'
}

@test "a sweep's finding names its window, if it has one" {
    eight_loops | import_text t.hlt
    hotloop sweep t.hlt --set ways=0 --vary entries=2,4 --db whole.db >/dev/null
    hotloop sweep t.hlt --set ways=0 --vary entries=2,4 --skip 10 --db part.db >/dev/null
    diagnose whole.db
    assert_fires detector-too-small '.evidence | endswith("finds no room.")'
    diagnose part.db
    assert_fires detector-too-small '.evidence | endswith("It was swept with skip=10.")'
}

# Under hash=head the two heads share a set of a table of 4 entries, and not of one of 64.
@test "a sweep does not blame capacity where a smaller table has room but conflicts" {
    for _ in {1..20}; do loop 0x1000 50 && loop 0x1050 50; done | import_text t.hlt
    hotloop sweep t.hlt --set ways=1,hash=head --vary entries=4,64 --db s.db >/dev/null
    assert_equal "$(sqlite3 s.db 'SELECT ceiling, overlap < 0.6 FROM results ORDER BY entries' | xargs)" "1.0|1 1.0|0"
    diagnose s.db
    assert_silent detector-too-small
}

@test "two paths of one head conflict in a set of one way" {
    {
        echo '1 0x1010 taken 0x1000 5'
        for _ in {1..200}; do printf '1 0x1004 not-taken 0x1006 5\n1 0x1010 taken 0x1000 5\n'; done
        for _ in {1..800}; do printf '1 0x1004 taken 0x1008 5\n1 0x1010 taken 0x1000 5\n'; done
    } | import_text t.hlt
    assert_cures set-conflicts entries=16,hash=head,policy=space-saving ways 1 2 '(.share - 0.2 | fabs) < 1e-9'
}

@test "heads that differ only above the stored bits alias" {
    { loop 0x11000 600 && loop 0x21000 400; } | import_text t.hlt
    assert_cures aliasing seed=1 address_bits 16 24 '(.share - 0.4 | fabs) < 1e-9 and .where == "0x21000"'
}

@test "a loop whose calls go three deep is lost to a stack of two" {
    {
        loop 0x9000 500
        echo '1 0x1010 taken 0x1000 5'
        for _ in {1..500}; do
            printf '1 %s %s %s 5\n' 0x1004 call 0x2000 0x2004 call 0x3000 0x3004 call 0x4000 \
                0x4004 ret 0x3009 0x300c ret 0x2009 0x200c ret 0x1009 0x1010 taken 0x1000
        done
    } | import_text t.hlt
    assert_cures shallow-stack seed=1 stack_depth 2 8 '(.share - 0.5 | fabs) < 1e-9 and .where == "0x1000"'
}

@test "one lane loses the branches of a loop that has two in a cycle" {
    { loop 0x1000 1000 && crowded_loop 0x2000 1000; } | import_text t.hlt
    assert_cures lost-branches ipc=2 retire_width 1 2 '.share > 0.4 and .values.remedy == "retire_width=2"'
}

@test "a slow table drops the paths of a quick loop" {
    { loop 0x1000 1000 100 && loop 0x2000 1000 2; } | import_text t.hlt
    assert_cures drops queue_depth=2 update_cycles 50 1 '.share > 0.4 and .values.remedy == "update_cycles=1"'
}

@test "a table with room to spare is larger than needed, and a full one is not" {
    eight_loops | import_text t.hlt
    diagnose t.hlt --set entries=128,ways=0
    assert_fires detector-too-large '.values.setting == "entries=8" and .share == null'
    diagnose t.hlt --set entries=8,ways=0,queue_depth=1,stack_depth=1
    assert_silent detector-too-large
    diagnose t.hlt --set entries=128,ways=0 --no-detector
    assert_silent detector-too-large
}

@test "a sweep's best design is larger than needed if a small one comes within 0.01" {
    { loop 0x9000 10 && eight_loops; } | import_text t.hlt
    hotloop sweep t.hlt --set ways=0,policy=space-saving --vary entries=4,8,128 --db s.db >/dev/null
    diagnose s.db
    assert_fires detector-too-large '.values.entries == 128 and .values.setting == "entries=8"'
}

@test "merge joins facts once, and keeps out those of another trace at the same path" {
    eight_loops | import_text t.hlt
    loop 0x9000 100 | import_text u.hlt
    diagnose t.hlt --set ways=0,entries=2 --db a.db
    diagnose t.hlt u.hlt --set ways=0,entries=4 --db b.db
    cp u.hlt t.hlt
    diagnose t.hlt --set ways=0,entries=16 --db c.db
    hotloop merge a.db b.db c.db b.db --db all.db
    assert_equal "$(sqlite3 all.db 'SELECT count(*) FROM profiles; SELECT count(*) FROM loops' | xargs)" "2 9"
    assert_equal "$(sqlite3 all.db 'SELECT entries FROM audits ORDER BY 1' | xargs)" "2 4 4"
    for table in losses changes; do
        rows="SELECT a.subject, entries, setting, t.overlap FROM audits a JOIN $table t USING (audit)"
        assert_equal "$(sqlite3 all.db "$rows" | sort)" "$({ sqlite3 a.db "$rows" && sqlite3 b.db "$rows"; } | sort)"
    done
    diagnose all.db
    assert_fires detector-too-small
}
