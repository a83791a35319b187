#!/usr/bin/env bats
# races --from: Valgrind's XML, whole, cut short, damaged and from the future.
# shellcheck disable=SC2154 # bats sets stderr

load ../../../support/helpers

HELGRIND=$BATS_TEST_DIRNAME/helgrind.xml
DRD=$BATS_TEST_DIRNAME/drd.xml

# assert_incomplete FILTER EXPECTED FILE: as assert_json, for XML of a check that did not end.
assert_incomplete() {
    run -1 --separate-stderr hotloop races --from "$3" --json
    assert_equal "$(jq -c "$1" <<<"$output")" "$2"
}

@test "reports on one array and one pair of lines are one race, whichever side was caught" {
    assert_json '[.complete, .command, (.races[] | [.variable, .count, .kind])]' \
        '[true,"./a 1",["q.slot[]",15,"read-write"],["ns::total",1,"unknown"]]' races --from "$HELGRIND"
    assert_json '[.races[0].accesses[] | [.kind, .thread, .thread_name, .file, .line]]' \
        '[["write",2,"=a<b>&'"'"'c","/s/a.c",9],["read",3,null,"/s/a.c",5]]' races --from "$HELGRIND"
}

@test "an error of an unknown kind is listed, and unknown elements are passed over" {
    assert_json '[.problems[] | .kind, .message] + [.suppressed[] | .name, .count]' \
        '["Sorcery","Thread #2 has vanished","mine",4]' races --from "$HELGRIND"
}

@test "an earlier access that is known only roughly has two stacks and no line" {
    assert_json '.races[1].accesses[1] | [.exact, .line, .stack, .until[0].function]' \
        '[false,null,[],"main"]' races --from "$HELGRIND"
    assert_incomplete '.races[0] | [.variable, .accesses[0].line, (.accesses[1] | .kind, .stack[0].line, .until[0].line)]' \
        '["the block from main (a.c:20)",5,"write",8,12]' "$DRD"
}

@test "a program that crashed was not checked to its end" {
    assert_incomplete '[.complete, (.flaw | test("killed by SIGSEGV"))]' '[false,true]' "$DRD"
}

@test "XML that is cut anywhere is incomplete, and never says that there are no races" {
    size=$(stat -c %s "$HELGRIND")
    for length in 0 1 $(seq 30 97 "$((size - 2))") "$((size - 2))"; do
        head -c "$length" "$HELGRIND" >cut.xml
        run -1 hotloop races --from cut.xml
        assert_contains "$output" "Incomplete: cut.xml: the XML is cut short"
        [[ $output != *"no races"* ]]
    done
}

@test "damage keeps the races before it, and bytes that are not UTF-8 are no damage" {
    sed '0,/<colour>/s/<colour>/<<</' "$HELGRIND" >damaged.xml
    assert_incomplete '[.complete, .flaw, (.races | length)]' \
        "[false,\"damaged.xml: the XML is damaged at line $(grep -n '<<<' damaged.xml | cut -d: -f1)\",1]" \
        damaged.xml
    LC_ALL=C sed $'s/<fn>g</<fn>\xc3\xa9\xff\x01</' "$HELGRIND" >odd.xml
    assert_json '[.complete, .races[0].accesses[0].function]' '[true,"é�?"]' races --from odd.xml
    LC_ALL=C sed $'s/<file>/<file>\xe9/' "$HELGRIND" >latin.xml
    hotloop races --from latin.xml --print-suppressions | LC_ALL=C grep -q $'^   src:\xe9'
}

@test "other files are refused in one line" {
    sed s/helgrind/memcheck/ "$HELGRIND" >memcheck.xml
    echo '<html></html>' >page.xml
    echo '<!DOCTYPE a [<!ENTITY b "c">]><valgrindoutput/>' >entities.xml
    assert_refuses 1 "written by memcheck" races --from memcheck.xml
    for file in page.xml entities.xml /bin/true; do
        assert_refuses 1 "$file: not the XML of Valgrind" races --from "$file"
    done
    assert_refuses 1 "none.xml: cannot open" races --from none.xml
    assert_refuses 1 "an earlier file by helgrind" races --from "$HELGRIND" --from "$DRD"
    assert_refuses 2 "usage: hotloop races" races
    assert_refuses 2 "--from runs nothing" races --from "$DRD" --suppressions a.supp
}

@test "a function without lines is suppressed by its mangled name" {
    sed "s/=h&lt;script&gt;'/h()/" "$HELGRIND" >plain.xml
    assert_contains "$(hotloop races --from plain.xml --print-suppressions)" $'\n   fun:_Z1hI6scriptEvv\n'
}

@test "names stay text in CSV and in the database, where a later check replaces the earlier" {
    assert_contains "$(hotloop races --from "$HELGRIND" --csv)" ",\"'=h<script>'\","
    hotloop races --from "$HELGRIND" --db r.db
    run -1 hotloop races --from "$DRD" --db r.db
    hotloop races --from "$HELGRIND" --db r.db
    assert_equal "$(sqlite3 r.db 'SELECT tool, complete, rank, count, side, function, line FROM race_checks c
        JOIN races r ON race_check = c.id JOIN race_accesses ON race = r.id ORDER BY tool, rank, side')" \
        "drd|0|1|1|1|f|5
drd|0|1|1|2||
helgrind|1|1|15|1|g|9
helgrind|1|1|15|2|f|5
helgrind|1|2|1|1|=h<script>'|
helgrind|1|2|1|2||"
    assert_equal "$(sqlite3 r.db 'SELECT count(*) FROM race_frames; SELECT kind FROM race_problems')" $'9\nSorcery'
}

@test "a merge carries each check once, and keeps the later of two" {
    hotloop races --from "$HELGRIND" --db a.db
    run -1 hotloop races --from "$DRD" --db b.db
    hotloop races --from "$HELGRIND" --db direct.db
    run -1 hotloop races --from "$DRD" --db direct.db
    cp a.db old.db
    sqlite3 old.db "UPDATE race_checks SET checked = 1; UPDATE races SET variable = 'stale'"
    hotloop merge old.db b.db a.db b.db old.db --db all.db
    query='SELECT tool, rank, variable, side, a.function, stack, address FROM race_checks c
        JOIN races r ON race_check = c.id JOIN race_accesses a ON a.race = r.id
        JOIN race_frames f ON f.race = r.id ORDER BY 1, 2, 4, 6, depth;
        SELECT count(*) FROM race_frames; SELECT count(*) FROM race_accesses;
        SELECT tool, kind FROM race_problems JOIN race_checks ON race_check = id'
    assert_equal "$(sqlite3 all.db "$query")" "$(sqlite3 direct.db "$query")"
}

@test "what the user's suppressions hid is told and kept, apart from what Valgrind's own did" {
    assert_contains "$(hotloop races --from "$HELGRIND" --db a.db)" "Reports that your suppressions hid: 4."
    hotloop merge a.db --db all.db
    assert_equal "$(sqlite3 all.db "SELECT hidden, suppressed ->> '\$[0].name' FROM race_checks")" "4|mine"
    assert_contains "$(hotloop diagnose all.db)" "Reports on ./a 1 that suppressions hid were not judged: 4."
    sed 's/>mine</>helgrind-glibc2X-005</' "$HELGRIND" >shipped.xml
    assert_json '[.hidden, .suppressed[].shipped]' '[0,true]' races --from shipped.xml
}

@test "a database without the columns for those is diagnosed, merged and added to" {
    hotloop races --from "$HELGRIND" --db old.db
    for column in suppressed hidden exit_status; do
        sqlite3 old.db "ALTER TABLE race_checks DROP $column"
    done
    assert_contains "$(hotloop diagnose old.db)" "Threads race on q.slot[]"
    hotloop merge old.db --db all.db
    for db in old.db all.db; do
        run -1 hotloop races --from "$DRD" --db "$db"
        assert_equal "$(sqlite3 "$db" 'SELECT tool, hidden FROM race_checks ORDER BY id')" $'helgrind|\ndrd|0'
    done
}
